"""KenLM scoring, the shared pool and the estimator. Private: see `syscomb.__all__`."""
