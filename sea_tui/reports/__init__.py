"""What a run yields: exports, analyses and the HTML report."""
