"""Takes a file's units through the pipeline, and writes the results without losing anybody's work."""
