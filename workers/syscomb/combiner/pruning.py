"""Narrows the authors to the least blemished, and to a preset's few, but never at the cost of the vote on meaning."""

import numpy as np

from syscomb.combiner.network.ngrams import Ngrams
from syscomb.combiner.network.tables import MAX_ROWS, SELECT, Rows, Segments, best_row, rows_of
from syscomb.combiner.rules.vote import shortfall
from syscomb.combiner.rules.vote.ballot import Ballot, VoteScratch
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import as_int, count_bits
from syscomb.text.scanner import Tokens


def elect_authors(
    segments: Segments, rows: Rows, tokens: Tokens, ngrams: Ngrams, booth: VoteScratch, most: int
) -> None:
    """The row that falls least short leads. Those with its blemishes and the highest standing follow it."""
    if rows["blemishes"].any() or (segments["end_row"] - segments["first_row"]).max() > most:
        _elect((segments, rows), tokens, ngrams, booth, np.arange(len(tokens), dtype=np.int32), most)


@in_place_kernel
def _elect(
    batch: tuple[Segments, Rows], tokens: Tokens, ngrams: Ngrams, booth: VoteScratch, numbers: Array, most: int
) -> None:
    for segment in batch[0]:
        rows, waiting, leader, least = rows_of(segment, batch[1]), segment.authors, 0, 1 << 62
        seats = min(count_bits(waiting), MAX_ROWS if segment.mode == SELECT else most)
        if segment.free or (seats == count_bits(waiting) and _least_blemished(rows, waiting) == waiting):
            continue
        while waiting and least:
            index = best_row(rows, _least_blemished(rows, waiting))
            row, waiting = rows[index], waiting & ~as_int(1 << index)
            row.shortfall = shortfall(Ballot(segment, rows, tokens, ngrams, numbers[row.first : row.end], booth))
            if row.shortfall < least:
                leader, least = index, row.shortfall
        waiting, chosen = 0, as_int(1 << leader)
        for index in range(len(rows)):
            waiting |= as_int(rows[index].blemishes == rows[leader].blemishes) << index
        waiting = as_int(waiting & segment.authors)
        while waiting & ~chosen and count_bits(chosen) < seats:
            chosen |= as_int(1 << best_row(rows, waiting & ~chosen))
        segment.authors = chosen


@inner_kernel
def _least_blemished(rows: Rows, members: int) -> int:
    best, fewest = 0, 1 << 30
    for index in range(len(rows)):
        if members >> index & 1 and rows[index].blemishes <= fewest:
            best, fewest = (best if rows[index].blemishes == fewest else 0) | 1 << index, rows[index].blemishes
    return as_int(best)
