"""KenLM's n-gram models, scored in this process."""

from collections.abc import Mapping, Sequence
from itertools import filterfalse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from syscomb.core.errors import SyscombError
from syscomb.models.lm.sentences import encode_sentences
from syscomb.models.scorers.contract import fingerprint
from syscomb.models.scorers.kenlm_files import Model, load_model


def score_last_words(model: Model, ngrams: Sequence[bytes]) -> NDArray[np.float64]:
    """`Scorer.score` of n-grams, for one loaded model."""
    scores = np.empty((len(ngrams), 2))
    histories: dict[bytes, float] = {}
    for index, ngram in enumerate(ngrams):
        history, _, word = ngram.rpartition(b" ")
        starts = ngram.startswith(b" ")
        if history not in histories:
            histories[history] = model.score(history, starts, False)
        scores[index] = model.score(ngram, starts, not word) - histories[history], word != b"" and word not in model
    return scores


def score_encoded(model: Model, sentences: Sequence[bytes]) -> NDArray[np.float64]:
    """`Scorer.score` for one loaded model."""
    scores = np.zeros((len(sentences), 2))
    scores[:, 0] = list(map(model.score, sentences))
    known: set[bytes] = set()  # candidates share most of their words, and asking kenlm costs more than scoring does
    for index, sentence in enumerate(sentences):
        for word in filterfalse(known.__contains__, sentence.split()):
            if word in model:
                known.add(word)
            else:
                scores[index, 1] += 1
    return scores


class KenlmScorer:
    def __init__(self, models: Mapping[str, Path]) -> None:
        for expected, path in models.items():
            if fingerprint(path) != expected:
                raise SyscombError(
                    f"{path}: is not the language model that the weights were fitted with; "
                    "put that file back, or tune or train again"
                )
        self._models = {name: load_model(path) for name, path in models.items()}

    def score(self, fingerprint: str, sentences: Sequence[str], ngrams: bool = False) -> NDArray[np.float64]:
        return (score_last_words if ngrams else score_encoded)(self._models[fingerprint], encode_sentences(sentences))

    def close(self) -> None:
        self._models = {}
