"""Builds a base: documents in, passages and vectors out."""
