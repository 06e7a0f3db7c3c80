"""Formats that take a run's questions and DAG to other tools."""
