"""Turns the votes for an n-gram into the probability that a human translation has it."""

from typing import NamedTuple

import numpy as np

from syscomb.combiner.network.tables import ORDERS, SELECT, hyps_of, total_share
from syscomb.combiner.view import BatchView
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import lowest_bit, mix, without_lowest

CURVE_TERMS = 4
_CACHED = 64  # sets of voters per order; a segment's n-grams have few different ones


class _Odds(NamedTuple):
    """Odds multiply, so the innermost loop needs no exponential."""

    against_word: Array  # [tokens]
    voters: Array  # [ORDERS, _CACHED] a cache of sets of hypotheses
    against_voters: Array  # [ORDERS, _CACHED]


@inner_kernel
def curve_terms(vote: float) -> tuple[float, float, float, float]:
    """The log odds are a weighted sum of these. The last two bend the curve at a lone vote and at unanimity."""
    return 1.0, vote, np.sqrt(vote), vote * vote * vote * vote


@inner_kernel
def _log_odds(curve: Array, order: int, vote: float) -> float:
    _, linear, root, power = curve_terms(vote)
    return curve[order, 0] + curve[order, 1] * linear + curve[order, 2] * root + curve[order, 3] * power


def expect_matches(batch: BatchView, bias: Array, curve: Array, counted: int) -> Array:
    """Per token and order, the probability for the n-gram that ends there.

    A hypothesis votes for it if it has it in the same slots, or has it at least as often as this token's own does.
    Past the `counted` orders, having all of an n-gram's parts counts as having it, unless the slots say otherwise.
    bias: [tokens]; curve: [ORDERS, CURVE_TERMS].
    """
    expected = np.zeros((len(bias), ORDERS), np.float32)
    cached = ORDERS, _CACHED
    odds = _Odds(np.empty(len(bias), np.float32), np.empty(cached, np.int64), np.empty(cached, np.float32))
    _expect(batch, bias, curve, counted, odds, expected)
    return expected


@in_place_kernel
def _expect(batch: BatchView, bias: Array, curve: Array, counted: int, odds: _Odds, expected: Array) -> None:
    entries, entry_at, last_entry_at = batch.ngrams
    arcs, _, arc_of, link = batch.network
    against, tallied, odds_against = odds
    for segment in batch.segments:
        hyps = hyps_of(segment, batch.hyps)
        for order in range(ORDERS):
            for cell in range(_CACHED):
                tallied[order, cell] = 0
        # Without every voter in the network, the occurrences of a repeated n-gram are told apart by their order.
        by_slot = segment.mode != SELECT and segment.aligned == segment.voters
        aligned = segment.aligned
        while aligned:
            hyp = hyps[lowest_bit(aligned)]
            aligned = without_lowest(aligned)
            for token in range(hyp.first, hyp.end):
                against[token] = np.exp(-bias[token]) if bias[token] else 1
                local, words_against, voters = arcs[arc_of[token]].hyps, np.float32(1), 0
                for order in range(min(ORDERS, token - hyp.first + 1)):
                    words_against *= against[token - order]
                    if order < counted:
                        entry = last_entry_at[token, order] if by_slot else entry_at[token, order]
                        voters = entries[entry].hyps | (local if by_slot else 0)
                    else:
                        voters &= entries[entry_at[token - order + counted - 1, counted - 1]].hyps
                        voters &= local | ~segment.aligned
                    local &= link[token - order]
                    cell = mix(voters, 0) & (_CACHED - 1)
                    if tallied[order, cell] != voters:
                        tallied[order, cell] = voters
                        odds_against[order, cell] = np.exp(-_log_odds(curve, order, total_share(hyps, voters, order)))
                    expected[token, order] = np.float32(1) / (np.float32(1) + odds_against[order, cell] * words_against)
