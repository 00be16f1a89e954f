"""Background processes, progress, cancelling and the cache."""
