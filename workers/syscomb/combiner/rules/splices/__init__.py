"""Where the text may pass from one hypothesis to another without losing or repeating anything.

Every token that two hypotheses share is a splice point, unless a rule, given a `HypothesisPair`, calls `bar`.
"""

from collections.abc import Callable

import numpy as np

from syscomb.combiner.network.tables import SELECT
from syscomb.combiner.rules.splices.address import bar_other_address
from syscomb.combiner.rules.splices.clauses import bar_unproven_pairs
from syscomb.combiner.rules.splices.gaps import FIRST, SECOND, Gap, HypothesisPair, LooseWord, PairScratch, compare_hyps
from syscomb.combiner.rules.splices.lone_tokens import bar_lone_tokens
from syscomb.combiner.rules.splices.moved import bar_moved_meaning, bar_moved_words
from syscomb.combiner.rules.splices.nesting import bar_other_nesting, bar_other_quotes
from syscomb.combiner.rules.splices.sentences import bar_inside_sentences
from syscomb.combiner.view import BatchView, view_of
from syscomb.jit import Array, in_place_kernel, inlined
from syscomb.jit.bits import lowest_bit, without_lowest
from syscomb.jit.compose import in_turn
from syscomb.jit.tables import empty_table

SpliceRule = Callable[[HypothesisPair], None]

SPLICE_RULES: dict[str, SpliceRule] = {
    "moved_words": bar_moved_words,
    "moved_meaning": bar_moved_meaning,
    "clauses": bar_unproven_pairs,
    "nesting": bar_other_nesting,
    "lone_token": bar_lone_tokens,
    "address": bar_other_address,
    "quote_style": bar_other_quotes,
    "sentence_mode": bar_inside_sentences,
}


def _switched(place: int, rule: SpliceRule) -> Callable[[HypothesisPair, int], int]:
    @inlined
    def step(pair: HypothesisPair, in_force: int) -> int:
        if in_force >> place & 1:
            rule(pair)
        return in_force

    return step


_apply_rules = in_turn(_switched(place, rule) for place, rule in enumerate(SPLICE_RULES.values()))


def find_splices(batch: BatchView, in_force: int) -> Array:
    """Per token, the hypotheses in which the text may go on after it."""
    size = len(batch.tokens)
    splices = np.zeros(size, np.int64)
    sharers = batch.network.arcs["hyps"][batch.network.arc_of] if len(batch.network.arcs) else splices
    _find(batch, in_force, PairScratch(empty_table(Gap, size + 1), empty_table(LooseWord, size + 1), sharers), splices)
    return splices


@in_place_kernel
def _find(batch: BatchView, in_force: int, scratch: PairScratch, splices: Array) -> None:
    for number in range(len(batch.segments)):
        view = view_of(batch, number)
        firsts = 0 if view.segment.mode == SELECT or view.segment.free else view.segment.eligible
        while firsts:
            first = lowest_bit(firsts)
            seconds = firsts = without_lowest(firsts)
            while seconds:
                second, seconds = lowest_bit(seconds), without_lowest(seconds)
                pair = compare_hyps(view, first, second, scratch)
                _apply_rules(pair, in_force)
                for gap in pair.gaps:
                    splices[gap.token[0]] |= (gap.barred & FIRST == 0) << second
                    splices[gap.token[1]] |= (gap.barred & SECOND == 0) << first
