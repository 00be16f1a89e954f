"""Settings, the tasks that they make, and their results."""
