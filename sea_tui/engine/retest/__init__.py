"""A run that asks fixed questions: where they come from, and how it is set up."""
