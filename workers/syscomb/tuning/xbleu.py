"""Expected-BLEU tuning: a smooth stand-in for the corpus score, climbed by L-BFGS (Rosti et al. 2010)."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from syscomb.jit import Array
from syscomb.tuning.nbest import NBestLists

_NUDGE = 1e-5  # relative, for the metric's gradient in its summed statistics


def xbleu(
    lists: NBestLists,
    start: Array,
    *,
    pull: float | Array = 0.01,
    sharpness: float = 1.0,
    bounds: Sequence[tuple[float, float]] | None = None,
) -> Array:
    """Maximise the metric of the expected statistics, less `pull` times the squared distance from the start.

    A candidate's probability is proportional to exp(sharpness * score).
    """
    start, firsts, sizes = np.asarray(start, float), np.asarray(lists.starts[:-1]), np.diff(lists.starts)

    def spread(per_segment: Array) -> Array:
        return np.repeat(per_segment, sizes)

    def loss(weights: Array) -> tuple[float, Array]:
        scores = sharpness * (lists.features @ weights)
        odds = np.exp(scores - spread(np.maximum.reduceat(scores, firsts)))
        chances = odds / spread(np.add.reduceat(odds, firsts))
        totals = chances @ lists.statistics
        nudges = np.diag(_NUDGE * np.maximum(totals, 1))
        slopes = (lists.metric(totals + nudges) - lists.metric(totals - nudges)) / (2 * nudges.diagonal())
        worth = lists.statistics @ slopes
        advantage = chances * (worth - spread(np.add.reduceat(chances * worth, firsts)))
        distance = weights - start
        return (
            float(np.sum(pull * distance**2) - lists.metric(totals)),
            2 * pull * distance - sharpness * (advantage @ lists.features),
        )

    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 100, "ftol": 1e-7}).x
