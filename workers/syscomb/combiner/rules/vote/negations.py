"""The text has as many negations as the median voter. Engines add false ones as well as lose true ones."""

from syscomb.combiner.network.ngrams import word_of
from syscomb.combiner.rules.vote.voted import AVOID, MAJORITY, SEEK, VotedText
from syscomb.jit import inner_kernel
from syscomb.text.scanner import NEGATION

_WORTH = 10_000  # outweighs any loss of content


@inner_kernel
def wrong_negations(voted: VotedText) -> int:
    said = off = direction = 0
    for token in voted.steps:
        said += voted.tokens[token].flags & NEGATION != 0
    for sign in SEEK, AVOID:
        while True:
            beyond = 0.0
            for hyp in voted.hyps:
                beyond += hyp.share[0] * (sign * (hyp.negations - said) > off)
            if beyond < MAJORITY:
                break
            off, direction = off + 1, sign
    for hyp in voted.hyps:
        for token in range(hyp.first, hyp.end if off else 0):
            if voted.tokens[token].flags & NEGATION:
                voted.scratch.by_word[word_of(voted.ngrams, token)] = direction
    return _WORTH * off
