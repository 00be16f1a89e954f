"""The Uncertainty screen."""
