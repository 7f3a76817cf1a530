"""What tuning maximises."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from syscomb.jit import Array
from syscomb.tuning.metrics import BLEU_WIDTH, bleu, chrf
from syscomb.tuning.statistics import References

MetricName = Literal["bleu", "chrf"]

# BLEU alone is happy to shorten, which loses content that chrF notices; chrF alone is happy to pad.
_OTHER_METRIC_SHARE = 0.25
_SHORTFALL_COST = 2.0  # per point of chrF below the floor
_CHRF_MARGIN = 0.2


def both_statistics(references: References, segments: Sequence[int] | Array, texts: Sequence[str]) -> Array:
    """BLEU's statistics, then chrF's."""
    return np.hstack([references.bleu(segments, texts), references.chrf(segments, texts)])


def named_score(name: MetricName, statistics: Array) -> Array:
    return bleu(statistics) if name == "bleu" else chrf(statistics[..., BLEU_WIDTH:])


@dataclass(frozen=True)
class Objective:
    name: MetricName
    chrf_floor: float  # the best engine's
    plain: bool = False  # the named metric and nothing else

    def __call__(self, statistics: Array) -> Array:
        in_bleu, in_chrf = named_score("bleu", statistics), named_score("chrf", statistics)
        if self.plain:
            return named_score(self.name, statistics)
        if self.name == "chrf":
            return in_chrf + _OTHER_METRIC_SHARE * in_bleu
        shortfall = np.logaddexp(0, 10 * (self.chrf_floor + _CHRF_MARGIN - in_chrf)) / 10  # a smooth hinge
        return in_bleu + _OTHER_METRIC_SHARE * in_chrf - _SHORTFALL_COST * shortfall
