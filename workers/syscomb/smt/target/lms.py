"""Several n-gram models scoring one vocabulary, log-linearly or as a mixture."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from syscomb.jit import Array, inner_kernel, kernel
from syscomb.smt.ragged import Ragged
from syscomb.smt.target.ngram_table import NgramTable, step

MAX_LMS = 4  # the tuple of tables is padded to this length, so that one compiled kernel serves every recipe
END: Any = np.int32(-1)  # the word that ends a sentence
_LN10 = float(np.log(10))
_EM_ROUNDS = 30


class Lms(NamedTuple):
    """What the kernels need."""

    tables: tuple[Array, ...]
    ids: Array  # [words, models], with END last
    begin: Array  # each model's state at the start of a sentence
    weights: Array  # per model; in a mixture, only the first counts
    mixture: Array  # each model's share, or empty
    context: int  # the longest, in words


class WordModel:
    """A table, and the id in it of any word. A class model sees each word as its class."""

    def __init__(self, table: NgramTable, classes: dict[str, int] | None = None) -> None:
        self.table = table
        self._ids = table.ids()
        self.unknown, self.begin, self.end = (self._ids[marker] for marker in ("<unk>", "<s>", "</s>"))
        if classes is not None:
            self._ids = {word: self._ids.get(str(group), self.unknown) for word, group in classes.items()}

    def ids(self, words: Sequence[str]) -> list[int]:
        return [self._ids.get(word, self.unknown) for word in words]


class ModelSet:
    """Models over the target vocabulary, to which each sentence may add words."""

    def __init__(self, models: Sequence[WordModel], words: Sequence[str], mixture: Sequence[float] = ()) -> None:
        self.models = models
        self._mixture = np.array(mixture, np.float64)
        self._ids = self._id_rows(words)

    def _id_rows(self, words: Sequence[str]) -> Array:
        return np.array([model.ids(words) for model in self.models], np.int32).T.copy()

    def extended(self, words: Sequence[str] = (), weights: Sequence[float] | Array = ()) -> Lms:
        tables = [model.table.entries for model in self.models]
        end = np.array([[model.end for model in self.models]], np.int32)
        return Lms(
            tuple(tables + tables[:1] * (MAX_LMS - len(tables))),
            np.concatenate([self._ids, self._id_rows(words), end]),
            np.array([model.table.entries["state"][model.begin] for model in self.models], np.int32),
            np.array(weights, np.float64),
            self._mixture,
            max(1, *(model.table.order - 1 for model in self.models)),
        )


@inner_kernel
def advance(lms: Lms, states: Array, word: int) -> float:
    """The weighted score of a word. The first entries of `states`, one per model, move on."""
    total = 0.0
    for model in range(len(lms.begin)):
        score, states[model] = step(lms.tables[model], states[model], lms.ids[word, model])
        total += lms.mixture[model] * np.exp(score * _LN10) if len(lms.mixture) else lms.weights[model] * score
    return lms.weights[0] * np.log(total) / _LN10 if len(lms.mixture) else total


@kernel
def word_scores(lms: Lms, sentences: Ragged) -> Array:
    """Log10 probabilities [words + sentences, models]: each sentence's words and then its end."""
    scores = np.empty((len(sentences.values) + len(sentences.starts) - 1, len(lms.begin)))
    for model in range(len(lms.begin)):
        for row in range(len(sentences.starts) - 1):
            state, end = lms.begin[model], sentences.starts[row + 1]
            for at in range(sentences.starts[row], end + 1):
                word = sentences.values[at] if at < end else END
                scores[at + row, model], state = step(lms.tables[model], state, lms.ids[word, model])
    return scores


def sentence_scores(lms: Lms, sentences: Ragged) -> Array:
    """Log10 probabilities [sentences, models], or [sentences, 1] of a mixture."""
    scores = word_scores(lms, sentences)
    if len(lms.mixture):
        scores = np.log10(10**scores @ lms.mixture)[:, None]
    return np.add.reduceat(scores, sentences.starts[:-1] + np.arange(sentences.size))


def fit_mixture(probabilities: Array) -> list[float]:
    """The shares that make a text likeliest, by EM, given each word's probabilities [words, models]."""
    shares = np.full(probabilities.shape[1], 1 / probabilities.shape[1])
    for _ in range(_EM_ROUNDS):
        joint = probabilities * shares
        shares = (joint / joint.sum(axis=1, keepdims=True)).mean(axis=0)
    return shares.tolist()
