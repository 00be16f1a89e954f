"""How a model of rows in time order does further ahead."""
