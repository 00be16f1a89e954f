"""From the bytes of each file format to a grid of texts, or a frame."""
