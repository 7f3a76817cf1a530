"""Scores batches of sentences, in this process or through a pool. Both give the same numbers."""

import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from itertools import filterfalse
from pathlib import Path
from typing import Protocol

import kenlm
import numpy as np
from numpy.typing import NDArray

from syscomb.errors import SyscombError
from syscomb.lm.loading import load_model

DEFAULT_TIMEOUT = 30.0  # seconds

# Profiles store fingerprints, so these two are part of their format.
_SAMPLE_BLOCKS = 1024
_BLOCK_BYTES = 64 * 1024

_MARKERS = re.compile("</?s>|<UNK>")


class Scorer(Protocol):
    """Language models, each known by its fingerprint. Threads may share a scorer."""

    def score(self, fingerprint: str, sentences: Sequence[str]) -> NDArray[np.float64]:
        """[sentences, 2]: the log10 probability with <s> and </s>, and the number of unknown words."""

    def close(self) -> None: ...


def fingerprint(path: Path) -> str:
    """Identify a model by its size and content: all of it up to 64 MiB, evenly spaced blocks of a larger one."""
    try:
        with path.open("rb") as stream:
            size = stream.seek(0, os.SEEK_END)
            digest = hashlib.sha256(b"%d\n" % size)
            for start in range(0, size, max(_BLOCK_BYTES, size // _SAMPLE_BLOCKS)):
                stream.seek(start)
                digest.update(stream.read(_BLOCK_BYTES))
    except OSError as error:
        raise SyscombError(f"{path}: cannot be read ({error.strerror or 'not a plain file'}); check the path") from None
    return digest.hexdigest()[:16]


def encode_sentences(sentences: Sequence[str]) -> list[bytes]:
    """One line for each. kenlm would stop at a NUL, and would take the HTML tags <s> and </s> for its own markers."""
    return [
        (_MARKERS.sub("<unk>", text) if "<" in text else text)
        .replace("\0", " ")
        .replace("\n", " ")
        .encode(errors="replace")
        for text in sentences
    ]


def score_encoded(model: kenlm.Model, sentences: Sequence[bytes]) -> NDArray[np.float64]:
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


class _LocalScorer:
    def __init__(self, models: Mapping[str, Path]) -> None:
        for expected, path in models.items():
            if fingerprint(path) != expected:
                raise SyscombError(
                    f"{path}: is not the language model that the weights were fitted with; "
                    "put that file back, or tune or train again"
                )
        self._models = {name: load_model(path) for name, path in models.items()}

    def score(self, fingerprint: str, sentences: Sequence[str]) -> NDArray[np.float64]:
        return score_encoded(self._models[fingerprint], encode_sentences(sentences))

    def close(self) -> None:
        self._models = {}


def open_scorer(
    models: Mapping[str, Path], pool: Sequence[str] = (), key: str | None = None, timeout: float = DEFAULT_TIMEOUT
) -> Scorer:
    """Load the models, given by fingerprint, or reach them at a pool's addresses; then the files need not be here."""
    if not pool:
        return _LocalScorer(models)
    from syscomb.lm.client import PoolScorer  # only now, since most runs have no use for ZeroMQ

    return PoolScorer(models, pool, key, timeout)
