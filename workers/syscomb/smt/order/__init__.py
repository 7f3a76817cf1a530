"""Learnt models of word order: over the families of a parse, and over neighbouring blocks."""
