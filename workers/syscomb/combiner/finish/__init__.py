"""The finish stage: length and clean-up. Private: see `syscomb.__all__`."""
