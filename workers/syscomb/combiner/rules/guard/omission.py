"""Refuses a path that passes over content of the most trusted hypothesis, and says nothing or far less in its place."""

from syscomb.combiner.network.confusion import member
from syscomb.combiner.network.ngrams import word_of
from syscomb.combiner.network.tables import total_share
from syscomb.combiner.rules.guard.draft import Draft
from syscomb.combiner.rules.vote.voted import SEEK
from syscomb.jit import inner_kernel
from syscomb.jit.bits import count_bits, lowest_bit
from syscomb.text.scanner import CONTENT, UNSPACED

# The share of the voting weight that must back a word of the trusted hypothesis. Among equals, a lone word may go.
_BACKING, _BACKING_AMONG_EQUALS = 0.15, 0.35
_STANDS_OUT = 1.25  # times an equal share
_FAR_LESS = 2  # content words


@inner_kernel
def omits_trusted_content(draft: Draft) -> bool:
    """Only words that the path has nowhere count, and only if enough of the voting weight backs them."""
    segment, hyps, tokens, ngrams, network = draft.among
    trusted = lowest_bit(segment.aligned)
    for index in range(len(hyps)):
        hyp, best = hyps[index], hyps[trusted]
        if segment.aligned >> index & 1 and (
            hyp.share[0] > best.share[0] or (hyp.share[0] == best.share[0] and hyp.utility > best.utility)
        ):
            trusted = index
    stands_out = hyps[trusted].share[0] * count_bits(segment.voters) >= _STANDS_OUT
    backing = _BACKING if stands_out else _BACKING_AMONG_EQUALS

    omits, written, start = False, 0, hyps[trusted].first
    for token in draft.steps:
        arc = network.arcs[network.arc_of[token]]
        if not arc.hyps >> trusted & 1:
            written += tokens[token].flags & CONTENT != 0
            continue
        end = member(network.members, arc, 1 << trusted)
        for marking in range(2):
            lost = 0.0
            for other in range(start, end):
                word = word_of(ngrams, other)
                if (
                    tokens[other].flags & CONTENT
                    and not draft.scratch.counts[word]
                    and total_share(hyps, ngrams.entries[word].hyps, 0) >= backing
                ):
                    lost += 0.5 if tokens[other].flags & UNSPACED else 1.0
                    if marking:
                        draft.scratch.by_word[word] = SEEK
            if lost < (written + _FAR_LESS if written else 1):
                break
            omits = True
        written, start = 0, end + 1
    return omits
