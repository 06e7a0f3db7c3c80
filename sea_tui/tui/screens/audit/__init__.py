"""The audit screen and its panes."""
