"""Every n-gram that an engine wrote, labelled with whether a reference has it."""

from collections.abc import Sequence
from itertools import chain
from typing import Annotated, NamedTuple

import numpy as np

from syscomb.combiner.analysis import Analyser
from syscomb.combiner.network.ngrams import Ngrams
from syscomb.combiner.network.tables import ORDERS, Hypotheses, Segments, hyps_of
from syscomb.combiner.words.pooling import scan_pooled
from syscomb.core.records import Segment
from syscomb.jit import Array, in_place_kernel, inlined
from syscomb.jit.bits import find_cell, mix, table_size
from syscomb.jit.tables import Int16, Int32, Int64, Record, Table, empty_table
from syscomb.text import characters
from syscomb.text.scanner import END, NUMBER, PROTECTED, Tokens


class Example(Record):
    hyps: Int64  # the voters that have the n-gram
    segment: Int32
    order: Int16
    found: Int16
    words: Annotated[Array, "i4", ORDERS]  # in the vocabulary, or -1


_LEAST_SEGMENTS = 8  # that a word must occur in to get a bias
_MOST_WORDS = 2000


class Examples(NamedTuple):
    ngrams: Table[Example]
    segments: Segments
    hyps: Hypotheses
    vocabulary: list[str]


class _Wanted(NamedTuple):
    """The references, and a hash table of one segment's n-grams in them."""

    tokens: Tokens
    token_starts: Array
    first_reference: Array  # [segments + 1]
    keys: Array
    counts: Array  # [cells, references]


def collect_examples(analyser: Analyser, segments: Sequence[Segment], references: Sequence[Sequence[str]]) -> Examples:
    counted = analyser.count(segments)
    tokens, codes = counted.scanned.tokens, counted.scanned.codes
    scanned = scan_pooled(list(chain.from_iterable(references)))
    first_reference = np.cumsum([0, *map(len, references)])
    cells = table_size(ORDERS * int(np.diff(scanned.token_starts[first_reference]).max()))
    scratch = np.empty(cells, np.int64), np.empty((cells, max(map(len, references))), np.int32)
    wanted = _Wanted(scanned.tokens, scanned.token_starts, first_reference, *scratch)
    ngrams, ends = empty_table(Example, len(counted.ngrams.entries)), np.empty(len(counted.ngrams.entries), np.int64)
    count = _label(counted.segments, counted.hyps, tokens, counted.ngrams, wanted, (ngrams, ends))
    ngrams, ends = ngrams[:count], ends[:count]

    plain = (ngrams["order"] == 0) & (tokens["flags"][ends] & (PROTECTED | NUMBER | END) == 0)
    plain &= counted.ngrams.entries["first"][counted.ngrams.entry_at[ends, 0]] == counted.ngrams.entry_at[ends, 0]
    keys, firsts, counts = np.unique(tokens["key"][ends[plain]], return_index=True, return_counts=True)
    kept = np.sort(np.argsort(-counts, kind="stable")[: min(_MOST_WORDS, np.sum(counts >= _LEAST_SEGMENTS))])
    spans = tokens[ends[plain][firsts[kept]]][["start", "end"]].tolist()
    vocabulary = [characters.decode(characters.FOLDED[codes[start:end]]) for start, end in spans]

    known = np.append(keys[kept], 0)  # no key is 0
    places = np.searchsorted(keys[kept], tokens["key"])
    word_of = np.where(known[places] == tokens["key"], places, -1)
    for back in range(ORDERS):
        ngrams["words"][:, back] = np.where(ngrams["order"] >= back, word_of[np.maximum(ends - back, 0)], -1)
    return Examples(ngrams, counted.segments, counted.hyps, vocabulary)


@inlined
def _count_references(wanted: _Wanted, number: int) -> Array:
    """Return the part of the keys that is in use."""
    starts = wanted.token_starts[wanted.first_reference[number] : wanted.first_reference[number + 1] + 1]
    keys = wanted.keys[: table_size(ORDERS * (starts[-1] - starts[0]))]
    keys[:], wanted.counts[: len(keys)] = 0, 0
    for column in range(len(starts) - 1):
        for token in range(starts[column], starts[column + 1]):
            key = 0
            for order in range(min(ORDERS, token - starts[column] + 1)):
                key = mix(key, wanted.tokens[token - order].key) | 1
                cell = find_cell(keys, key)
                keys[cell] = key
                wanted.counts[cell, column] += 1
    return keys


@in_place_kernel
def _label(
    segments: Segments,
    batch_hyps: Hypotheses,
    tokens: Tokens,
    ngrams: Ngrams,
    references: _Wanted,
    labelled: tuple[Table[Example], Array],
) -> int:
    """Write the examples, and the token at which each ends. A k-th occurrence is found if one reference has k."""
    examples, ends = labelled
    entries, count = ngrams.entries, 0
    for number, segment in enumerate(segments):
        keys = _count_references(references, number)
        for hyp in hyps_of(segment, batch_hyps):
            for token in range(hyp.first, hyp.end):
                key = 0
                for order in range(min(ORDERS, token - hyp.first + 1)):
                    key = mix(key, tokens[token - order].key) | 1
                    entry = ngrams.entry_at[token, order]
                    if (
                        entries[entry].first != entry
                        or entries[entry].token != token
                        or (tokens[token].flags & END and not order)
                    ):
                        continue
                    wanted = max(references.counts[find_cell(keys, key)])
                    while entry and entries[entry].hyps & segment.voters:
                        example = examples[count]
                        example.hyps, example.segment = entries[entry].hyps & segment.voters, number
                        example.order, example.found, ends[count] = order, wanted > 0, entries[entry].token
                        count, wanted, entry = count + 1, wanted - 1, entries[entry].next
    return count
