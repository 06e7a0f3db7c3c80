"""Puts a run's records into words, as lines that fit a width."""
