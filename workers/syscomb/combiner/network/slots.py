"""The slots of a network that is still growing, as a list into which a hypothesis's unaligned words are inserted."""

from typing import NamedTuple

import numpy as np

from syscomb.combiner.network.tables import Hypotheses, HypothesisState
from syscomb.jit import Array, inner_kernel
from syscomb.jit.tables import Bool, Float32, Int32, Record, Table, empty_table
from syscomb.text.scanner import Tokens


class SlotNode(Record):
    next: Int32  # the slot to its right, or -1
    word: Int32  # its first token, or -1
    mass: Float32  # the voting weight that has a word here
    open: Bool  # whether later hypotheses may align to it


class Slots(NamedTuple):
    table: Table[SlotNode]  # slot 0 stands before the text
    slot_of: Array  # [tokens] or -1
    next_word: Array  # [tokens] the next token with another key in the same slot, or -1
    order: Array  # [slots] the open slots from left to right
    position_of: Array  # [slots] inverse of order
    mass_before: Array  # [slots + 1]


def new_slots(tokens: int) -> Slots:
    next_word, order, position_of = np.empty((3, tokens + 2), np.int32)
    table, slot_of = empty_table(SlotNode, tokens + 2), np.full(tokens, -1, np.int32)
    return Slots(table, slot_of, next_word, order, position_of, np.empty(tokens + 2, np.float32))


@inner_kernel
def list_open_slots(slots: Slots, mass: float) -> int:
    """Fill in `order`, `position_of` and `mass_before`, and return the number of open slots."""
    slot, width = slots.table[0].next, 0
    slots.mass_before[0] = 0.0
    while slot >= 0:
        if slots.table[slot].open:
            slots.order[width], slots.position_of[slot] = slot, width
            slots.mass_before[width + 1] = slots.mass_before[width] + slots.table[slot].mass / mass
            width += 1
        slot = slots.table[slot].next
    return width


@inner_kernel
def add_hyp(slots: Slots, slot_count: int, hyp: HypothesisState, tokens: Tokens, targets: Array, joins: bool) -> int:
    """Put each token in its target, or in a new slot, and return the number of slots."""
    table, slot = slots.table, 0
    for token in range(hyp.first, hyp.end):
        following = table[slot].next
        if targets[token - hyp.first] >= 0:
            slot = slots.order[targets[token - hyp.first]]
        elif following >= 0 and not table[following].open:
            slot = following  # pairwise insertions at one place share their slots
        else:
            new = table[slot_count]
            new.next, new.word, new.mass, new.open = following, -1, 0.0, joins
            table[slot].next = slot_count
            slot = slot_count
            slot_count += 1
        slots.slot_of[token] = slot
        if joins:
            table[slot].mass += hyp.share[0]
            word = table[slot].word
            while word >= 0 and tokens[word].key != tokens[token].key:
                word = slots.next_word[word]
            if word < 0:
                slots.next_word[token] = table[slot].word
                table[slot].word = token
    return slot_count


@inner_kernel
def number_slots(slots: Slots, hyps: Hypotheses, aligned: int) -> None:
    """Make `slot_of` count the slots from left to right."""
    slot, position = slots.table[0].next, 0
    while slot >= 0:
        slots.position_of[slot] = position
        slot, position = slots.table[slot].next, position + 1
    for index in range(len(hyps)):
        for token in range(hyps[index].first, hyps[index].end if aligned >> index & 1 else 0):
            slots.slot_of[token] = slots.position_of[slots.slot_of[token]]
