"""Controls and displays that several screens share."""
