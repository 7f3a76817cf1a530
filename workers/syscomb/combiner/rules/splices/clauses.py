"""Keeps together the wordings that may depend on each other, as a verb and its particle do.

Within a clause, one hypothesis's wording may be followed by another's only if some hypothesis has both.
Wordings that differ in their function words may frame the whole sentence, as "requires that ..., ... should" does, so
for them commas do not count.
"""

from syscomb.combiner.network.confusion import Network
from syscomb.combiner.network.tables import ALL_HYPS
from syscomb.combiner.rules.splices.gaps import REACH, Gap, HypothesisPair, bar
from syscomb.jit import inner_kernel
from syscomb.jit.tables import Table
from syscomb.text.scanner import CONTENT, MARKUP, QUOTE, STOP, WORD


@inner_kernel
def bar_unproven_pairs(pair: HypothesisPair) -> None:
    gaps, one, other = pair.gaps, pair.hyps[0].first, pair.hyps[1].first
    clause = sentence = 0
    # Per hypothesis, those that share all its wordings in the clause so far, and all that frame the sentence.
    in_clause = in_frame = ALL_HYPS, ALL_HYPS
    for index in range(len(gaps)):
        gap, flags = gaps[index], 0
        gap.backers[0] = gap.backers[1] = ALL_HYPS
        gap.frames = False
        for side in range(2):
            for token in range(other if side else one, gap.token[side]):
                flags |= pair.tokens[token].flags
                gap.frames |= pair.tokens[token].flags & (WORD | CONTENT) == WORD
        if flags & WORD:
            is_swap = gap.token[0] - one == 1 == gap.token[1] - other
            gap.backers[0] = _backers(pair.network, one, gap.token[0], is_swap)
            gap.backers[1] = _backers(pair.network, other, gap.token[1], is_swap)
            for side in range(2):
                if not in_clause[side] & gap.backers[1 - side] & (in_frame[side] if gap.frames else ALL_HYPS):
                    _bar_from_clash(gaps, sentence if gap.frames else clause, clause, index, side)
            in_clause = in_clause[0] & gap.backers[0], in_clause[1] & gap.backers[1]
            if gap.frames:
                in_frame = in_frame[0] & gap.backers[0], in_frame[1] & gap.backers[1]
        if not gap.flags & (WORD | QUOTE | MARKUP):
            clause, in_clause = index + 1, (ALL_HYPS, ALL_HYPS)
        if gap.flags & STOP:
            sentence, in_frame = index + 1, (ALL_HYPS, ALL_HYPS)
        one, other = gap.token[0] + 1, gap.token[1] + 1


@inner_kernel
def _bar_from_clash(gaps: Table[Gap], first: int, clause: int, index: int, side: int) -> None:
    """A hypothesis may not be left between gap `index` and its first wording that none has with the other's there."""
    for earlier in range(max(first, index - REACH), index):
        gap = gaps[earlier]
        if (earlier >= clause or gap.frames) and not gap.backers[side] & gaps[index].backers[1 - side]:
            bar(gaps, earlier, index, 1 << side)
            return


@inner_kernel
def _backers(network: Network, first: int, shared: int, is_swap: bool) -> int:
    """The hypotheses with just these tokens between the same neighbours. One word for another needs no neighbours."""
    if is_swap:
        return network.arcs[network.arc_of[first]].hyps
    hyps = ALL_HYPS
    for token in range(first, shared + 1):
        hyps &= network.link[token]
    return hyps
