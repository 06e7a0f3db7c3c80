"""Strategy `survey`: covers the base, follows misses, and confirms regions on fresh questions."""
