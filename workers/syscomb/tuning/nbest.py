"""Candidate lists with their features and statistics: what the optimisers work on."""

from dataclasses import dataclass

import numpy as np

from syscomb.jit import Array, kernel
from syscomb.tuning.metrics import Metric, bleu


@dataclass(frozen=True)
class NBestLists:
    """Segment s has the candidates starts[s] to starts[s + 1], at least one."""

    features: Array  # [candidates, features]
    statistics: Array  # [candidates, the metric's statistics]
    starts: Array  # [segments + 1]
    metric: Metric = bleu

    def best(self, weights: Array) -> Array:
        """Each segment's winner."""
        return _first_maxima(self.features @ weights, np.asarray(self.starts, np.int64))

    def score(self, weights: Array) -> float:
        return float(self.metric(self.statistics[self.best(weights)].sum(axis=0)))


@kernel
def _first_maxima(scores: Array, starts: Array) -> Array:
    best = starts[:-1].copy()
    for segment in range(len(best)):
        for index in range(starts[segment], starts[segment + 1]):
            if scores[index] > scores[best[segment]]:
                best[segment] = index
    return best
