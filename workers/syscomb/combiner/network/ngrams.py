"""Which hypotheses have which n-grams.

An entry stands for "at least k times this n-gram", so that a hypothesis's votes are clipped as BLEU's matches are.
"""

from typing import NamedTuple

import numpy as np

from syscomb.combiner.network.tables import ORDERS, Hypotheses, Segments, hyps_of
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import as_int, find_cell, table_size
from syscomb.jit.tables import Int32, Int64, Record, Table, empty_table
from syscomb.text.scanner import Tokens

_HASH_PRIME = 0x2545F4914F6CDD1D


class NgramEntry(Record):
    hyps: Int64  # those that have the n-gram at least k times
    next: Int32  # the entry for k + 1, or 0
    first: Int32  # the entry for k = 1, which identifies the n-gram
    latest: Int32  # on first entries: how far the hypothesis being read has come
    token: Int32  # where an occurrence ends


class Ngrams(NamedTuple):
    """Entry 0 has no hypotheses. It stands for n-grams that would start before the hypothesis does."""

    entries: Table[NgramEntry]
    entry_at: Array  # [tokens, ORDERS] the entry for the occurrence that ends at this token
    last_entry_at: Array  # [tokens, ORDERS] the entry for the hypothesis's last occurrence of the same n-gram


class _HashTable(NamedTuple):
    keys: Array
    entries: Array


@inner_kernel
def word_of(ngrams: Ngrams, token: int) -> int:
    """The entry that identifies the token's word. Its hypotheses are those that have the word at all."""
    return ngrams.entries[ngrams.entry_at[token, 0]].first


def count_ngrams(segments: Segments, hyps: Hypotheses, tokens: Tokens, orders: int) -> Ngrams:
    ngrams = Ngrams(
        empty_table(NgramEntry, orders * len(tokens) + 1),
        np.zeros((len(tokens), ORDERS), np.int32),
        np.zeros((len(tokens), ORDERS), np.int32),
    )
    cells = table_size(orders * len(tokens))
    scratch = _HashTable(np.empty(cells, np.int64), np.empty(cells, np.int32))
    return ngrams._replace(entries=ngrams.entries[: _count(segments, hyps, tokens, orders, ngrams, scratch)])


@in_place_kernel
def _count(
    segments: Segments, batch_hyps: Hypotheses, tokens: Tokens, orders: int, ngrams: Ngrams, table: _HashTable
) -> int:
    entries, entry_at, last_entry_at = ngrams
    entries[0].hyps = entries[0].next = entries[0].first = entries[0].latest = entries[0].token = 0
    count = 1
    for segment in segments:
        segment.first_entry, hyps, size = count, hyps_of(segment, batch_hyps), 0
        for hyp in hyps:
            size += hyp.end - hyp.first
        keys = table.keys[: table_size(orders * size)]
        keys[:] = 0
        for index in range(len(hyps)):
            hyp, bit = hyps[index], 1 << index
            for token in range(hyp.first, hyp.end):
                key = 0
                for order in range(min(orders, token - hyp.first + 1)):
                    key = as_int(key * _HASH_PRIME + tokens[token - order].key) | 1
                    cell = find_cell(keys, key)
                    if keys[cell] == 0:
                        keys[cell] = key
                        table.entries[cell] = count
                    first = entry = table.entries[cell]
                    if first < count and entries[first].hyps & bit:
                        before = entries[entries[first].latest]
                        before.next = before.next or count
                        entry = before.next
                    if entry == count:
                        new = entries[entry]
                        new.hyps, new.next, new.first, new.token = 0, 0, first, token
                        count += 1
                    entries[entry].hyps |= bit
                    entries[first].latest = entry_at[token, order] = entry
            for token in range(hyp.first, hyp.end):
                for order in range(orders):
                    last_entry_at[token, order] = entries[entries[entry_at[token, order]].first].latest
        segment.end_entry = count
    return count
