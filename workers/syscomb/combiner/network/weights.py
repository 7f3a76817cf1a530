"""Shares the voting weight among a segment's rows."""

import numpy as np

from syscomb.combiner.network.tables import AUTOMATIC, ORDERS, SELECT, WORD_MODE, Rows, Segments, rows_of
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import count_bits

LEAST_WEIGHT = 1e-4  # of a dropped engine that has to speak after all
_MOST_EFFECT = 4.0  # of a score on a log weight
_SELECT_UP_TO = 2  # engines: two cannot outvote each other


@in_place_kernel
def set_priors(segments: Segments, batch_rows: Rows, decay: float, within: float, across: float) -> None:
    """An n-best list shares its engine's weight by rank and score, and a better score earns the engine more."""
    for segment in segments:
        rows = rows_of(segment, batch_rows)
        mean = scored = 0.0
        plain = True
        for row in rows:
            row.prior = 1.0
            plain &= row.rank == 0 and np.isnan(row.score)
            if row.rank == 0 and not np.isnan(row.score):
                scored += 1
                mean += (row.score - mean) / scored
        for top in rows:
            if plain or top.rank:
                continue
            total = 0.0
            for row in rows:
                if row.bit == top.bit:
                    row.prior = (1.0 + row.rank) ** -decay * _effect(within * (row.score - top.score))
                    total += row.prior
            for row in rows:
                if row.bit == top.bit:
                    row.prior *= _effect(across * (top.score - mean)) / total


@inner_kernel
def _effect(log_effect: float) -> float:
    return 1.0 if np.isnan(log_effect) else np.exp(min(max(log_effect, -_MOST_EFFECT), _MOST_EFFECT))


@in_place_kernel
def share_weight(segments: Segments, batch_rows: Rows, weights: Array) -> None:
    """Absent and broken engines' weight goes to the rest. With few engines left, the automatic mode selects."""
    for segment in segments:
        rows, engines = rows_of(segment, batch_rows), 0
        for order in range(ORDERS):
            total = 0.0
            for index in range(len(rows)):
                row, votes = rows[index], segment.voters >> index & 1
                row.share[order] = votes * row.prior * max(weights[row.engine, order], LEAST_WEIGHT)
                total += row.share[order]
                engines |= votes << row.bit
            for index in range(len(rows)):
                rows[index].share[order] /= total
                if order == 0:
                    rows[index].vote_scale = (segment.voters >> index & 1) * rows[index].prior / total
        if segment.mode == AUTOMATIC:
            segment.mode = SELECT if count_bits(engines) <= _SELECT_UP_TO else WORD_MODE
