"""What each preset does to tune a model, and the tools that they share."""
