"""Statistical translation engines. Private: see `syscomb.__all__`."""
