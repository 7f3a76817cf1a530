"""Bars a lone "the" or comma, which two hypotheses may share by chance."""

from syscomb.combiner.rules.splices.gaps import BOTH, HypothesisPair
from syscomb.jit import inner_kernel
from syscomb.text.scanner import CONTENT, STOP, UNSPACED


@inner_kernel
def bar_lone_tokens(pair: HypothesisPair) -> None:
    """A token is firm if it is a whole content word, ends a sentence, or has a shared neighbour."""
    gaps, follows = pair.gaps, False
    for index in range(len(gaps)):
        gap, after = gaps[index], gaps[min(index + 1, len(gaps) - 1)]
        leads = (after.token[0] == gap.token[0] + 1) & (after.token[1] == gap.token[1] + 1)
        is_firm = follows | leads | (gap.flags & STOP != 0) | (gap.flags & (CONTENT | UNSPACED) == CONTENT)
        gap.barred |= BOTH * (not is_firm)
        follows = leads
