"""What a recipe may be: its inputs, and the region that a goal leaves them."""
