"""Rows of different lengths in one flat array: sentences, rules, links."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from syscomb.jit import Array


class Ragged(NamedTuple):
    values: Array
    starts: Array  # int64 [rows + 1]

    @staticmethod
    def of(rows: Iterable[Sequence[int]]) -> "Ragged":
        rows = list(rows)
        return Ragged(np.fromiter(chain.from_iterable(rows), np.int32), starts_of([len(row) for row in rows]))

    @staticmethod
    def stack(parts: Sequence["Ragged"]) -> "Ragged":
        lengths = np.concatenate([part.lengths for part in parts])
        return Ragged(np.concatenate([part.values for part in parts]), starts_of(lengths))

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    @property
    def owners(self) -> Array:
        """The row of each value."""
        return np.repeat(np.arange(self.size), self.lengths)

    @property
    def positions(self) -> Array:
        """Each value's place in its row."""
        return np.arange(len(self.values)) - np.repeat(self.starts[:-1], self.lengths)

    def row(self, index: int) -> Array:
        return self.values[self.starts[index] : self.starts[index + 1]]

    def take(self, rows: Array) -> "Ragged":
        indices = ranges(self.starts[rows], self.starts[rows + 1])
        return Ragged(self.values[indices.values], indices.starts)

    def mirrored(self) -> "Ragged":
        """Every row from right to left."""
        return Ragged(self.values[self.starts[1:][self.owners] - 1 - self.positions], self.starts)

    def sums(self, amounts: Array) -> Array:
        """Add up, row by row, an amount for each value."""
        return np.bincount(self.owners, amounts, self.size)


def starts_of(lengths: Sequence[int] | Array) -> Array:
    starts = np.zeros(len(lengths) + 1, np.int64)
    starts[1:] = np.cumsum(lengths)
    return starts


def ranges(firsts: Array, ends: Array) -> Ragged:
    """Row i counts from firsts[i] up to ends[i]."""
    starts = starts_of(ends - firsts)
    return Ragged(np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], ends - firsts), starts)


def find_sorted(keys: Array, wanted: Array) -> Array:
    """The index of each wanted key among the sorted keys, or -1."""
    if not len(keys):
        return np.full(wanted.shape, -1)
    found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[found] == wanted, found, -1)


def values_at(values: Array, indices: Array, default: float) -> Array:
    """The values at what `find_sorted` found, and a default where it found nothing."""
    return np.where(indices >= 0, values[indices], default) if len(values) else np.full(indices.shape, default)
