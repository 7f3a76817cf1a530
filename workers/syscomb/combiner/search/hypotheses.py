"""Adds the authors' whole rows to a segment's candidates."""

import numpy as np

from syscomb.combiner.features.scoring import Scoring, score_row
from syscomb.combiner.network.ngrams import word_of
from syscomb.combiner.network.tables import SELECT, UNCOUNTED, Row
from syscomb.combiner.search.found import is_new, replace_all, start_path
from syscomb.combiner.search.path_constraints import REFUSED, SearchWork, vote_on
from syscomb.combiner.view import SegmentView
from syscomb.jit import inner_kernel
from syscomb.jit.bits import as_int, count_bits, lowest_bit
from syscomb.text.scanner import CONTENT

_TIE = 1e-7  # of score, for a unit of standing or of kinship
_MOST_LONE_WORDS = 8  # that a tie is judged by


@inner_kernel
def add_rows(
    number: int, view: SegmentView, scoring: Scoring, every_row: bool, work: SearchWork, count: int
) -> tuple[int, int]:
    """Of the rows that fall least short in the vote, add the best, or with `every_row` all.

    Return the number of paths, and that shortfall.
    """
    segment, rows, found = view.segment, view.rows, work.found
    scores, ranks = work.row_scores[0], work.row_scores[1]
    for index in range(len(rows)):
        if not segment.authors >> index & 1:
            scores[index] = -1e9 * (index + 1)
        elif segment.mode == SELECT and not np.isnan(rows[index].merit):
            scores[index] = rows[index].merit
        else:
            scores[index] = score_row(view, rows[index], scoring)
    for index in range(len(rows)):
        ties = 0
        for other in range(len(rows)):
            ties += abs(scores[other] - scores[index]) < _TIE
        ranks[index] = scores[index] + _TIE * (rows[index].standing + (_kinship(view, rows[index]) if ties > 1 else 0))

    first, least, waiting = count, REFUSED, segment.authors
    while waiting and (least or every_row):
        best = lowest_bit(waiting)
        for index in range(len(rows)):
            best = index if waiting >> index & 1 and ranks[index] > ranks[best] else best
        row, waiting = rows[best], waiting & ~as_int(1 << best)
        path = start_path(found, count, number, row.end - row.first)
        path.score = min(scores[best], found.paths[first].score) if count > first else scores[best]
        for token in range(row.first, row.end):
            found.steps[path.first + token - row.first] = token
        if row.shortfall == UNCOUNTED:
            row.shortfall = vote_on(view, found.steps[path.first : path.end], work.judges.booth)
        new = is_new(found, first, count, view.tokens) or segment.constrained
        if row.shortfall < least:
            replace_all(found, first, count)
            count, least = first + 1, row.shortfall
        else:
            count += every_row and new and row.shortfall == least
    return count, least


@inner_kernel
def _kinship(view: SegmentView, row: Row) -> int:
    """A word that no other row has speaks for a row if another has its stem, and against it if the source has it."""
    segment, rows, tokens, ngrams, _ = view
    kinship = judged = 0
    for token in range(row.first, row.end):
        if count_bits(ngrams.entries[word_of(ngrams, token)].rows) > 1 or not tokens[token].flags & CONTENT:
            continue
        akin = copied = False
        for other in rows:
            for index in range(other.first, other.end if other.first != row.first else 0):
                akin |= tokens[index].stem == tokens[token].stem
        for index in range(segment.first_source_token, segment.end_source_token):
            copied |= tokens[index].stem == tokens[token].stem
        kinship, judged = kinship + (1 if akin else -1 if copied else 0), judged + 1
        if judged == _MOST_LONE_WORDS:
            break
    return kinship
