"""Every kind of model, held by this process."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import wait
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from syscomb.core.batches import batches
from syscomb.models.scorers.contract import RerankRequest, ScorerInfo
from syscomb.models.scorers.rating_queue import RatingQueue

_CONTESTS_AT_ONCE = 64  # bounds the work that goes on after a failure or an interrupt


class InProcessScorer:
    """A Scorer. Only a live call has a time limit."""

    def __init__(self, models: Mapping[str, Path], raters: Sequence[RatingQueue], timeout: float) -> None:
        self._raters, self._timeout = {each.plate.fingerprint: each for each in raters}, timeout
        self._lms = None
        if models:
            from syscomb.models.scorers.kenlm import KenlmScorer

            self._lms = KenlmScorer(models)

    def score(self, fingerprint: str, sentences: Sequence[str], ngrams: bool = False) -> NDArray[np.float64]:
        assert self._lms
        return self._lms.score(fingerprint, sentences, ngrams)

    def raters(self) -> list[ScorerInfo]:
        return [each.plate for each in self._raters.values()]

    def rate(self, fingerprint: str, contests: Sequence[RerankRequest], live: bool = False) -> NDArray[np.float64]:
        rater = self._raters[fingerprint]
        if live:
            pending = rater.submit(contests, True, self._timeout)
            if wait(pending, self._timeout).not_done:
                raise rater.too_slow()
            return np.concatenate([each.result() for each in pending])
        parts = batches(contests, lambda _: 1 / _CONTESTS_AT_ONCE)
        return np.concatenate([each.result() for part in parts for each in rater.submit(part, False, math.inf)])

    def close(self) -> None:
        self._lms, self._raters = None, {}
