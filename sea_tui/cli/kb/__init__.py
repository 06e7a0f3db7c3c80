"""`sea kb`: looking into a knowledge base."""

COMMANDS = {
    "info": "show a base's size, embedder, index, and how much of each file it kept",
    "dump": "write a JSON line for each passage",
    "preview": "show the passages of a file without building a base",
    "search": "find the passages nearest to a query",
}
