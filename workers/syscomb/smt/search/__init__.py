"""The decoders, and the search graph from which all of them draw n-best lists."""
