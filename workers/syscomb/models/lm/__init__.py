"""Estimates n-gram language models. Private: see `syscomb.__all__`."""
