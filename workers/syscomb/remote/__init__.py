"""All that calls a service: the HTTP client, batches, rate limits, retries and the cache."""
