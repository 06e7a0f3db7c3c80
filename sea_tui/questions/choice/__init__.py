"""Questions with lettered options."""
