"""Puts a path before the vote and the guard."""

from typing import NamedTuple

from syscomb.combiner.rules.guard import refusals
from syscomb.combiner.rules.vote import shortfall
from syscomb.combiner.rules.vote.voted import VotedText, VoteScratch
from syscomb.combiner.search.found import Found
from syscomb.combiner.view import SegmentView
from syscomb.jit import Array, inner_kernel

REFUSED = 1 << 62  # more than any shortfall


class PathConstraints(NamedTuple):
    """What decides which paths are allowed."""

    splices: Array  # [tokens] the hypotheses in which the text may go on after it
    guard_rules: int  # those in force
    scratch: VoteScratch


class SearchWork(NamedTuple):
    constraints: PathConstraints
    by_arc: Array  # [arcs] what the guard asks the next search to seek or avoid
    route: Array  # [tokens] scratch
    hyp_scores: Array  # [2, hypotheses] scratch
    found: Found
    fluency: Array  # [edges of all lattices] or empty


@inner_kernel
def vote_on(view: SegmentView, steps: Array, scratch: VoteScratch) -> int:
    segment, hyps, tokens, ngrams, _ = view
    return 0 if segment.free else shortfall(VotedText(segment, hyps, tokens, ngrams, steps, scratch))


@inner_kernel
def check_path(view: SegmentView, steps: Array, is_mixed: bool, work: SearchWork) -> int:
    """The path's shortfall in the vote, or REFUSED."""
    _, guard_rules, scratch = work.constraints
    work.by_arc[view.segment.first_arc : view.segment.end_arc] = 0.0
    short = vote_on(view, steps, scratch)
    return REFUSED if is_mixed and refusals(view, steps, scratch, work.by_arc, guard_rules) else short
