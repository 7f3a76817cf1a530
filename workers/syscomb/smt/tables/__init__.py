"""Phrases, hierarchical rules and treelets: their extraction and their table."""
