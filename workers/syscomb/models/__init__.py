"""Scorers, their pool, language models and the case model."""
