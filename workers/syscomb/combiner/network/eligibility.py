"""Decides which voters' words may be written."""

from syscomb.combiner.network.tables import (
    BROKEN_MARKUP,
    SELECT,
    WORD_MODE,
    Hypotheses,
    Segments,
    SegmentState,
    hyps_of,
    total_share,
)
from syscomb.jit import in_place_kernel, inner_kernel
from syscomb.jit.bits import as_int
from syscomb.jit.tables import Table
from syscomb.text.nesting import Shape


@in_place_kernel
def choose_eligible(segments: Segments, batch_hyps: Hypotheses, shapes: Table[Shape], free: bool) -> None:
    """Narrow the voters to those that suit the request, have the right markup, and pair their brackets.

    A condition that no hypothesis meets is passed over.
    """
    for segment in segments:
        hyps, segment.eligible = hyps_of(segment, batch_hyps), 0
        if not segment.voters:
            continue
        markup = _right_markup(segment, hyps, shapes)
        suited = best_suits = marked = nested = paired = 0
        for index in range(len(hyps)):
            hyp, shape = hyps[index], shapes[hyps[index].text]
            if segment.voters >> index & 1 and hyp.suits >= best_suits:
                suited = as_int((suited if hyp.suits == best_suits else 0) | 1 << index)
                best_suits = hyp.suits
            marked |= as_int(shape.markup == markup) << index
            nested |= as_int(shape.tags_nest) << index
            paired |= as_int(shape.brackets_pair) << index
        # A segment may open a tag that a later one closes.
        sound = nested & marked & segment.voters
        expects_nesting = shapes[segment.source].tags_nest if segment.source >= 0 else sound != 0
        eligible = as_int(suited & marked & (nested if expects_nesting else -1))
        if not eligible:
            eligible, segment.mode = as_int(suited & nested or suited), SELECT
            segment.degraded |= BROKEN_MARKUP
        # Free mixing could break markup and constraints, so it leaves those segments to the splice points.
        segment.free = free and segment.mode == WORD_MODE and markup == 0 and eligible == segment.voters
        segment.free &= not segment.constrained
        if not segment.free and total_share(hyps, paired & segment.voters, 0) >= 0.5:
            eligible = as_int(eligible & paired) or eligible
        segment.eligible = eligible


@inner_kernel
def _right_markup(segment: SegmentState, hyps: Hypotheses, shapes: Table[Shape]) -> int:
    """The source's markup if it has any, and otherwise that of most of the voting weight."""
    if segment.source >= 0 and shapes[segment.source].markup:
        return shapes[segment.source].markup
    best, best_share = 0, -1.0
    for hyp in hyps:
        markup = shapes[hyp.text].markup
        if best_share < 0 or markup != best:
            # In a tie, having markup beats having lost it, and nesting it beats not doing so.
            share = 1e-3 * (markup != 0) + 1e-3 * shapes[hyp.text].tags_nest + 1e-4 * hyp.utility
            for other in hyps:
                share += other.share[0] * (shapes[other.text].markup == markup)
            if share > best_share:
                best, best_share = markup, share
    return best
