"""Tables of texts, and glossaries."""
