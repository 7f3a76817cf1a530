"""Left-to-right beam search over phrases, with one stack for each number of source words covered.

A stack is filled from grids, each a hypothesis and a group of options for a span. They are worked through either with
early pruning (Moore and Quirk 2007) or by cube pruning (Huang and Chiang 2007).
"""

import heapq
from typing import NamedTuple

import numpy as np

from syscomb.jit import Array, inner_kernel, kernel
from syscomb.jit.bits import as_int
from syscomb.smt.search.graph import ARC, NONE, Graph, Rules, copy_state, new_graph, same_state, settle
from syscomb.smt.target.lms import END, MAX_LMS, Lms, advance

# After the language models' states: the first word not covered, a bit for each covered word from there on, and the
# end of the last phrase.
_GAP, _BITS, _END, _WIDTH = range(MAX_LMS, MAX_LMS + 4)
_GRID = np.dtype(
    [("rest", np.float64), *((name, np.int32) for name in ("item", "group", "gap", "bits", "end", "jump"))]
)


class BeamSettings(NamedTuple):
    beam: int  # items in a stack
    candidates: int  # considered for a stack
    distortion_limit: int  # at most 30
    distortion_weight: float
    future_distortion: bool
    early_pruning: bool
    cube_pruning: bool


class Spans(NamedTuple):
    """The groups of options for each span. That from i, of length k, has the index i * longest + k - 1."""

    groups: Array
    starts: Array
    longest: int


@kernel
def _future_scores(length: int, spans: Spans, rules: Rules) -> Array:
    """The best estimate for the words from i up to j."""
    future = np.zeros((length + 1, length + 1))
    for start in range(length - 1, -1, -1):
        for end in range(start + 1, length + 1):
            future[start, end] = -np.inf
            for size in range(1, min(spans.longest, end - start) + 1):
                span = start * spans.longest + size - 1
                for group in spans.groups[spans.starts[span] : spans.starts[span + 1]]:
                    best = rules.estimates[rules.ranked[rules.groups[group]]]
                    future[start, end] = max(future[start, end], best + future[start + size, end])
    return future


@inner_kernel
def _add_grids(
    grids: Array, count: int, item: int, state: Array, size: int, spans: Spans, future: Array, settings: BeamSettings
) -> int:
    """Add a grid for every span of `size` words by which the item may go on."""
    length, limit = len(future) - 1, settings.distortion_limit
    gap, bits, last_end = state[_GAP], state[_BITS], state[_END]
    for start in range(gap, min(gap + max(limit - size, 0), last_end + limit, length - size) + 1):
        span, phrase = start * spans.longest + size - 1, (1 << size) - 1 << start - gap
        if bits & phrase or spans.starts[span] == spans.starts[span + 1]:
            continue
        new_gap, new_bits, end = as_int(gap), bits | phrase, start + size
        while new_bits & 1:
            new_gap, new_bits = new_gap + 1, new_bits >> 1
        rest, free_from, jumps, offset = 0.0, new_gap, abs(end - new_gap), 0
        while new_bits >> offset:
            if new_bits >> offset & 1:
                rest, free_from, jumps = rest + future[free_from, new_gap + offset], new_gap + offset + 1, jumps + 1
            offset += 1
        rest += future[free_from, length]
        jump = abs(start - last_end)
        if new_gap == length:
            jump += jumps  # to the end of the sentence
        elif settings.future_distortion:
            rest += settings.distortion_weight * jumps
        for group in spans.groups[spans.starts[span] : spans.starts[span + 1]]:
            grid = grids[count]
            grid.item, grid.group, grid.gap, grid.bits, grid.end = item, group, new_gap, new_bits, end
            grid.jump, grid.rest, count = jump, rest, count + 1
    return count


class _Stack(NamedTuple):
    """The stack that is being filled."""

    grids: Array
    pool: Array  # candidate arcs
    states: Array
    distortion_weight: float
    is_last: bool


@inner_kernel
def _extend(graph: Graph, rules: Rules, lms: Lms, stack: _Stack, slot: int, cube: int, item: int, rank: int) -> float:
    """Put a candidate in a slot of the pool, and return its priority."""
    grid, arc, state, rule = stack.grids[cube], stack.pool[slot], stack.states[slot], rules.ranked[rank]
    copy_state(graph.states[item], state, MAX_LMS)
    state[_GAP], state[_BITS], state[_END] = grid.gap, grid.bits, grid.end
    score = graph.arcs[item].score + rules.scores[rule] + stack.distortion_weight * grid.jump
    for at in range(rules.starts[rule], rules.starts[rule + 1]):
        score += advance(lms, state, rules.symbols[at])
    if stack.is_last:
        score += advance(lms, state, END)
        copy_state(graph.states[0], state, _WIDTH)  # so that all end in one item
    arc.score, arc.order, arc.rule, arc.left, arc.right, arc.cube, arc.rank = (
        score,
        grid.jump,
        rule,
        item,
        NONE,
        cube,
        rank,
    )
    return score + grid.rest


