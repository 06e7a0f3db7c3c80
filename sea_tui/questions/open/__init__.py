"""Questions that the testee answers in its own words."""
