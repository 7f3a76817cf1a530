"""The messages on the queue. Private: see `syscomb.__all__`."""
