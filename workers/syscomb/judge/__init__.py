"""An LLM that compares the engines' texts, marks their errors, and corrects what is left."""
