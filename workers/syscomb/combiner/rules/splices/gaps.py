"""Cuts two hypotheses into gaps by the tokens that they share, which is how the splice rules see them."""

from typing import Annotated, NamedTuple

from syscomb.combiner.network.confusion import Network
from syscomb.combiner.network.tables import HypothesisState, SegmentState
from syscomb.combiner.view import SegmentView
from syscomb.jit import Array, inlined, inner_kernel
from syscomb.jit.bits import unsigned
from syscomb.jit.tables import Bool, Flags, Int32, Record, Table
from syscomb.text.scanner import CONTENT, Tokens

REACH = 40  # shared tokens across which a rule looks; bounds the cost of a long text
FIRST, SECOND, BOTH = 1, 2, 3  # the hypotheses of a pair, as bits
UNPAIRED = -1


class Gap(Record):
    """What each hypothesis says before a shared token. Fields of two are by hypothesis."""

    backers: Annotated[Array, "i8", 2]  # scratch of the rule on clauses
    token: Annotated[Array, "i4", 2]  # the shared token
    loose: Annotated[Array, "i4", 2]  # content words in the gap that the other hypothesis has nowhere near
    flags: Flags  # of the shared token, in the first hypothesis
    frames: Bool  # whether it has a function word; also scratch of that rule
    barred: Flags  # the hypotheses that the text may not leave after the shared token


class LooseWord(Record):
    """A content word that is not a shared token."""

    stem: Int32
    gap: Int32
    twin_gap: Int32  # where the other hypothesis has a loose word with this stem, or UNPAIRED


class PairScratch(NamedTuple):
    gaps: Table[Gap]
    loose: Table[LooseWord]
    sharers: Array  # [tokens] the hypotheses on its arc


class HypothesisPair(NamedTuple):
    segment: SegmentState
    hyps: tuple[HypothesisState, HypothesisState]
    gaps: Table[Gap]  # the last one's shared token is END
    loose: Table[LooseWord]  # of the first hypothesis
    tokens: Tokens
    network: Network


@inner_kernel
def bar(gaps: Table[Gap], first: int, end: int, hyps: int) -> None:
    """Keep the text from leaving these hypotheses at the shared tokens of the gaps from `first` to before `end`."""
    for index in range(first, end):
        gaps[index].barred |= hyps


@inlined
def compare_hyps(view: SegmentView, first: int, second: int, scratch: PairScratch) -> HypothesisPair:
    hyps = view.hyps[first], view.hyps[second]
    count, left, right = _cut(hyps, (second, first), view.tokens, scratch)
    gaps, loose = scratch.gaps[:count], scratch.loose[:left]
    _pair_off(gaps, loose, scratch.loose[left:right])
    return HypothesisPair(view.segment, hyps, gaps, loose, view.tokens, view.network)


@inner_kernel
def _cut(
    hyps: tuple[HypothesisState, HypothesisState], partners: tuple[int, int], tokens: Tokens, scratch: PairScratch
) -> tuple[int, int, int]:
    """Return the number of gaps, and where each hypothesis's loose words end."""
    gaps, loose, _ = scratch
    count = words = left = 0
    for side in range(2):
        hyp, partner, count, left, before = hyps[side], partners[side], 0, words, words
        for token in range(hyp.first, hyp.end):
            # Both records are written, and one is kept: a branch here would be mispredicted all the time.
            flags, gap, word = tokens[unsigned(token)].flags, gaps[unsigned(count)], loose[unsigned(words)]
            is_shared = scratch.sharers[unsigned(token)] >> partner & 1
            gap.token[side], gap.loose[side] = token, words - before
            if side == 0:
                gap.flags, gap.barred = flags, 0
            word.stem, word.gap, word.twin_gap = tokens[unsigned(token)].stem, count, UNPAIRED
            count, before = count + is_shared, words if is_shared else before
            words += (flags & CONTENT != 0) & (is_shared == 0)
    return count, left, words


@inner_kernel
def _pair_off(gaps: Table[Gap], left: Table[LooseWord], right: Table[LooseWord]) -> None:
    """Pair loose words that have one stem: those in the same gap first, then the nearest."""
    for reach in (0, REACH):
        start = 0
        for word in left:
            if word.twin_gap != UNPAIRED:
                continue
            while start < len(right) and right[start].gap < word.gap - reach:
                start += 1
            nearest = -1
            for index in range(start, len(right)):
                twin = right[index]
                if twin.gap > word.gap + reach:
                    break
                if twin.stem == word.stem and twin.twin_gap == UNPAIRED:
                    if nearest < 0 or abs(twin.gap - word.gap) < abs(right[nearest].gap - word.gap):
                        nearest = index
            if nearest >= 0:
                word.twin_gap, right[nearest].twin_gap = right[nearest].gap, word.gap
                gaps[word.gap].loose[0] -= 1
                gaps[word.twin_gap].loose[1] -= 1
