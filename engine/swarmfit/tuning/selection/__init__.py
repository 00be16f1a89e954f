"""Which inputs a model reads."""
