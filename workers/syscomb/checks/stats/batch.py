"""Collects the stats of a batch's texts, and of each source once."""

import numpy as np

from syscomb.checks.stats import signs as sign
from syscomb.checks.stats.amounts import PRECISE, Amount, Characters, count_unmatched
from syscomb.checks.stats.record import BatchStats, TextStats
from syscomb.checks.stats.text import Lookups, collect_text_stats
from syscomb.checks.stats.units import Affixes, affixes
from syscomb.checks.stats.words import date_words, vocabulary
from syscomb.jit import Array, in_place_kernel
from syscomb.jit.bits import find_cell, table_size
from syscomb.jit.tables import empty_table, zeroed_table
from syscomb.text.characters import FOLDED
from syscomb.text.scanner import (
    Scanned,
)

_SPARSITY = 4  # of the set of a source's words; most look-ups miss, and then find an empty cell at once


def collect_stats(
    scanned: Scanned, texts: Array, source_of: Array, tags: tuple[str | None, str | None], target: int
) -> BatchStats:
    """For the texts with these indexes, which share a pair of languages, and their sources."""
    longest = int((scanned.token_starts[1:] - scanned.token_starts[:-1]).max())
    characters = Characters(scanned.codes, sign.SIGNS_OF, FOLDED)
    source_keys = np.empty(table_size(_SPARSITY * longest), np.int64)
    lookups = Lookups(characters, vocabulary(), date_words(*tags), target, source_keys, np.empty(64, np.int64))
    while True:
        batch_stats = BatchStats(
            zeroed_table(TextStats, len(scanned.token_starts)), empty_table(Amount, len(scanned.codes) // 2 + 1)
        )
        if _collect_all(scanned, texts, source_of, lookups, affixes(tags[0]), affixes(tags[1]), batch_stats):
            return batch_stats
        sign.learn_signs(np.append(scanned.codes, ord(" ")))


@in_place_kernel
def _collect_all(
    scanned: Scanned,
    texts: Array,
    source_of: Array,
    lookups: Lookups,
    source_names: Affixes,
    names: Affixes,
    into: BatchStats,
) -> bool:
    """False if the table of signs lacks a character."""
    text_stats, amounts = into
    known = True
    last_source, count = -2, 0
    source_keys = lookups.source_keys[:0]
    for text in texts:
        source = source_of[text]
        if source != last_source:
            first, end = (scanned.token_starts[source], scanned.token_starts[source + 1]) if source >= 0 else (0, 0)
            source_keys, last_source = lookups.source_keys[: table_size(_SPARSITY * (end - first))], source
            for cell in range(len(source_keys)):
                source_keys[cell] = 0
            for token in scanned.tokens[first:end]:
                source_keys[find_cell(source_keys, token.key)] = token.key
        for index in (source, text):
            stats = text_stats[index]
            if index >= 0 and not stats.signs:
                stats.first_amount = stats.end_amount = count
                known &= collect_text_stats(
                    scanned, index, lookups, source_keys, names if index == text else source_names, into
                )
                count = stats.end_amount
        stats, original = text_stats[text], text_stats[source]
        mine = amounts[stats.first_amount : stats.end_amount]
        its = amounts[original.first_amount : original.end_amount]
        stats.lost_amounts, lost = count_unmatched(its, mine, 0)
        stats.added_amounts, added = count_unmatched(mine, its, PRECISE)
        stats.serious_amounts = lost + added
    return known
