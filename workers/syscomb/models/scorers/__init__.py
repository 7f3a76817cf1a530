"""Models that score whole candidates, in this process or in a pool. Private: see `syscomb.__all__`."""
