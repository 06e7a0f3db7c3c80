"""The screen of a panel: its testees side by side."""
