"""What a run shows: its areas, its pages, and how it compares with others."""
