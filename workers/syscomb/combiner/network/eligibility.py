"""Decides which voters' words may be written."""

from syscomb.combiner.network.tables import (
    BROKEN_MARKUP,
    SELECT,
    WORD_MODE,
    Rows,
    Segments,
    SegmentState,
    rows_of,
    total_share,
)
from syscomb.jit import in_place_kernel, inner_kernel
from syscomb.jit.bits import as_int
from syscomb.jit.tables import Table
from syscomb.text.nesting import Shape


@in_place_kernel
def choose_authors(segments: Segments, batch_rows: Rows, shapes: Table[Shape], free: bool) -> None:
    """Narrow the voters to those that suit the request, have the right markup, and pair their brackets.

    A condition that no row meets is passed over.
    """
    for segment in segments:
        rows, segment.authors = rows_of(segment, batch_rows), 0
        if not segment.voters:
            continue
        markup = _right_markup(segment, rows, shapes)
        suited = best_suits = marked = nested = paired = 0
        for index in range(len(rows)):
            row, shape = rows[index], shapes[rows[index].text]
            if segment.voters >> index & 1 and row.suits >= best_suits:
                suited = as_int((suited if row.suits == best_suits else 0) | 1 << index)
                best_suits = row.suits
            marked |= as_int(shape.markup == markup) << index
            nested |= as_int(shape.tags_nest) << index
            paired |= as_int(shape.brackets_pair) << index
        # A segment may open a tag that a later one closes.
        sound = nested & marked & segment.voters
        expects_nesting = shapes[segment.source].tags_nest if segment.source >= 0 else sound != 0
        authors = as_int(suited & marked & (nested if expects_nesting else -1))
        if not authors:
            authors, segment.mode = as_int(suited & nested or suited), SELECT
            segment.degraded |= BROKEN_MARKUP
        # Free mixing could break markup and constraints, so it leaves those segments to the splice points.
        segment.free = free and segment.mode == WORD_MODE and markup == 0 and authors == segment.voters
        segment.free &= not segment.constrained
        if not segment.free and total_share(rows, paired & segment.voters, 0) >= 0.5:
            authors = as_int(authors & paired) or authors
        segment.authors = authors


@inner_kernel
def _right_markup(segment: SegmentState, rows: Rows, shapes: Table[Shape]) -> int:
    """The source's markup if it has any, and otherwise that of most of the voting weight."""
    if segment.source >= 0 and shapes[segment.source].markup:
        return shapes[segment.source].markup
    best, best_share = 0, -1.0
    for row in rows:
        markup = shapes[row.text].markup
        if best_share < 0 or markup != best:
            # In a tie, having markup beats having lost it, and nesting it beats not doing so.
            share = 1e-3 * (markup != 0) + 1e-3 * shapes[row.text].tags_nest + 1e-4 * row.standing
            for other in rows:
                share += other.share[0] * (shapes[other.text].markup == markup)
            if share > best_share:
                best, best_share = markup, share
    return best
