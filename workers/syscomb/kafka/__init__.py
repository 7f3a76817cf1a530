"""Messages, the join, the worker loop, Kafka and metrics. Private: see `syscomb.__all__`."""
