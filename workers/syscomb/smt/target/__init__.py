"""The target side: its tokens, and the language models of search and rescoring."""
