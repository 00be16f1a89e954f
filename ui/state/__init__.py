"""What belongs to a visitor, and to the server."""
