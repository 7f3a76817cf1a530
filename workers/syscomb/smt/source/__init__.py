"""The source side: words, parses, reordering, and rules for what no table holds."""
