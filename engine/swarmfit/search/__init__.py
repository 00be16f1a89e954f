"""Search spaces, objectives, the one search loop and its workers."""
