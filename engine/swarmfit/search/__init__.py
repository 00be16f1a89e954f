"""Search spaces, objectives and the one search loop."""
