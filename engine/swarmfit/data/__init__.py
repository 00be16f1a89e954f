"""Read a file, split it and prepare its columns."""
