"""The files of a base."""
