"""Checks a mixed path against the hypotheses, for what a chain of safe splices can still get wrong.

A rule gets a `Draft`, and returns whether it refuses it. If so, it also says what the next search should seek or avoid.
"""

from collections.abc import Callable

from syscomb.combiner.network.ngrams import word_of
from syscomb.combiner.rules.guard.address import mixes_address
from syscomb.combiner.rules.guard.agreement import breaks_agreement
from syscomb.combiner.rules.guard.draft import Draft
from syscomb.combiner.rules.guard.length import is_short, is_thin
from syscomb.combiner.rules.guard.omission import omits_trusted_content
from syscomb.combiner.rules.guard.phrases import doubles_phrase
from syscomb.combiner.rules.guard.word_counts import miscounts_words
from syscomb.combiner.rules.vote.voted import VoteScratch
from syscomb.combiner.view import SegmentView
from syscomb.jit import Array, inlined, inner_kernel
from syscomb.jit.compose import in_turn
from syscomb.text.scanner import CONTENT

GuardRule = Callable[[Draft], bool]

GUARD_RULES: dict[str, GuardRule] = {
    "word_counts": miscounts_words,
    "short": is_short,
    "thin": is_thin,
    "doubled_phrase": doubles_phrase,
    "agreement": breaks_agreement,
    "mixed_address": mixes_address,
    "omission": omits_trusted_content,
}


def _switched(place: int, rule: GuardRule) -> Callable[[Draft, int], int]:
    @inlined
    def step(draft: Draft, suspects: int) -> int:
        return suspects & ~(1 << place) if suspects >> place & 1 and not rule(draft) else suspects

    return step


_apply_rules = in_turn(_switched(place, rule) for place, rule in enumerate(GUARD_RULES.values()))


@inner_kernel
def refusals(view: SegmentView, steps: Array, scratch: VoteScratch, by_arc: Array, in_force: int) -> int:
    """A bit for each rule that refuses the path. The vote must have read it, which counts its words."""
    content = flags = 0
    for token in steps:
        content += view.tokens[token].flags & CONTENT != 0
        flags |= view.tokens[token].flags
    return _apply_rules(Draft(view, steps, scratch, by_arc, content, flags), in_force)


@inner_kernel
def steer(view: SegmentView, scratch: VoteScratch, by_arc: Array, push: float, adjustments: Array) -> None:
    """Turn what the rules asked for into adjustments to the arcs' scores."""
    for arc in range(view.segment.first_arc, view.segment.end_arc):
        word = word_of(view.ngrams, view.network.members[view.network.arcs[arc].first_member])
        adjustments[arc] += push * (scratch.by_word[word] + by_arc[arc])
