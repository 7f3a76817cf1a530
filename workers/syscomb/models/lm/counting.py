"""Counts the n-grams of every order: the highest from the text, each lower one from the order above.

Sentences are padded with order - 1 copies of <s>, so that every n-gram is the suffix of a longer one.
Rows with <s> in their second place exist only for that reason, and are not part of the model.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from syscomb.models.lm.tables import DiskTable, Rows, RunningTotals, Workspace
from syscomb.models.lm.vocabulary import BEGIN, UNKNOWN

COUNT, ADJUSTED = -2, -1  # the columns after an n-gram's words


@dataclass
class CountedNgrams:
    """All n-grams of one order, sorted by their words."""

    order: int
    cutoff: int
    rows: DiskTable  # words, count, adjusted count (what smoothing works with)
    links: DiskTable  # per n-gram of the order above: its row, and the row here of its suffix; sorted by the latter

    def real(self, rows: Rows) -> NDArray[np.bool_]:
        return rows[:, 1] != BEGIN if self.order > 1 else np.ones(len(rows), np.bool_)

    def kept(self, rows: Rows) -> NDArray[np.bool_]:
        """Which rows go into the model. Rare words have already become <unk>, so all unigrams do."""
        return self.real(rows) & ((rows[:, COUNT] > self.cutoff) | (self.order == 1))


def count_highest(
    corpus: DiskTable, mapping: NDArray[np.uint32], order: int, cutoff: int, space: Workspace
) -> CountedNgrams:
    """`corpus` is one column of word numbers, which `mapping` restricts to the model's vocabulary."""
    # Two rows with a count of 0 bring <s> and <unk> down to the unigrams.
    seeds = np.full((2, order + 1), BEGIN, np.uint32)
    seeds[:, -2:] = (BEGIN, 0), (UNKNOWN, 0)
    step = space.sort_rows

    def occurrences(start: int) -> Rows:
        windows = sliding_window_view(mapping[corpus.read(start, step + order - 1)[:, 0]], order)
        windows = windows[windows[:, -1] != BEGIN]
        rows = np.column_stack([windows, np.ones(len(windows), np.uint32)])
        return rows if start else np.concatenate([seeds, rows])

    ngrams = CountedNgrams(order, cutoff, space.table(order + 2), space.table(2))
    blocks = space.sort(map(occurrences, range(0, corpus.size - order + 1, step)), order, len(mapping))
    for rows, _ in _totals(blocks, order):
        rows[:, ADJUSTED] = rows[:, COUNT]
        ngrams.rows.append(rows)
    return ngrams


def count_lower(above: CountedNgrams, words: int, cutoff: int, kneser_ney: bool, space: Workspace) -> CountedNgrams:
    """With `kneser_ney`, an adjusted count is the number of different words that came before the n-gram."""
    order = above.order - 1
    step = space.sort_rows

    def suffixes(start: int) -> Rows:
        rows = above.rows.read(start, step)
        return np.column_stack([rows[:, 1:ADJUSTED], np.arange(start, start + len(rows), dtype=np.uint32)])

    ngrams = CountedNgrams(order, cutoff, space.table(order + 2), space.table(2))
    blocks = space.sort(map(suffixes, range(0, above.rows.size, step)), order, words)
    for rows, links in _totals(blocks, order):
        plain = rows[:, 0] == BEGIN if kneser_ney else slice(None)  # nothing can come before <s>
        rows[plain, ADJUSTED] = rows[plain, COUNT]
        ngrams.rows.append(rows)
        ngrams.links.append(links)
    return ngrams


def _totals(blocks: Iterable[Rows], order: int) -> Iterator[tuple[Rows, Rows]]:
    """Join sorted rows that have the same words.

    Yields the joined rows (words, sum of counts, number of counts above 0), and each input row's last column beside
    the number of the row that it joined.
    """
    totals = RunningTotals(order + 2)
    for block in blocks:
        joined, targets = totals.add(block[:, :order], block[:, order], block[:, order] > 0)
        yield joined, np.column_stack([block[:, -1], targets])
    yield totals.last, np.zeros((0, 2), np.uint32)
