"""Leads, and the evidence that makes one a weak area. All of it follows from the log alone."""
