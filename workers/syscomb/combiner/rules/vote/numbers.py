"""The text has each number that most of the weight has, in digits or in words."""

from syscomb.combiner.network.ngrams import word_of
from syscomb.combiner.rules.vote.voted import MAJORITY, SEEK, VotedText
from syscomb.jit import inner_kernel
from syscomb.text.scanner import NUMERIC

_WORTH = 16
_MOST_COUNTED = 32  # numbers that the text lacks; bounds the cost of a table of figures


@inner_kernel
def lacking_numbers(voted: VotedText) -> int:
    tokens, scratch = voted.tokens, voted.scratch
    lacking = counted = 0
    for hyp in voted.hyps:
        for token in range(hyp.first, hyp.end if hyp.flags & NUMERIC and hyp.share[0] else 0):
            word = word_of(voted.ngrams, token)
            if not tokens[token].flags & NUMERIC or scratch.counts[word] or scratch.by_word[word]:
                continue
            counted += 1
            if counted <= _MOST_COUNTED and _backing(voted, tokens[token].stem, False) > MAJORITY:
                _backing(voted, tokens[token].stem, True)
                lacking += 1
    return _WORTH * lacking


@inner_kernel
def _backing(voted: VotedText, value: int, seek: bool) -> float:
    """The weight that has the number, or 0 if the text has it too."""
    tokens, total = voted.tokens, 0.0
    for token in voted.steps:
        if tokens[token].stem == value:
            return 0.0
    for hyp in voted.hyps:
        has = False
        for token in range(hyp.first, hyp.end):
            if tokens[token].stem == value:
                has = True
                if seek:
                    voted.scratch.by_word[word_of(voted.ngrams, token)] = SEEK
        total += hyp.share[0] * has
    return total
