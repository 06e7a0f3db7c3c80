"""Has an LLM write and rephrase questions."""
