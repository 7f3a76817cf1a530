"""People's review of doubtful translations."""
