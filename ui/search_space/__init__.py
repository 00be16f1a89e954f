"""The Search space screen."""
