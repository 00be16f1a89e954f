"""The versioned container of JSON and plain arrays."""
