"""Features that judge whole translations, for a second pass over an n-best list."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from syscomb.jit import Array
from syscomb.smt.align.aligner import FLOOR
from syscomb.smt.align.models import HMM, IBM1, IBM2, Parameters, expect
from syscomb.smt.parts import Shelf, SourceParts
from syscomb.smt.ragged import Ragged, starts_of
from syscomb.smt.search.options import Translations
from syscomb.smt.target.lms import ModelSet, sentence_scores

_CACHE_SENTENCES = 8
_CACHE_SHARE = 0.1
_POSTERIOR_SHARPNESS = 2.0
_PAIRED_MARKS = ("(", ")"), ("[", "]"), ('"', '"')


class Rescorable(NamedTuple):
    """An n-best list and its setting. In `words`, every word outside the vocabulary has the id after the last."""

    source: Array
    translations: Translations
    words: Ragged
    earlier: Sequence[Array]  # the last few translations of the same document


def recent_translations() -> deque[Array]:
    return deque(maxlen=_CACHE_SENTENCES)


class NrcRescorer:
    """Alignment models in both directions, posteriors over the list, reversed and cache LMs, and unmatched marks."""

    def __init__(self, shelf: Shelf, parts: SourceParts) -> None:
        self._alignment = parts.alignment
        self._reversed = ModelSet([shelf.reversed_lm()], shelf.target.words).extended(["<unk>"])
        counts = np.bincount(shelf.target.sentences.values, minlength=len(shelf.target.words) + 1) + 1
        self._unigrams = counts / counts.sum()
        ids = shelf.target_ids
        self._marks = [(ids.get(opening, -1), ids.get(closing, -1)) for opening, closing in _PAIRED_MARKS]

    def features(self, candidates: Rescorable) -> dict[str, Array]:
        translations, words = candidates.translations, candidates.words
        shares = 10 ** (_POSTERIOR_SHARPNESS * (translations.scores - translations.scores.max()))
        shares /= shares.sum()
        cache = np.bincount(
            np.concatenate([[-1], *candidates.earlier]).astype(int) + 1, minlength=len(self._unigrams) + 1
        )[1:]
        cached = cache[words.values] / max(cache.sum(), 1) / self._unigrams[words.values]
        return self._alignment_scores(candidates.source, words) | {
            "word-posterior": _posteriors(translations.words, shares),
            "phrase-posterior": _posteriors(translations.rules, shares),
            "length-posterior": np.log10(np.bincount(words.lengths, shares)[words.lengths] + FLOOR),
            "reversed-lm": sentence_scores(self._reversed, words.mirrored())[:, 0],
            "cache-lm": words.sums(np.log10(1 - _CACHE_SHARE + _CACHE_SHARE * cached)),
            "mismatch": sum(_unmatched(words, *pair) for pair in self._marks) + np.zeros(words.size),
        }

    def _alignment_scores(self, source: Array, words: Ragged) -> dict[str, Array]:
        alignment = self._alignment
        distinct, local = np.unique(words.values, return_inverse=True)
        pairs = alignment.lookup(np.tile(source, len(distinct)), np.repeat(distinct, len(source)))
        cells = (local[:, None] * len(source) + np.arange(len(source))).ravel().astype(np.int32)
        targets = Ragged(local.astype(np.int32), words.starts)
        sources = Ragged(
            np.tile(np.arange(len(source), dtype=np.int32), words.size), starts_of([len(source)] * words.size)
        )
        directions = (
            ("forward", sources, targets, _nulls(alignment.target_nulls, distinct)),
            ("backward", targets, sources, _nulls(alignment.source_nulls, source)),
        )
        scores = {}
        for side, (direction, given, made, nulls) in enumerate(directions):
            for name, kind in ("ibm1", IBM1), ("ibm2", IBM2), ("hmm", HMM):
                model = Parameters(pairs[side], nulls, (alignment.jumps if kind == HMM else alignment.diagonals)[side])
                scratch = model._replace(jumps=np.zeros_like(model.jumps))
                likelihoods = expect(kind, given, made, cells, side == 0, model, scratch, np.empty(0, np.int8))
                empty = np.log10(FLOOR) * made.lengths
                scores[f"{name}-{direction}"] = np.where(given.lengths > 0, likelihoods / np.log(10), empty)
        return scores


def _nulls(probabilities: Array, words: Array) -> Array:
    return np.where(words < len(probabilities), probabilities.take(words, mode="clip"), np.float32(FLOOR))


def _posteriors(items: Ragged, shares: Array) -> Array:
    """For each row, the sum over its items of the log of the share of the list that has them too."""
    distinct, local = np.unique(items.values, return_inverse=True)
    has = np.zeros((items.size, len(distinct)))
    has[items.owners, local] = 1
    return items.sums(np.log10(shares @ has + FLOOR)[local])


def _unmatched(words: Ragged, opening: int, closing: int) -> Array:
    opened, closed = words.sums(words.values == opening), words.sums(words.values == closing)
    return opened % 2 if opening == closing else abs(opened - closed)


class SriRescorer:
    """A count-based, a class-based and a syntactic language model."""

    def __init__(self, shelf: Shelf, parts: SourceParts) -> None:
        self._counts, self._syntax = shelf.count_lm(), parts.syntax_lm()
        self._classes = ModelSet([shelf.class_lm()], shelf.target.words).extended(["<unk>"])
        self._emissions = np.append(shelf.classes().emissions, shelf.classes().emissions.min())

    def features(self, candidates: Rescorable) -> dict[str, Array]:
        words = candidates.words
        return {
            "count-lm": self._counts.scores(words),
            "class-lm": sentence_scores(self._classes, words)[:, 0] + words.sums(self._emissions[words.values]),
            "syntax-lm": self._syntax.scores(words),
        }


RESCORERS: dict[str, type[NrcRescorer | SriRescorer]] = {"nrc": NrcRescorer, "sri": SriRescorer}
