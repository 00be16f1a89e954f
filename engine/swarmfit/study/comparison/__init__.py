"""Optimisers compared on equal terms."""
