"""Length adaptation, case restoration and clean-up. Private: see `syscomb.__all__`."""
