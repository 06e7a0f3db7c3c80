"""Pictures on a terminal: sharp where it can draw them, and in coloured blocks everywhere."""
