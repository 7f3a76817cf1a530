"""A path as the guard's rules see it, and their way to steer the next search."""

from typing import NamedTuple

from syscomb.combiner.rules.vote.voted import VoteScratch
from syscomb.combiner.view import SegmentView
from syscomb.jit import Array, inner_kernel

GENTLY = 0.25  # a push on many words at once is weaker


class Draft(NamedTuple):
    among: SegmentView  # numba would take a field named "view" for the method of arrays
    steps: Array  # its tokens, END included
    scratch: VoteScratch  # with its words counted
    by_arc: Array  # [arcs] what the rules ask the next search to seek or avoid, beside the vote's words
    content: int  # its content words
    flags: int  # of all its tokens together


@inner_kernel
def steer_class(draft: Draft, flags: int, direction: float) -> None:
    """Seek or avoid every word that has all of these flags."""
    segment, _, tokens, _, network = draft.among
    for arc in range(segment.first_arc, segment.end_arc):
        if tokens[network.members[network.arcs[arc].first_member]].flags & flags == flags:
            draft.by_arc[arc] += direction
