"""The confusion network: in each slot, one arc per distinct word, and a null arc for the hypotheses that have none."""

from typing import NamedTuple

import numpy as np

from syscomb.combiner.network.tables import Hypotheses, Segments, hyps_of
from syscomb.jit import Array, in_place_kernel, inlined, inner_kernel
from syscomb.jit.bits import count_bits
from syscomb.jit.tables import Int32, Int64, Record, Table, empty_table
from syscomb.text.scanner import Tokens


class Arc(Record):
    hyps: Int64
    null_hyps: Int64  # those on the slot's null arc
    rivals: Int64  # those that have its word in another gender, number or person; set by words.rivals
    slot: Int32
    first_member: Int32  # its tokens, in the order of their hypotheses


class Network(NamedTuple):
    arcs: Table[Arc]  # by segment and slot; a segment's last arc is END
    members: Array  # [aligned tokens]
    arc_of: Array  # [tokens] or -1
    link: Array  # [tokens] the hypotheses that come to this token's arc straight from the same arc as it does


class _SlotLists(NamedTuple):
    """The tokens of each slot, as linked lists."""

    head: Array  # [slots]
    following: Array  # [tokens]
    hyp_of: Array  # [tokens]


@inner_kernel
def member(members: Array, arc: Arc, hyps: int) -> int:
    """The arc's token in the first of these hypotheses."""
    return members[arc.first_member + count_bits(arc.hyps & ((hyps & -hyps) - 1))]


@inlined
def members_of(members: Array, arc: Arc) -> Array:
    return members[arc.first_member : arc.first_member + count_bits(arc.hyps)]


def build_network(segments: Segments, hyps: Hypotheses, tokens: Tokens, slot_of: Array) -> Network:
    size = len(tokens)
    network = Network(
        empty_table(Arc, size), np.empty(size, np.int32), np.full(size, -1, np.int32), np.zeros(size, np.int64)
    )
    lists = _SlotLists(np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size, np.int8))
    return network._replace(arcs=network.arcs[: _build(segments, hyps, tokens, slot_of, lists, network)])


@in_place_kernel
def _build(
    segments: Segments, batch_hyps: Hypotheses, tokens: Tokens, slot_of: Array, lists: _SlotLists, network: Network
) -> int:
    arcs, members, arc_of, _ = network
    head, following, hyp_of = lists
    arc_count = member_count = 0
    for segment in segments:
        hyps, width = hyps_of(segment, batch_hyps), 0
        for hyp in hyps:
            width = max(width, slot_of[hyp.end - 1] + 1)
        head[:width] = -1
        for index in range(len(hyps) - 1, -1, -1):
            for token in range(hyps[index].first, hyps[index].end if segment.aligned >> index & 1 else 0):
                following[token], hyp_of[token] = head[slot_of[token]], index
                head[slot_of[token]] = token

        segment.first_arc = arc_count
        for slot in range(width):
            first_arc, present = arc_count, 0
            token = head[slot]
            while token >= 0:
                if arc_of[token] < 0:
                    arc = arcs[arc_count]
                    arc.hyps, arc.slot, arc.first_member = 0, slot, member_count
                    twin = token
                    while twin >= 0:
                        if tokens[twin].key == tokens[token].key:
                            arc.hyps |= 1 << hyp_of[twin]
                            arc_of[twin], members[member_count] = arc_count, twin
                            member_count += 1
                        twin = following[twin]
                    present |= arc.hyps
                    arc_count += 1
                token = following[token]
            for index in range(first_arc, arc_count):
                arcs[index].null_hyps = segment.aligned & ~present
        segment.end_arc = arc_count
        _link(arcs[segment.first_arc : arc_count], hyps, hyp_of, network)
    return arc_count


@inner_kernel
def _link(arcs: Table[Arc], hyps: Hypotheses, hyp_of: Array, network: Network) -> None:
    _, members, arc_of, link = network
    for arc in arcs:
        twins = members_of(members, arc)
        for token in twins:
            if link[token]:
                continue
            origin = arc_of[token - 1] if token > hyps[hyp_of[token]].first else -1
            together = 0
            for other in twins:
                if origin == (arc_of[other - 1] if other > hyps[hyp_of[other]].first else -1):
                    together |= 1 << hyp_of[other]
            for other in twins:
                if together >> hyp_of[other] & 1:
                    link[other] = together
