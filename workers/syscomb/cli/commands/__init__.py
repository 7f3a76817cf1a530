"""One file per command. Private: see `syscomb.__all__`."""
