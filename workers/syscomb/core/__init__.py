"""What every other package shares: records, options, the profile, errors and limits."""
