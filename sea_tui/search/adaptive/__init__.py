"""The search for as many findings as possible."""
