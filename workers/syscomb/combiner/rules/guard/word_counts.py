"""Refuses a path that says a word more often than any voter, or less often than all."""

from syscomb.combiner.rules.guard.draft import Draft
from syscomb.combiner.rules.vote.voted import AVOID, SEEK
from syscomb.jit import inner_kernel
from syscomb.text.scanner import CONTENT, WORD


@inner_kernel
def miscounts_words(draft: Draft) -> bool:
    """A function word that all voters have need only stand once."""
    segment, _, tokens, ngrams, _ = draft.among
    entries, counts, refuses = ngrams.entries, draft.scratch.counts, False
    for word in range(segment.first_entry, segment.end_entry):
        if counts[word] == 0 and segment.voters & ~entries[word].hyps:
            continue
        token = entries[word].token
        if entries[word].first != word or ngrams.entry_at[token, 0] != word or not tokens[token].flags & WORD:
            continue
        least = at_most = 0
        entry = word
        while entry:
            least += segment.voters & ~entries[entry].hyps == 0
            at_most += segment.voters & entries[entry].hyps != 0
            entry = entries[entry].next
        if not tokens[token].flags & CONTENT:
            least = min(least, 1)
        if not least <= counts[word] <= at_most:
            draft.scratch.by_word[word], refuses = SEEK if counts[word] < least else AVOID, True
    return refuses
