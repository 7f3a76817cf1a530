"""The callers' side of the queue. Private: see `syscomb.__all__`."""
