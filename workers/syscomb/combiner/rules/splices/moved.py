"""Bars the tokens that one hypothesis passes before it has said something, and the other after."""

from syscomb.combiner.rules.splices.gaps import BOTH, REACH, UNPAIRED, HypothesisPair, bar
from syscomb.jit import inner_kernel
from syscomb.text.scanner import STOP


@inner_kernel
def bar_moved_words(pair: HypothesisPair) -> None:
    """A content word stands before the token in one hypothesis, and after it in the other."""
    for word in pair.loose:
        if word.twin_gap != UNPAIRED:
            bar(pair.gaps, min(word.gap, word.twin_gap), max(word.gap, word.twin_gap), BOTH)


@inner_kernel
def bar_moved_meaning(pair: HypothesisPair) -> None:
    """Content that faces nothing may be said in other words elsewhere: wherever, in the same sentence, the other
    hypothesis has content to spare."""
    gaps = pair.gaps
    for index in range(len(gaps)):
        surplus = gaps[index].loose[0] - gaps[index].loose[1]
        if surplus == 0 or min(gaps[index].loose[0], gaps[index].loose[1]) > 0:
            continue
        for step in (-1, 1):
            other = index + step
            while 0 <= other < len(gaps) and abs(other - index) <= REACH:
                if gaps[other if step < 0 else other - 1].flags & STOP:
                    break
                if (gaps[other].loose[0] - gaps[other].loose[1]) * surplus < 0:
                    bar(gaps, min(index, other), max(index, other), BOTH)
                    break
                other += step
