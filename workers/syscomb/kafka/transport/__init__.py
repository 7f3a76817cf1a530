"""Connections, topics and delivery. Private: see `syscomb.__all__`."""
