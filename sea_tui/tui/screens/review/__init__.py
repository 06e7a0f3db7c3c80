"""The screen on which people verify questions."""
