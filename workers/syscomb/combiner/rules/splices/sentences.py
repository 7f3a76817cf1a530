"""In sentence mode, bars every token that does not end a sentence in both hypotheses."""

from syscomb.combiner.network.tables import SENTENCE
from syscomb.combiner.rules.splices.gaps import BOTH, HypothesisPair
from syscomb.jit import inner_kernel
from syscomb.text.scanner import NO_GAP, STOP, UNSPACED, WORD


@inner_kernel
def bar_inside_sentences(pair: HypothesisPair) -> None:
    if pair.segment.mode != SENTENCE:
        return
    for gap in pair.gaps:
        for side in range(2):
            if not pair.tokens[gap.token[side]].flags & STOP:
                gap.barred = BOTH
                continue
            after = pair.tokens[gap.token[side] + 1]
            gap.barred |= BOTH * (after.gap == NO_GAP and after.flags & (WORD | UNSPACED) == WORD)
