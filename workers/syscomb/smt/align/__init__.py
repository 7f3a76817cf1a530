"""Word alignment: the models, their training, and the lexicon that they leave."""
