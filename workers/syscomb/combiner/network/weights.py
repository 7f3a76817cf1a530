"""Shares the voting weight among a segment's hypotheses."""

import numpy as np

from syscomb.combiner.network.tables import AUTOMATIC, ORDERS, SELECT, WORD_MODE, Hypotheses, Segments, hyps_of
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import count_bits

LEAST_WEIGHT = 1e-4  # of a dropped engine that has to speak after all
_MOST_EFFECT = 4.0  # of a score on a log weight
_SELECT_UP_TO = 2  # engines: two cannot outvote each other


@in_place_kernel
def set_priors(segments: Segments, batch_hyps: Hypotheses, decay: float, within: float, across: float) -> None:
    """An n-best list shares its engine's weight by rank and score, and a better score earns the engine more."""
    for segment in segments:
        hyps = hyps_of(segment, batch_hyps)
        mean = scored = 0.0
        plain = True
        for hyp in hyps:
            hyp.prior = 1.0
            plain &= hyp.rank == 0 and np.isnan(hyp.score)
            if hyp.rank == 0 and not np.isnan(hyp.score):
                scored += 1
                mean += (hyp.score - mean) / scored
        for top in hyps:
            if plain or top.rank:
                continue
            total = 0.0
            for hyp in hyps:
                if hyp.bit == top.bit:
                    hyp.prior = (1.0 + hyp.rank) ** -decay * _effect(within * (hyp.score - top.score))
                    total += hyp.prior
            for hyp in hyps:
                if hyp.bit == top.bit:
                    hyp.prior *= _effect(across * (top.score - mean)) / total


@inner_kernel
def _effect(log_effect: float) -> float:
    return 1.0 if np.isnan(log_effect) else np.exp(min(max(log_effect, -_MOST_EFFECT), _MOST_EFFECT))


@in_place_kernel
def share_weight(segments: Segments, batch_hyps: Hypotheses, weights: Array) -> None:
    """Absent and broken engines' weight goes to the rest. With few engines left, the automatic mode selects."""
    for segment in segments:
        hyps, engines = hyps_of(segment, batch_hyps), 0
        for order in range(ORDERS):
            total = 0.0
            for index in range(len(hyps)):
                hyp, votes = hyps[index], segment.voters >> index & 1
                hyp.share[order] = votes * hyp.prior * max(weights[hyp.engine, order], LEAST_WEIGHT)
                total += hyp.share[order]
                engines |= votes << hyp.bit
            for index in range(len(hyps)):
                hyps[index].share[order] /= total
                if order == 0:
                    hyps[index].vote_scale = (segment.voters >> index & 1) * hyps[index].prior / total
        if segment.mode == AUTOMATIC:
            segment.mode = SELECT if count_bits(engines) <= _SELECT_UP_TO else WORD_MODE
