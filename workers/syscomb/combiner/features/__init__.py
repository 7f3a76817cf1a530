"""The features of a path, whose weighted sum is its score. Private: see `syscomb.__all__`.

Each has a weight of the same name in `profile.Weights`.
"""

from syscomb.combiner.features.counts import any_token, content_word, punctuation
from syscomb.combiner.features.matches import expected_ngram, expected_word, unseen_ngram
from syscomb.combiner.features.step import Feature
from syscomb.core.profile import Weights

# These depend on the arc alone, and are worked out once for each.
ARC_FEATURES: dict[str, Feature] = {
    "words": any_token,
    "agreement_1": expected_word,
    "content_words": content_word,
    "punctuation": punctuation,
}
# These also depend on the way to the arc.
CONTEXT_FEATURES: dict[str, Feature] = {
    "agreement_2": expected_ngram(2),
    "unseen_2": unseen_ngram(2),
    "agreement_3": expected_ngram(3),
    "unseen_3": unseen_ngram(3),
    "agreement_4": expected_ngram(4),
    "unseen_4": unseen_ngram(4),
}

# The columns of a vector of weights or of values. After them come each engine's slot votes.
NAMES = tuple(Weights.model_fields)
SPLICES = NAMES.index("splices")  # the search counts these itself
VOTES = len(NAMES)