@kernel
def _prune_early(
    graph: Graph, rules: Rules, lms: Lms, stack: _Stack, settings: BeamSettings
) -> list[tuple[float, int]]:
    """Ask the language models only about options whose estimate beats the worst candidate kept."""
    waiting = []
    for cube in range(len(stack.grids)):
        grid = stack.grids[cube]
        before = graph.arcs[grid.item].score + stack.distortion_weight * grid.jump + grid.rest
        waiting.append((-before - rules.estimates[rules.ranked[rules.groups[grid.group]]], cube))
    heapq.heapify(waiting)
    kept = waiting[:0]
    slot = 0
    while waiting:
        negated, cube = heapq.heappop(waiting)
        grid = stack.grids[cube]
        first = rules.groups[grid.group]
        for rank in range(first, rules.groups[grid.group + 1]):
            estimate = rules.estimates[rules.ranked[rank]] - rules.estimates[rules.ranked[first]] - negated
            if settings.early_pruning and len(kept) == settings.candidates and estimate < kept[0][0]:
                if rank == first:
                    return kept
                break
            heapq.heappush(kept, (_extend(graph, rules, lms, stack, slot, cube, as_int(grid.item), rank), slot))
            slot = heapq.heappop(kept)[1] if len(kept) > settings.candidates else len(kept)
    return kept


@kernel
def _prune_cubes(
    graph: Graph, rules: Rules, lms: Lms, stack: _Stack, siblings: Array, pops: int
) -> list[tuple[float, int]]:
    """Each grid's rows are its item and that item's siblings, and its columns are the options."""
    waiting = []
    for cube in range(len(stack.grids)):
        item, rank = as_int(stack.grids[cube].item), rules.groups[stack.grids[cube].group]
        waiting.append((-_extend(graph, rules, lms, stack, cube, cube, item, rank), cube))
    heapq.heapify(waiting)
    kept = waiting[:0]
    slot = len(waiting)
    while waiting and len(kept) < pops:
        negated, best = heapq.heappop(waiting)
        heapq.heappush(kept, (-negated, best))
        cube, item, rank = as_int(stack.pool[best].cube), as_int(stack.pool[best].left), stack.pool[best].rank
        group = stack.grids[cube].group
        for next_item, next_rank in (
            (item, rank + 1),
            (siblings[item] if rank == rules.groups[group] else NONE, rank + 0),
        ):
            if next_item != NONE and next_rank < rules.groups[group + 1]:
                heapq.heappush(waiting, (-_extend(graph, rules, lms, stack, slot, cube, next_item, next_rank), slot))
                slot += 1
    return kept


@kernel
def beam_search(length: int, spans: Spans, rules: Rules, lms: Lms, settings: BeamSettings) -> Graph:
    """Rule 0 must be empty: it starts every derivation."""
    graph = new_graph(length * settings.beam + 1, length * settings.candidates, _WIDTH)
    graph.states[0].fill(0)
    copy_state(lms.begin, graph.states[0], len(lms.begin))
    start = graph.arcs[0]
    start.score, start.order, start.rule, start.left, start.right, start.next = 0.0, 0.0, 0, NONE, NONE, NONE
    graph.used[0] = 1
    future = _future_scores(length, spans, rules)
    firsts = np.zeros(length + 2, np.int64)  # each stack's first item
    firsts[1] = 1
    siblings = np.full(len(graph.states), NONE)  # the next item that differs only in its last words
    follows = np.zeros(len(graph.states), np.bool_)
    widest = 0
    for span in range(len(spans.starts) - 1):
        widest = max(widest, spans.starts[span + 1] - spans.starts[span])
    grids = np.empty(settings.beam * spans.longest * (settings.distortion_limit + 1) * widest, _GRID)
    for covered in range(1, length + 1):
        count = as_int(0)
        for size in range(1, min(spans.longest, covered) + 1):
            for item in range(firsts[covered - size], firsts[covered - size + 1]):
                if not follows[item]:
                    count = _add_grids(grids, count, item, graph.states[item], size, spans, future, settings)
        slots = count + 2 * settings.candidates
        pool, states = np.empty(slots, ARC), np.empty((slots, _WIDTH), np.int32)
        stack = _Stack(grids[:count], pool, states, settings.distortion_weight, covered == length)
        if settings.cube_pruning:
            kept = _prune_cubes(graph, rules, lms, stack, siblings, settings.candidates)
        else:
            kept = _prune_early(graph, rules, lms, stack, settings)
        settle(graph, pool, states, kept, settings.beam)
        firsts[covered + 1] = graph.used[0]
        for item in range(firsts[covered], graph.used[0] if settings.cube_pruning else 0):
            for other in range(item + 1, graph.used[0]):
                if same_state(graph.states[item], graph.states[other], _GAP, _WIDTH):
                    siblings[item], follows[other] = other, True
                    break
    return graph
