"""Checks a whole path against the rows, for what a chain of safe splices can still get wrong."""

from typing import NamedTuple

from syscomb.jit import Array, Record, Table, inner_kernel
from syscomb.network.confusion import Network
from syscomb.network.ngrams import Ngrams
from syscomb.text.scanner import CONTENT, FAMILIAR, NEGATION, POLITE, WORD

# A mix may fall this far short of the voters' mean count of content words: a constant and a share.
_CONTENT_SLACK, _CONTENT_SLACK_SHARE = 1.5, 0.04


class Bounds(NamedTuple):
    """What the voters of one segment keep within."""

    shortest: int
    least_content: float
    fewest_negations: int
    most_negations: int
    mixes_address: bool  # whether any is both familiar and polite


@inner_kernel
def row_bounds(segment: Record, rows: Table, tokens: Table) -> Bounds:
    shortest = fewest = 1 << 30
    most, content, mixes = 0, 0.0, False
    for index, row in enumerate(rows):
        if segment.voters >> index & 1:
            negations = words = flags = 0
            for token in tokens[row.first : row.end]:
                negations += token.flags & NEGATION != 0
                words += token.flags & CONTENT != 0
                flags |= token.flags
            shortest, fewest, most = min(shortest, row.end - row.first), min(fewest, negations), max(most, negations)
            content += row.share[0] * words
            mixes |= flags & FAMILIAR != 0 and flags & POLITE != 0
    return Bounds(shortest, content * (1 - _CONTENT_SLACK_SHARE) - _CONTENT_SLACK, fewest, most, mixes)


@inner_kernel
def is_faithful(
    segment: Record,
    bounds: Bounds,
    path: Array,
    tokens: Table,
    ngrams: Ngrams,
    counts: Array,
    faults: Array,
) -> bool:
    """Whether the path says each word as often as some voters do, and keeps within the bounds.

    faults: [entries] gets 1 for a word said too often and -1 for one that is lacking; counts: [entries] is scratch.
    """
    entries = ngrams.entries
    counts[segment.first_entry : segment.end_entry] = 0
    negations = content = flags = 0
    for token in path:
        counts[entries[ngrams.own[token, 0]].first] += 1
        negations += tokens[token].flags & NEGATION != 0
        content += tokens[token].flags & CONTENT != 0
        flags |= tokens[token].flags
    faithful = len(path) >= bounds.shortest and content >= bounds.least_content
    faithful &= bounds.fewest_negations <= negations <= bounds.most_negations
    faithful &= bounds.mixes_address or flags & FAMILIAR == 0 or flags & POLITE == 0
    for word in range(segment.first_entry, segment.end_entry):
        if counts[word] == 0 and segment.voters & ~entries[word].rows:
            continue
        token = entries[word].token
        if entries[word].first != word or ngrams.own[token, 0] != word or not tokens[token].flags & WORD:
            continue
        least = at_most = 0
        entry = word
        while entry:
            least += segment.voters & ~entries[entry].rows == 0
            at_most += segment.voters & entries[entry].rows != 0
            entry = entries[entry].next
        if not tokens[token].flags & CONTENT:
            least = min(least, 1)
        faults[word] = (counts[word] > at_most) - (counts[word] < least)
        faithful &= faults[word] == 0
    return faithful


@inner_kernel
def steer(segment: Record, network: Network, ngrams: Ngrams, faults: Array, push: float, adjustments: Array) -> bool:
    """Make the search avoid the words that were said too often, and seek those that lacked. Clears the faults."""
    steered = False
    for index in range(segment.first_arc, segment.end_arc):
        fault = faults[ngrams.entries[ngrams.own[network.members[network.arcs[index].first_member], 0]].first]
        adjustments[index] -= push * fault
        steered |= fault != 0
    faults[segment.first_entry : segment.end_entry] = 0
    return steered
