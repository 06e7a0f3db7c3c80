"""The rules of an audit, free of I/O: events, state, verdicts, the DAG, budget and search."""
