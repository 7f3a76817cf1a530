"""Keeps a hypothesis that addresses the reader familiarly apart from one that is polite."""

from syscomb.combiner.rules.splices.gaps import BOTH, HypothesisPair, bar
from syscomb.jit import inner_kernel
from syscomb.text.scanner import FAMILIAR, POLITE


@inner_kernel
def bar_other_address(pair: HypothesisPair) -> None:
    first, second = pair.hyps[0].flags, pair.hyps[1].flags
    if (first ^ second) & FAMILIAR and (first | second) & POLITE:
        bar(pair.gaps, 0, len(pair.gaps), BOTH)
