"""Optimisers. They see a box of numbers and know nothing of regression."""
