"""The way from a source to a result."""
