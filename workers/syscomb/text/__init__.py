"""Tokens with their spacing, protected spans and line files. Private: see `syscomb.__all__`."""
