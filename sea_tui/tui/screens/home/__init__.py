"""The home screen: the runs so far, and the form for a new audit."""
