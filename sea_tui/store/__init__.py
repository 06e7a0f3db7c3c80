"""What sea keeps on disk: run logs, config files and their locations."""
