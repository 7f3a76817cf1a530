"""Features, guarantees and the search. Private: see `syscomb.__all__`."""
