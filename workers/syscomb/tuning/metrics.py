"""Corpus scores from summed statistics, for many candidate corpora at once. They equal sacreBLEU's."""

from collections.abc import Callable

import numpy as np

from syscomb.jit import Array

Metric = Callable[[Array], Array]  # [..., statistics] to [...], from 0 to 100

BLEU_ORDERS, CHRF_ORDERS = 4, 6
BLEU_WIDTH, CHRF_WIDTH = 2 + 2 * BLEU_ORDERS, 3 * CHRF_ORDERS
_CHRF_BETA = 2
_TINY = 1e-9


def bleu(statistics: Array) -> Array:
    """statistics: length, reference length, matches per order, n-grams per order."""
    length, reference = np.maximum(statistics[..., 0], _TINY), statistics[..., 1]
    matches, totals = statistics[..., 2 : 2 + BLEU_ORDERS], statistics[..., 2 + BLEU_ORDERS : BLEU_WIDTH]
    # An order with no match counts half a match, the next a quarter.
    smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches <= 0, axis=-1))
    precisions = np.where(totals > 0, smoothed / np.maximum(totals, _TINY), _TINY)
    score = 100 * np.exp(np.log(precisions).mean(axis=-1) + np.minimum(0, 1 - reference / length))
    return score * (matches[..., 0] > 0)


def chrf(statistics: Array) -> Array:
    """statistics, per order: n-grams, the reference's n-grams, matches."""
    written, wanted, matches = (statistics[..., part:CHRF_WIDTH:3] for part in range(3))
    counted = (written > 0) & (wanted > 0)
    orders = np.maximum(counted.sum(axis=-1), 1)
    precision = (counted * matches / np.maximum(written, _TINY)).sum(axis=-1) / orders
    recall = (counted * matches / np.maximum(wanted, _TINY)).sum(axis=-1) / orders
    return 100 * (1 + _CHRF_BETA**2) * precision * recall / np.maximum(_CHRF_BETA**2 * precision + recall, _TINY)
