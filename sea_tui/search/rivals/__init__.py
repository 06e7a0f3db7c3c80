"""The paper's two comparators. Each asks the generator where to look next."""
