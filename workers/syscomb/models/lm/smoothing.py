"""Interpolated discounting with three discounts per order (Chen and Goodman 1998), one order at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from syscomb.models.lm.counting import ADJUSTED, CountedNgrams
from syscomb.models.lm.tables import DiskTable, Rows, RunningTotals, Workspace

_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)  # where a text is too small or too regular to estimate them


class OrderSummary(NamedTuple):
    """One order of a trained model."""

    ngrams: int
    discounts: tuple[float, ...]  # for adjusted counts of 1, 2, and 3 or more


def summarise(ngrams: CountedNgrams, space: Workspace) -> OrderSummary:
    """Discounts come from all n-grams, those under the cutoff included."""
    kept = 0
    histogram = np.zeros(6, np.int64)
    for rows in ngrams.rows.blocks(space.stream_rows):
        kept += int(ngrams.kept(rows).sum())
        histogram += np.bincount(np.minimum(rows[:, ADJUSTED][ngrams.real(rows)], 5), minlength=6)
    seen = histogram.tolist()  # seen[c] n-grams have the adjusted count c
    if all(seen[1:4]):
        scale = seen[1] / (seen[1] + 2 * seen[2])
        discounts = tuple(count - (count + 1) * scale * seen[count + 1] / seen[count] for count in (1, 2, 3))
        if min(discounts) > 0:
            return OrderSummary(kept, discounts)
    return OrderSummary(kept, _FALLBACK_DISCOUNTS)


def read_floats(table: DiskTable, start: int, count: int) -> NDArray[np.float32]:
    return table.read(start, count)[:, 0].view(np.float32)


def _as_column(values: NDArray[np.floating]) -> Rows:
    return values.astype(np.float32).view(np.uint32)[:, None]


def suffix_probabilities(below: CountedNgrams, probabilities: DiskTable, space: Workspace) -> DiskTable:
    """For each row of the order above `below`, the probability of its suffix."""

    def look_up(links: Rows) -> Rows:
        return np.column_stack([links[:, 0], _gather(probabilities, links[:, 1])])

    table = space.table(1)
    for rows in space.sort(map(look_up, below.links.blocks(space.sort_rows)), 1, below.links.size):
        table.append(rows[:, 1:])
    return table


def interpolate(
    ngrams: CountedNgrams, summary: OrderSummary, lower: DiskTable | None, space: Workspace
) -> tuple[DiskTable, DiskTable]:
    """Each row's probability, and each context's back-off weight. Unigrams have no `lower` but the uniform one."""
    discounts = np.array([0.0, *summary.discounts])
    contexts, totals, backoffs = _weigh_contexts(ngrams, summary, space)
    probabilities = space.table(1)
    for rows in ngrams.rows.blocks(space.stream_rows):
        done, counts = probabilities.size, rows[:, ADJUSTED]
        context = contexts.read(done, len(rows))[:, 0]
        discounted = (counts - discounts[np.minimum(counts, 3)]) / _gather(totals, context)
        # <s> is among the unigrams, but is never predicted.
        suffixes = read_floats(lower, done, len(rows)) if lower else 1 / (summary.ngrams - 1)
        probabilities.append(_as_column(discounted + _gather(backoffs, context).view(np.float32) * suffixes))
    contexts.close()
    totals.close()
    return probabilities, backoffs


def _weigh_contexts(
    ngrams: CountedNgrams, summary: OrderSummary, space: Workspace
) -> tuple[DiskTable, DiskTable, DiskTable]:
    """The number of each row's context, and each context's total count and back-off weight.

    Only whole numbers are summed, so that the size of the blocks cannot change any rounding.
    """
    contexts, totals, backoffs = space.table(1), space.table(1), space.table(1)
    running = RunningTotals(ngrams.order - 1 + 5)

    def store(finished: Rows) -> None:
        total, cut_off, *discounted = finished.T[-5:]
        given = cut_off + sum(rows * discount for rows, discount in zip(discounted, summary.discounts, strict=True))
        totals.append(total[:, None])
        backoffs.append(_as_column(given / total))

    for rows in ngrams.rows.blocks(space.stream_rows):
        counts = rows[:, ADJUSTED]
        kept = counts * ngrams.kept(rows)
        finished, context = running.add(
            rows[:, : ngrams.order - 1], counts, counts - kept, kept == 1, kept == 2, kept > 2
        )
        store(finished)
        contexts.append(context[:, None])
    store(running.last)
    return contexts, totals, backoffs


def _gather(table: DiskTable, rows: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """The values of a one-column table at rising row numbers that skip none."""
    return table.read(rows[0], rows[-1] - rows[0] + 1)[:, 0][rows - rows[0]]
