"""Gives each token of a path its confidence, its engines and its flags."""

from syscomb.combiner.network.ngrams import word_of
from syscomb.combiner.network.tables import SELECT, WORD_MODE, total_share
from syscomb.combiner.render.summary import engines_heard, place_among
from syscomb.combiner.view import SegmentView
from syscomb.core.records import DOUBLED_TOKEN, PROTECTED_TOKEN
from syscomb.jit import Array, inner_kernel
from syscomb.jit.bits import as_int, lowest_bit, without_lowest
from syscomb.jit.tables import Float32, Int32, Int64, Record, Table
from syscomb.text.scanner import INITIAL, NUMBER, PROTECTED, UNSPACED, WORD

_CONTEXT_SHARE = 0.15  # of a word's confidence, for each of the two bigrams around it


class PackedToken(Record):
    """The layout of records.PACKED_TOKEN."""

    start: Int32
    end: Int32
    confidence: Float32
    flags: Int32
    engines: Int64


@inner_kernel
def annotate(view: SegmentView, steps: Array, expected: Array, packed: Table[PackedToken]) -> float:
    """Return the path's mean confidence."""
    segment, hyps, tokens, ngrams, network = view
    heard, total = engines_heard(segment, hyps), 0.0
    for index in range(len(packed)):
        record, token = packed[index], steps[index]
        before = expected[token, 1] if index else expected[token, 0]
        record.confidence = (1 - 2 * _CONTEXT_SHARE) * expected[token, 0]
        record.confidence += _CONTEXT_SHARE * (before + expected[steps[index + 1], 1])
        total += record.confidence
        writers = network.arcs[network.arc_of[token]].hyps
        if segment.mode == SELECT or segment.aligned != segment.voters:
            writers |= ngrams.entries[ngrams.entry_at[token, 0]].hyps & segment.voters
        while writers:
            record.engines |= 1 << place_among(heard, hyps[lowest_bit(writers)].bit)
            writers = without_lowest(writers)
        record.flags = PROTECTED_TOKEN * (tokens[token].flags & PROTECTED != 0)
        if index and tokens[token].key == tokens[steps[index - 1]].key and _is_doubled(view, steps, index):
            record.flags |= DOUBLED_TOKEN
    return total / max(len(packed), 1)


@inner_kernel
def _is_doubled(view: SegmentView, steps: Array, index: int) -> bool:
    """Whether a word that repeats the one before it should go."""
    segment, hyps, tokens, ngrams, _ = view
    token, before = tokens[steps[index]], tokens[steps[index - 1]]
    if (
        (token.form != before.form and not before.flags & INITIAL)  # another word, as in "beim Essen essen"
        or token.flags & (WORD | PROTECTED | NUMBER | UNSPACED) != WORD
        or token.end - token.start <= 2
        or segment.mode != WORD_MODE
        or segment.constrained
    ):
        return False
    repeating = 0
    for hyp in range(len(hyps)):
        for other in range(hyps[hyp].first + 1, hyps[hyp].end):
            repeating |= as_int(tokens[other].key == token.key == tokens[other - 1].key) << hyp
    # Some voter must have the word less often than the path does.
    entry, count = word_of(ngrams, steps[index]), 0
    for other in steps:
        count += tokens[other].key == token.key
    for _ in range(count - 1):
        entry = ngrams.entries[entry].next
    return total_share(hyps, as_int(repeating), 0) <= 0.5 and segment.voters & ~ngrams.entries[entry].hyps != 0
