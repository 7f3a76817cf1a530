"""Parallel text as word ids."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from syscomb.core.errors import SyscombError
from syscomb.jit import Array
from syscomb.smt.ragged import Ragged
from syscomb.smt.source.parses import ROOT, Sentence

MAX_WORDS = 80  # positions are stored as int8
_MIN_RATIO, _MAX_RATIO = 0.118, 8.5


class Text(NamedTuple):
    """Sentences as indices into a vocabulary."""

    words: list[str]
    sentences: Ragged

    @staticmethod
    def of(sentences: Iterable[Sequence[str]]) -> "Text":
        ids: dict[str, int] = {}
        encoded = Ragged.of([ids.setdefault(word, len(ids)) for word in sentence] for sentence in sentences)
        return Text(list(ids), encoded)

    def lines(self, start: int = 0, end: int | None = None) -> Iterator[str]:
        rows = range(self.sentences.size)[start:end]
        return (" ".join([self.words[word] for word in self.sentences.row(row).tolist()]) for row in rows)


class Bitext(NamedTuple):
    """The pairs that pass the filter."""

    source_words: list[str]
    source: Ragged
    target: Ragged
    heads: Array  # for each source word, the position of its head in the best parse
    lines: Array  # each pair's place in the unfiltered text


def is_usable(source_lengths: Array, target_lengths: Array) -> Array:
    """The corpus filter: both sides have 1 to 80 words, and neither is far longer than the other."""
    ratio = source_lengths / np.maximum(target_lengths, 1)
    within = (np.maximum(source_lengths, target_lengths) <= MAX_WORDS) & (target_lengths > 0)
    return within & (ratio >= _MIN_RATIO) & (ratio <= _MAX_RATIO)


def make_bitext(sentences: Iterable[Sentence], target: Ragged) -> Bitext:
    words, heads = [], []
    for sentence in sentences:
        words.append([sys.intern(key) for key in sentence.keys])
        heads.append(sentence.parses[0].heads if sentence.parses else (ROOT,) * len(sentence.words))
    vocabulary, source = Text.of(words)
    lines = np.flatnonzero(is_usable(source.lengths, target.lengths))
    if not len(lines):
        raise SyscombError(f"no training pair has 1 to {MAX_WORDS} words on both sides; give one sentence a line")
    return Bitext(vocabulary, source.take(lines), target.take(lines), Ragged.of(heads).take(lines).values, lines)
