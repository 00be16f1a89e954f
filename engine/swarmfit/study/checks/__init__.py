"""What could flatter a score, and the settings that a table starts with."""
