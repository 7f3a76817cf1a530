"""Applications' message catalogues."""
