"""Refuses a path that says a phrase more often than any voter, though it may have each of its words to spare."""

from syscomb.combiner.rules.guard.draft import Draft
from syscomb.combiner.rules.vote.voted import AVOID
from syscomb.jit import inner_kernel
from syscomb.text.scanner import CONTENT, WORD


@inner_kernel
def doubles_phrase(draft: Draft) -> bool:
    """A phrase is two words, of which one is content."""
    segment, _, tokens, ngrams, network = draft.among
    counts, steps, refuses = draft.scratch.counts, draft.steps, False
    for index in range(1, len(steps)):
        before, flags = tokens[steps[index - 1]].flags, tokens[steps[index]].flags
        if not before & flags & WORD or not (before | flags) & CONTENT:
            continue
        phrase = entry = ngrams.entries[ngrams.entry_at[steps[index], 1]].first
        counts[phrase] += 1
        for _ in range(counts[phrase] - 1):
            entry = ngrams.entries[entry].next
        if ngrams.entries[entry].hyps & segment.voters:
            continue
        refuses = True
        for other in steps[1 : index + 1]:
            if ngrams.entries[ngrams.entry_at[other, 1]].first == phrase:
                draft.by_arc[network.arc_of[other]] = AVOID
    return refuses
