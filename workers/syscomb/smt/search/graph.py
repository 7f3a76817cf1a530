"""The search graph that every decoder builds. Hypotheses with equal states share an item and keep their arcs."""

import heapq
from typing import NamedTuple

import numpy as np

from syscomb.jit import Array, inner_kernel, kernel

NONE = -1
ARC = np.dtype(
    [
        ("score", np.float64),  # of the best derivation that ends with this arc
        ("order", np.float64),  # the value here of the search's own feature: distortion, or the block order
        ("rule", np.int32),
        ("left", np.int32),  # the item in the rule's first gap; for a rule without gaps, the item that it follows
        ("right", np.int32),
        ("next", np.int32),  # another arc into the same item
        ("cube", np.int32),  # while it is a candidate, the grid or edge that it came from
        ("rank", np.int32),  # and its rule's place in `Rules.ranked`
    ]
)


class Rules(NamedTuple):
    """One sentence's translation options, in groups that share a source side."""

    symbols: Array  # target words; -1 and -2 are the gaps
    starts: Array
    scores: Array  # without the language models
    estimates: Array  # with them, out of context
    ranked: Array  # rules, group by group, the best estimate first
    groups: Array  # each group's start in `ranked`


class Graph(NamedTuple):
    arcs: Array  # arc i is the best one into item i; the other arcs follow those
    states: Array  # [items, width]
    used: Array  # the number of items, and the end of the other arcs. The last item is the goal.


@kernel
def new_graph(items: int, arcs: int, width: int) -> Graph:
    return Graph(np.empty(items + arcs, ARC), np.empty((items, width), np.int32), np.array([0, items]))


@inner_kernel
def same_state(one: Array, other: Array, start: int, end: int) -> bool:
    while start < end and one[start] == other[start]:
        start += 1
    return start == end


@inner_kernel
def copy_state(source: Array, target: Array, end: int) -> None:
    for index in range(end):
        target[index] = source[index]


@kernel
def settle(graph: Graph, pool: Array, states: Array, chosen: list[tuple[float, int]], beam: int) -> None:
    """Turn a heap of (priority, candidate) into at most `beam` new items, the best first."""
    order = np.empty(len(chosen), np.int64)
    for place in range(len(order) - 1, -1, -1):
        order[place] = heapq.heappop(chosen)[1]
    width, first = states.shape[1], graph.used[0]
    slots = np.full(2 * len(order) + 1, NONE)
    for candidate in order:
        hashed = 0
        for value in states[candidate]:
            hashed = (hashed + value) * 0x2545F4914F6CDD1D
        slot = (hashed >> 33) % len(slots)
        while slots[slot] != NONE and not same_state(graph.states[slots[slot]], states[candidate], 0, width):
            slot = (slot + 1) % len(slots)
        item = slots[slot]
        if item != NONE:
            arc = graph.used[1]
            graph.arcs[arc] = pool[candidate]
            graph.arcs[arc].next, graph.arcs[item].next = graph.arcs[item].next, arc
            graph.used[1] += 1
        elif graph.used[0] - first < beam:
            item = slots[slot] = graph.used[0]
            graph.arcs[item] = pool[candidate]
            graph.arcs[item].next = NONE
            copy_state(states[candidate], graph.states[item], width)
            graph.used[0] += 1
