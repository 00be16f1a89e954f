"""The next experiments."""
