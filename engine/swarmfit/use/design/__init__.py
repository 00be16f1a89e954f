"""The best recipe for a goal, and the next experiments."""
