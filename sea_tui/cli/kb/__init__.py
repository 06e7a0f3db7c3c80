"""`sea kb`: looking into a knowledge base."""

COMMANDS = {
    "info": "show a base's size, embedder, index and skipped files",
    "dump": "write a JSON line for each passage",
    "search": "find the passages nearest to a query",
}
