"""Shows why a result is what it is. Private: see `syscomb.__all__`."""
