"""Tables of 32-bit numbers that spill to disk, and a sort that works within a memory budget.

The estimator uses numpy alone: numba's compiler would take 130 MB of the budget before any work was done.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import pairwise
from pathlib import Path
from tempfile import SpooledTemporaryFile, gettempdir

import numpy as np
from numpy.typing import NDArray

from syscomb.core.errors import SyscombError

Rows = NDArray[np.uint32]  # [rows, columns]

_FAN_IN = 64  # runs merged at once
_SORT_BYTES_PER_ROW = 200  # a row of up to 8 columns, its copies in a merge, and its keys
_MAX_STREAM_ROWS = 1 << 16  # larger blocks only miss the cache


class DiskTable:
    """Rows that are appended, then read by position. Spilled, they go to a file with no name: a kill leaves nothing."""

    def __init__(self, columns: int, space: "Workspace") -> None:
        self._file = SpooledTemporaryFile(dir=str(space.folder))  # noqa: SIM115
        self._space = space
        self._spilled = False
        self.resident_bytes = 0
        self.columns = columns
        self.size = 0

    def append(self, rows: Rows) -> None:
        try:
            if not self._spilled and self._space.has_room(rows.nbytes):
                self.resident_bytes += rows.nbytes
            else:
                self._file.rollover()
                self._spilled, self.resident_bytes = True, 0
            self._file.seek(self.size * self.columns * 4)
            self._file.write(rows.ravel().data)
            self._file.flush()
        except OSError as error:
            raise SyscombError(
                f"{self._space.folder}: cannot hold the temporary files ({error.strerror}); set another --temp-dir"
            ) from None
        self.size += len(rows)

    def read(self, start: int, count: int) -> Rows:
        """Up to `count` rows, not to be written to."""
        self._file.seek(int(start) * self.columns * 4)
        data = self._file.read(int(min(count, self.size - start)) * self.columns * 4)
        return np.frombuffer(data, np.uint32).reshape(-1, self.columns)

    def blocks(self, count: int) -> Iterator[Rows]:
        return (self.read(start, count) for start in range(0, self.size, count))

    def close(self) -> None:
        self._file.close()
        self.resident_bytes = 0


class Workspace(ExitStack):
    """Divides `memory` bytes: three fifths to sort in, a fifth for streamed blocks, a fifth for tables."""

    def __init__(self, memory: int, folder: Path | None) -> None:
        super().__init__()
        self.memory = memory
        self.folder = folder or Path(gettempdir())
        self._tables: list[DiskTable] = []

    @property
    def sort_rows(self) -> int:
        return self.memory * 3 // 5 // _SORT_BYTES_PER_ROW

    @property
    def stream_rows(self) -> int:
        return min(self.sort_rows // 4, _MAX_STREAM_ROWS)

    def table(self, columns: int) -> DiskTable:
        self._tables.append(self.enter_context(closing(DiskTable(columns, self))))
        return self._tables[-1]

    def has_room(self, size: int) -> bool:
        return size + sum(table.resident_bytes for table in self._tables) <= self.memory // 5

    def sort(self, blocks: Iterable[Rows], key_columns: int, largest: int) -> Iterator[Rows]:
        """Sort blocks of at most `sort_rows` rows by their first columns, which hold values up to `largest`."""
        bits = largest.bit_length()
        runs: DiskTable | None = None
        edges = [0]
        for block in blocks:
            runs = runs or self.table(block.shape[1])
            runs.append(_sorted(block, key_columns, bits))
            edges.append(runs.size)
            del block  # or it would live on beside the next one
        if runs is None:
            return
        while len(edges) - 1 > _FAN_IN:
            longer, longer_edges = self.table(runs.columns), [0]
            for first in range(0, len(edges) - 1, _FAN_IN):
                for block in self._merge(runs, edges[first : first + _FAN_IN + 1], key_columns, bits):
                    longer.append(block)
                longer_edges.append(longer.size)
            runs.close()
            runs, edges = longer, longer_edges
        yield from self._merge(runs, edges, key_columns, bits) if len(edges) > 2 else runs.blocks(self.stream_rows)
        runs.close()

    def _merge(self, runs: DiskTable, edges: list[int], key_columns: int, bits: int) -> Iterator[Rows]:
        def key(row: Rows) -> list[int]:
            return row[:key_columns].tolist()

        spans = list(pairwise(edges))
        while spans:
            share = max(1, self.stream_rows * 4 // len(spans))
            heads = [runs.read(start, min(share, end - start)) for start, end in spans]
            # No unread row is smaller than this, so everything up to it can go out.
            bound = min(key(head[-1]) for head in heads)
            heads = [head[: bisect_right(head, bound, key=key)] for head in heads]
            spans = [(start + len(head), end) for (start, end), head in zip(spans, heads, strict=True)]
            spans = [(start, end) for start, end in spans if start < end]
            merged = _sorted(np.concatenate(heads), key_columns, bits)
            yield from np.split(merged, range(self.stream_rows, len(merged), self.stream_rows))


def _sorted(rows: Rows, key_columns: int, bits: int) -> Rows:
    """A radix sort from the last column. Each pass sorts 64-bit words that hold some columns and a row number.

    numpy sorts plain integers several times faster than it does `lexsort`.
    """
    index_bits = len(rows).bit_length()
    columns_per_pass = (64 - index_bits) // bits
    order = None
    for stop in range(key_columns, 0, -columns_per_pass):
        keys = np.zeros(len(rows), np.uint64)
        for column in range(max(0, stop - columns_per_pass), stop):
            keys <<= bits
            keys |= rows[:, column]
        if order is not None:
            keys = keys[order]
        keys <<= index_bits
        keys |= np.arange(len(rows), dtype=np.uint64)
        keys.sort()
        keys &= (1 << index_bits) - 1
        order = keys.view(np.int64) if order is None else order[keys.view(np.int64)]
    assert order is not None
    return rows.take(order, axis=0)


class RunningTotals:
    """Sums values over runs of equal keys, in sorted rows that arrive in blocks."""

    def __init__(self, columns: int) -> None:
        self.last = np.zeros((0, columns), np.uint32)  # keys and sums of the run that the next block may continue
        self._finished = 0

    def add(self, keys: Rows, *values: NDArray[np.uint32] | NDArray[np.bool_]) -> tuple[Rows, NDArray[np.uint32]]:
        """The keys and sums of the runs that have ended, and for each given row the number of its run."""
        rows = np.concatenate([self.last, np.column_stack([keys, *values])])
        is_start = np.zeros(len(rows), np.bool_)
        is_start[0] = True
        for column in rows.T[: keys.shape[1]]:
            is_start[1:] |= column[1:] != column[:-1]
        starts = np.flatnonzero(is_start)
        totals = rows.take(starts, axis=0)
        for index in range(keys.shape[1], rows.shape[1]):
            totals[:, index] = np.add.reduceat(rows[:, index], starts)
        runs = np.cumsum(is_start, dtype=np.uint32)[len(self.last) :] - 1 + self._finished
        self.last = totals[-1:]
        self._finished += len(starts) - 1
        return totals[:-1], runs
