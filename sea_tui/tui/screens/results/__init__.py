"""What to do with a run: weak areas, retest, compare, report and export."""
