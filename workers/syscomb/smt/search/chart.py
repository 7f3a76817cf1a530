"""Bottom-up search with cube pruning (Chiang 2007) over a forest: a CKY chart, or packed dependency trees."""

import heapq
from typing import NamedTuple

import numpy as np

from syscomb.jit import Array, inner_kernel, kernel
from syscomb.jit.bits import as_int
from syscomb.smt.search.graph import ARC, NONE, Graph, Rules, copy_state, new_graph, same_state, settle
from syscomb.smt.target.lms import END, MAX_LMS, Lms, advance
from syscomb.smt.target.ngram_table import EMPTY

# A state is the language models' states after the last word, and then the first words, padded with NONE.
_FIRST_WORD = MAX_LMS
_LN10 = float(np.log(10))
EDGE = np.dtype(
    [
        ("head", np.int32),  # nodes are numbered so that tails come before heads. The last is the goal.
        ("left", np.int32),
        ("right", np.int32),
        ("group", np.int32),
        ("swap", np.int32),  # for a merge of two blocks, 1 if they change places and -1 if not; otherwise 0
        ("logit", np.float32),  # the source words' part of the log odds of a swap
    ]
)


class ChartSettings(NamedTuple):
    beam: int  # items in a node
    candidates: int  # popped for a node
    swap_weight: float
    swap_logits: Array  # [2, target words]: the part of the first word of the left block, and of the right


class _Cell(NamedTuple):
    """The node that is being filled."""

    edges: Array
    pool: Array
    states: Array
    inner: Array  # scratch for the states of a part out of context
    is_goal: bool


@inner_kernel
def _join(graph: Graph, lms: Lms, state: Array, inner: Array, length: int, item: int) -> tuple[float, int]:
    """Append an item to `length` words. Its first words are scored again, until their context makes no difference."""
    part, change, settled = graph.states[item], 0.0, False
    for model in range(MAX_LMS):
        inner[model] = EMPTY
    for at in range(_FIRST_WORD, len(part)):
        if part[at] == NONE:
            break
        if _FIRST_WORD + length < len(state):
            state[_FIRST_WORD + length] = part[at]
        length += 1
        settled = settled or same_state(state, inner, 0, MAX_LMS)
        if not settled:
            change += advance(lms, state, part[at]) - advance(lms, inner, part[at])
    if settled or part[-1] != NONE:
        copy_state(part, state, MAX_LMS)
    return change, length


@inner_kernel
def _combine(
    graph: Graph, rules: Rules, lms: Lms, settings: ChartSettings, cell: _Cell, slot: int, at: tuple[int, int, int, int]
) -> float:
    """Put the candidate at (edge, rule's rank, left item, right item) in a slot of the pool, and return its score."""
    cube, rank, left, right = at
    edge, arc, state, rule = cell.edges[cube], cell.pool[slot], cell.states[slot], rules.ranked[rank]
    for index in range(len(state)):
        state[index] = EMPTY if index < _FIRST_WORD else NONE
    if cell.is_goal:
        copy_state(lms.begin, state, len(lms.begin))
    score, length, order = rules.scores[rule], as_int(0), 0.0
    for symbol in rules.symbols[rules.starts[rule] : rules.starts[rule + 1]]:
        if symbol < 0:
            item = left if symbol == -1 else right
            change, length = _join(graph, lms, state, cell.inner, length, item)
            score += graph.arcs[item].score + change
        else:
            if _FIRST_WORD + length < len(state):
                state[_FIRST_WORD + length] = symbol
            score, length = score + advance(lms, state, symbol), length + 1
    if edge.swap:
        logit = np.float64(edge.logit)
        for side, item in enumerate((left, right)):
            if 0 <= graph.states[item, _FIRST_WORD] < settings.swap_logits.shape[1]:
                logit += settings.swap_logits[side, graph.states[item, _FIRST_WORD]]
        order = -np.log1p(np.exp(-edge.swap * logit)) / _LN10
        score += settings.swap_weight * order
    if cell.is_goal:
        score += advance(lms, state, END)
        for index in range(len(state)):
            state[index] = NONE  # so that all end in one item
    arc.score, arc.order, arc.rule, arc.left, arc.right, arc.cube, arc.rank = (
        score,
        order,
        rule,
        left,
        right,
        cube,
        rank,
    )
    return score


@kernel
def chart_search(edges: Array, rules: Rules, lms: Lms, settings: ChartSettings) -> Graph:
    """The edges are sorted by head. Those with a tail that got no item are passed over."""
    nodes, width = edges[-1].head + 1, _FIRST_WORD + lms.context
    graph = new_graph(nodes * settings.beam, nodes * settings.candidates, width)
    firsts = np.zeros(nodes + 1, np.int64)  # each node's first item
    slots = len(edges) + 3 * settings.candidates
    pool, states, inner = np.empty(slots, ARC), np.empty((slots, width), np.int32), np.empty(MAX_LMS, np.int32)
    cube = 0
    for node in range(nodes):
        cell = _Cell(edges, pool, states, inner, node == nodes - 1)
        waiting = [(0.0, 0)][:0]
        while cube < len(edges) and edges[cube].head == node:
            left, right = as_int(edges[cube].left), as_int(edges[cube].right)
            if (left == NONE or firsts[left] < firsts[left + 1]) and (
                right == NONE or firsts[right] < firsts[right + 1]
            ):
                rank = rules.groups[edges[cube].group]
                at = cube, rank, NONE if left == NONE else firsts[left], NONE if right == NONE else firsts[right]
                heapq.heappush(waiting, (-_combine(graph, rules, lms, settings, cell, len(waiting), at), len(waiting)))
            cube += 1
        kept, slot = waiting[:0], len(waiting)
        while waiting and len(kept) < settings.candidates:
            negated, best = heapq.heappop(waiting)
            heapq.heappush(kept, (-negated, best))
            arc = pool[best]
            index, rank, left, right = as_int(arc.cube), as_int(arc.rank), as_int(arc.left), as_int(arc.right)
            edge = edges[index]
            # An axis moves on only while those before it are at their start, so no corner is reached twice.
            best_rule = rank == rules.groups[edge.group]
            for allowed, at in (
                (rank + 1 < rules.groups[edge.group + 1], (index, rank + 1, left, right)),
                (best_rule and left != NONE and left + 1 < firsts[edge.left + 1], (index, rank, left + 1, right)),
                (
                    best_rule and right != NONE and left == firsts[edge.left] and right + 1 < firsts[edge.right + 1],
                    (index, rank, left, right + 1),
                ),
            ):
                if allowed:
                    heapq.heappush(waiting, (-_combine(graph, rules, lms, settings, cell, slot, at), slot))
                    slot += 1
        settle(graph, pool, states, kept, settings.beam)
        firsts[node + 1] = graph.used[0]
    return graph
