"""A table and validated settings in, results out; and the jobs that run them."""
