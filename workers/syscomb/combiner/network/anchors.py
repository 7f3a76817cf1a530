"""Pins the word pairs that a hypothesis shares with the network, so that the IHMM has only short gaps to align.

This is what keeps the cost linear in the length of the text.
"""

from syscomb.combiner.network.ngrams import Ngrams
from syscomb.combiner.network.slots import Slots
from syscomb.combiner.network.tables import HypothesisState
from syscomb.jit import Array, inner_kernel


@inner_kernel
def propose_anchors(hyp: HypothesisState, ngrams: Ngrams, seen: Array, slots: Slots, targets: Array) -> None:
    """Give each token the position at which an earlier hypothesis has the same bigram, if any has.

    A repeated bigram counts only if both hypotheses have it equally often.
    seen: [entries] a token already in the network at which the entry's bigram ends, or -1.
    """
    for token in range(hyp.first + 1, hyp.end):
        twin = seen[ngrams.entry_at[token, 1]]
        if twin >= 0 and ngrams.last_entry_at[twin, 1] == ngrams.last_entry_at[token, 1]:
            index = token - hyp.first
            targets[index] = slots.position_of[slots.slot_of[twin]]
            if targets[index - 1] < 0:
                targets[index - 1] = slots.position_of[slots.slot_of[twin - 1]]


@inner_kernel
def keep_increasing(targets: Array, tails: Array, previous: Array) -> None:
    """Keep a longest strictly increasing subsequence of the targets, and set the rest to -1."""
    size = 0  # tails[k] is the index that ends the best subsequence of length k + 1
    for index in range(len(targets)):
        if targets[index] < 0:
            continue
        low = high = size
        if size and targets[tails[size - 1]] >= targets[index]:
            low = 0
        while low < high:
            middle = (low + high) // 2
            if targets[tails[middle]] < targets[index]:
                low = middle + 1
            else:
                high = middle
        previous[index] = tails[low - 1] if low else -1
        tails[low] = index
        size = max(size, low + 1)
    kept = tails[size - 1] if size else -1
    for index in range(len(targets) - 1, -1, -1):
        if index == kept:
            kept = previous[index]
        else:
            targets[index] = -1
