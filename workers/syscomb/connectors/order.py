"""Makes sure that an engine has answered a batch in its order, by asking for a few of the texts alone."""

from collections.abc import Sequence

from syscomb.misalignment import similarity, words_of

MOST_PROBES = 2  # texts of a batch that are asked for again
_MARGIN = 0.2  # of similarity; an engine may word a text differently when it is alone


def is_answered_elsewhere(alone: str, index: int, outputs: Sequence[str]) -> bool:
    """Whether what an engine gives for one text alone stands at another text's place in `outputs`."""
    if alone == outputs[index]:
        return False
    words = words_of(alone)
    fits = [similarity(words, words_of(output)) for output in outputs]
    return alone in outputs or max(fits) > fits[index] + _MARGIN
