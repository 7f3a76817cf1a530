"""Interpolated discounting with three discounts per order (Chen and Goodman 1998), one order at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from syscomb.lm.counting import ADJUSTED, Ngrams
from syscomb.lm.tables import Rows, Table, Workspace, changes

_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)  # where a text is too small or too regular to estimate them


class OrderSummary(NamedTuple):
    """One order of a trained model."""

    ngrams: int
    discounts: tuple[float, ...]  # for adjusted counts of 1, 2, and 3 or more


def summarise(ngrams: Ngrams, space: Workspace) -> OrderSummary:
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


def read_floats(table: Table, start: int, count: int) -> NDArray[np.float32]:
    return table.read(start, count)[:, 0].view(np.float32)


def _as_column(values: NDArray[np.floating]) -> Rows:
    return values.astype(np.float32).view(np.uint32)[:, None]


def suffix_probabilities(below: Ngrams, probabilities: Table, space: Workspace) -> Table:
    """For each row of the order above `below`, the probability of its suffix."""

    def look_up(links: Rows) -> Rows:
        first, last = links[0, 1], links[-1, 1]
        return np.column_stack([links[:, 0], probabilities.read(first, last - first + 1)[:, 0][links[:, 1] - first]])

    table = space.table(1)
    for rows in space.sort(map(look_up, below.links.blocks(space.sort_rows)), 1, below.links.size):
        table.append(rows[:, 1:])
    return table


def interpolate(ngrams: Ngrams, summary: OrderSummary, lower: Table | None, space: Workspace) -> tuple[Table, Table]:
    """Each row's probability, and each context's back-off weight. Unigrams have no `lower` but the uniform one."""
    discounts = np.array([0.0, *summary.discounts])
    probabilities, backoffs = space.table(1), space.table(1)
    for rows in _whole_contexts(ngrams, space.stream_rows):
        context = np.cumsum(changes(rows[:, : ngrams.order - 1])) - 1
        counts = rows[:, ADJUSTED]
        # What each row gives to the lower order: its discount, or all that it has if it is cut off.
        given = np.where(ngrams.kept(rows), discounts[np.minimum(counts, 3)], counts)
        totals = np.bincount(context, counts)
        weights = np.bincount(context, given) / totals
        # <s> is among the unigrams, but is never predicted.
        suffixes = read_floats(lower, probabilities.size, len(rows)) if lower else 1 / (summary.ngrams - 1)
        probabilities.append(_as_column((counts - given) / totals[context] + weights[context] * suffixes))
        backoffs.append(_as_column(weights))
    return probabilities, backoffs


def _whole_contexts(ngrams: Ngrams, size: int) -> Iterator[Rows]:
    """Blocks that end where a context does. One context has at most a row per word."""
    start, wanted = 0, size
    while start < ngrams.rows.size:
        rows = ngrams.rows.read(start, wanted)
        if start + len(rows) < ngrams.rows.size:
            rows = rows[: np.flatnonzero(changes(rows[:, : ngrams.order - 1]))[-1]]
        if len(rows):
            yield rows
        start += len(rows)
        wanted = size if len(rows) else wanted * 2
