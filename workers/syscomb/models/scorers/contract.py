"""What the stages ask of a scorer. In this process or through a pool, it gives the same numbers."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from syscomb.core.errors import SyscombError

DEFAULT_TIMEOUT = 30.0  # seconds

# Profiles store fingerprints, so these two are part of their format.
_SAMPLE_BLOCKS = 1024
_BLOCK_BYTES = 64 * 1024


class RerankRequest(NamedTuple):
    """One segment, as a rater sees it."""

    source: str | None
    texts: Sequence[str]  # one from each engine that was heard
    candidates: Sequence[str]
    source_lang: str | None = None
    target_lang: str | None = None

    def all_texts(self) -> list[str]:
        return [*filter(None, [self.source]), *self.texts, *self.candidates]


class ScorerInfo(NamedTuple):
    name: str
    fingerprint: str
    features: Sequence[str]  # in alphabetical order


class Rater(Protocol):
    """A model that reads candidates beside their source and the engines' texts. One thread at a time calls it."""

    plate: ScorerInfo

    def rate(self, contests: Sequence[RerankRequest]) -> NDArray[np.float64]:
        """[all their candidates, features]. A candidate's numbers must not depend on the other candidates."""


class Scorer(Protocol):
    """Language models and raters, each known by its fingerprint. Threads may share a scorer."""

    def score(self, fingerprint: str, sentences: Sequence[str], ngrams: bool = False) -> NDArray[np.float64]:
        """[sentences, 2]: the log10 probability with <s> and </s>, and the number of unknown words.

        With `ngrams`, only the last word of each counts. A space in front then stands for <s>, and one behind for </s>.
        """

    def raters(self) -> list[ScorerInfo]: ...

    def rate(self, fingerprint: str, contests: Sequence[RerankRequest], live: bool = False) -> NDArray[np.float64]:
        """As `Rater.rate`. A live call goes before others, and the timeout is for the whole of it."""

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
