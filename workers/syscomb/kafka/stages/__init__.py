"""The stages as Kafka workers run them. Private: see `syscomb.__all__`."""
