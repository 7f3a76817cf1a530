"""Bars the tokens at which two hypotheses have different brackets, tags or quotation marks open."""

from syscomb.combiner.network.tables import SENTENCE
from syscomb.combiner.rules.splices.gaps import BOTH, HypothesisPair
from syscomb.jit import inner_kernel
from syscomb.text.scanner import END, QUOTE, Tokens


@inner_kernel
def bar_other_nesting(pair: HypothesisPair) -> None:
    for gap in pair.gaps:
        gap.barred |= BOTH * (pair.tokens[gap.token[0]].nesting != pair.tokens[gap.token[1]].nesting)


@inner_kernel
def bar_other_quotes(pair: HypothesisPair) -> None:
    """Where no vote on spelling will even them out, the quotation marks so far must have the same shape."""
    if pair.segment.mode != SENTENCE and not pair.segment.constrained:
        return
    for gap in pair.gaps:
        if gap.barred != BOTH and pair.tokens[gap.token[0]].nesting:
            gap.barred |= BOTH * (_last_quote(pair.tokens, gap.token[0]) != _last_quote(pair.tokens, gap.token[1]))


@inner_kernel
def _last_quote(tokens: Tokens, token: int) -> int:
    """The form of the hypothesis's latest double quotation mark, or 0."""
    while token >= 0 and not tokens[token].flags & (QUOTE | END):
        token -= 1
    return tokens[token].form if token >= 0 else 0
