"""Checks a whole path against the rows, for what a chain of safe splices can still get wrong."""

from syscomb.jit import Array, inner_kernel
from syscomb.network.confusion import Network
from syscomb.network.ngrams import Ngrams
from syscomb.text.scanner import CONTENT, FAMILIAR, NEGATION, POLITE, WORD


@inner_kernel
def row_bounds(segment: Array, rows: Array, tokens: Array) -> tuple[int, int, int, bool]:
    """Over the voters: the least length, the fewest and most negations, and whether any mixes forms of address."""
    shortest = fewest = 1 << 30
    most, mixes = 0, False
    for index, row in enumerate(rows):
        if segment.voters >> index & 1:
            negations = flags = 0
            for token in tokens[row.first : row.end]:
                negations += token.flags & NEGATION != 0
                flags |= token.flags
            shortest, fewest, most = min(shortest, row.end - row.first), min(fewest, negations), max(most, negations)
            mixes |= flags & FAMILIAR != 0 and flags & POLITE != 0
    return shortest, fewest, most, mixes


@inner_kernel
def is_faithful(
    segment: Array,
    bounds: tuple[int, int, int, bool],
    path: Array,
    tokens: Array,
    ngrams: Ngrams,
    counts: Array,
    faults: Array,
) -> bool:
    """Whether the path says each word as often as some voters do, and keeps within `row_bounds`.

    faults: [entries] gets 1 for a word said too often and -1 for one that is lacking; counts: [entries] is scratch.
    """
    entries = ngrams.entries
    counts[segment.first_entry : segment.end_entry] = 0
    negations = flags = 0
    for token in path:
        counts[entries[ngrams.own[token, 0]].first] += 1
        negations += tokens[token].flags & NEGATION != 0
        flags |= tokens[token].flags
    shortest, fewest, most, mixes = bounds
    faithful = len(path) >= shortest and fewest <= negations <= most
    faithful &= mixes or flags & FAMILIAR == 0 or flags & POLITE == 0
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
def steer(segment: Array, network: Network, ngrams: Ngrams, faults: Array, push: float, adjustments: Array) -> bool:
    """Make the search avoid the words that were said too often, and seek those that lacked. Clears the faults."""
    steered = False
    for index in range(segment.first_arc, segment.end_arc):
        fault = faults[ngrams.entries[ngrams.own[network.members[network.arcs[index].first_member], 0]].first]
        adjustments[index] -= push * fault
        steered |= fault != 0
    faults[segment.first_entry : segment.end_entry] = 0
    return steered
