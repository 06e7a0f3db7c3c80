"""Writing questions, checking them, and reading the replies."""
