"""Serves scorers to many workers, from one copy in memory. Private: see `syscomb.__all__`."""
