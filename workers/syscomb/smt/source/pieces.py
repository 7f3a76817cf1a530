"""Rare words are cut into commoner pieces, in training and in translation, so that few words are unknown."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import regex

from syscomb.smt.source.parses import ROOT, Parse, Sentence, plain

HAN = regex.compile(r"\p{Han}+")
_LETTERS = r"[[\p{L}\p{N}\p{M}]--\p{Han}]+"
_RUNS = regex.compile(rf"\p{{Han}}+|{_LETTERS}(?:[-.,:'/@_]+{_LETTERS})*|(\X)\1*", regex.V1)
_LONGEST_PIECE = 8  # characters
PIECE = "piece"  # the label of a piece that hangs from the last piece of its word


class WordCounts(NamedTuple):
    """How often each Chinese word occurs in the training text."""

    counts: dict[str, int]


def count_words(sentences: Iterable[Sentence]) -> WordCounts:
    counts = Counter(word for sentence in sentences for word in sentence.words)
    return WordCounts({word: count for word, count in counts.items() if HAN.fullmatch(word)})


class Splitter:
    """Parts Chinese characters from digits, letters and marks, and cuts words seen fewer than `min_count` times."""

    def __init__(self, words: WordCounts, min_count: int) -> None:
        total = sum(words.counts.values()) + 2
        self._costs = {word: math.log(total / count) for word, count in words.counts.items() if count >= min_count}
        self.counts = words.counts
        self._character_cost = math.log(total)
        self.pieces = lru_cache(1 << 17)(self._pieces)

    def split(self, sentence: Sentence) -> Sentence:
        pieces = [self.pieces(word) for word in sentence.words]
        words = tuple(piece for word in pieces for piece in word)
        if len(words) == len(pieces):
            return sentence._replace(words=words)
        lasts = [end - 1 for end in accumulate(map(len, pieces))]
        owners = [index for index, word in enumerate(pieces) for _ in word]

        def widen(parse: Parse) -> Parse:
            heads, labels = [lasts[owner] for owner in owners], [PIECE] * len(words)
            for last, head, label in zip(lasts, parse.heads, parse.labels, strict=True):
                heads[last], labels[last] = ROOT if head == ROOT else lasts[head], label
            return Parse(tuple(heads), tuple(labels), parse.score)

        return Sentence(words, tuple(sentence.tags[owner] for owner in owners), tuple(map(widen, sentence.parses)))

    def _pieces(self, word: str) -> tuple[str, ...]:
        runs = [match[0] for match in _RUNS.finditer(plain(word))]
        return tuple(piece for run in runs for piece in (self._cut(run) if HAN.match(run) else [run]))

    def _cut(self, run: str) -> list[str]:
        """The likeliest cut by a unigram model."""
        if run in self._costs:
            return [run]
        best = [(0.0, 0)]  # for each prefix, its cost and the start of its last piece
        for end in range(1, len(run) + 1):
            best.append(
                min(
                    (best[start][0] + self._costs.get(run[start:end], self._character_cost), start)
                    for start in range(max(0, end - _LONGEST_PIECE), end)
                    if start == end - 1 or run[start:end] in self._costs
                )
            )
        pieces, end = [], len(run)
        while end:
            pieces.append(run[best[end][1] : end])
            end = best[end][1]
        return pieces[::-1]
