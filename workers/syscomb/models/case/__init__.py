"""The case model. Private: see `syscomb.__all__`."""
