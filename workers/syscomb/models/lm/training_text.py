"""Tokenises a text of any size for training."""

from collections.abc import Iterable, Iterator
from itertools import chain

from syscomb.core.batches import batches
from syscomb.text.tokens import lm_sentences

_BATCH_CHARACTERS = 16_000


def tokenised(lines: Iterable[str], *, cased: bool) -> Iterator[str]:
    """`lm_sentences` as a stream."""
    lm_sentences([""], cased=cased)  # load the kernels now, so that a memory budget can count them
    texts = batches(lines, lambda line: (len(line) + 1) / _BATCH_CHARACTERS)
    return chain.from_iterable(lm_sentences(batch, cased=cased) for batch in texts)
