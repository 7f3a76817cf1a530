"""One compiled pass over a batch. It notes what the checks need to rule out most texts without reading them."""
