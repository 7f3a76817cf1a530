"""Collects a segment's candidates: the best path of each useful length, the best whole hypothesis, and near misses."""

from typing import NamedTuple

import numpy as np

from syscomb.combiner.features.scoring import Scoring, score_arcs
from syscomb.combiner.network.tables import MAX_HYPS, SELECT, Hypotheses, Segments, hyps_of
from syscomb.combiner.rules.guard import steer
from syscomb.combiner.search.beam import FREE_REACH, fill_lattice
from syscomb.combiner.search.drafts import follow_route, trace_route
from syscomb.combiner.search.fluency import Guide, score_edges
from syscomb.combiner.search.found import Found, FoundPath, is_new, put_best_first, replace_all, start_path
from syscomb.combiner.search.hypotheses import add_hypotheses
from syscomb.combiner.search.lattice import Lattice, forward, most_promising, new_lattice, rate_edges
from syscomb.combiner.search.path_constraints import PathConstraints, SearchWork, check_path
from syscomb.combiner.view import BatchView, SegmentView, view_of
from syscomb.core.limits import MAX_LENGTH_OFFSET
from syscomb.jit import in_place_kernel, inlined, inner_kernel
from syscomb.jit.bits import as_int, count_bits
from syscomb.jit.tables import zeroed_table

# A length is useful if some offset to the word-count weight makes it win.
_OFFSETS = MAX_LENGTH_OFFSET * np.array([0, 0.1, -0.1, 0.25, -0.25, 0.5, -0.5, 1, -1])
_REPAIRS = 8  # searches again after the guard refuses a path, each time pushing harder
_PATIENCE = 3  # repairs, once a path is allowed, in the hope of one that falls less short
_FIRST_PUSH, _HARDER = 0.25, 1.6
_CONSTRAINED_ALTERNATIVES = 16


class SearchPlan(NamedTuple):
    beam: int  # hypotheses per arc
    all_lengths: bool
    alternatives: int  # near misses to add, for language models and tuning


def search_paths(
    batch: BatchView, constraints: PathConstraints, scoring: Scoring, plan: SearchPlan, guide: Guide | None = None
) -> Found:
    edges, paths, steps = _room_needed(batch.segments, batch.hyps, plan)
    arcs, tokens = len(batch.network.arcs), len(batch.tokens)
    found = Found(zeroed_table(FoundPath, paths), np.empty(steps + tokens, np.int32))
    room = new_lattice(edges, arcs)
    fluency = score_edges(batch, (constraints.splices, scoring, plan.beam, room), guide) if guide else np.empty(0)
    work = SearchWork(constraints, np.empty(arcs), np.empty(tokens, np.int32), np.empty((2, MAX_HYPS)), found, fluency)
    return Found(found.paths[: _search(batch, scoring, plan, room, work)], found.steps)


@in_place_kernel
def _room_needed(segments: Segments, batch_hyps: Hypotheses, plan: SearchPlan) -> tuple[int, int, int]:
    """The edges of the largest lattice, and the paths and steps of all segments."""
    edges, paths, steps = 2, 1, 0
    for segment in segments:
        size, arcs = 0, segment.end_arc - segment.first_arc
        for hyp in hyps_of(segment, batch_hyps):
            size += hyp.end - hyp.first
        if segment.mode != SELECT:
            edges = max(edges, plan.beam * (arcs * (FREE_REACH + MAX_HYPS + 1) if segment.free else 2 * size) + 2)
        wanted = 2 + _REPAIRS
        if plan.all_lengths or segment.constrained:
            wanted = (
                count_bits(segment.eligible) + len(_OFFSETS) + _REPAIRS + plan.alternatives + _CONSTRAINED_ALTERNATIVES
            )
        paths += wanted + 1
        steps += size if segment.mode == SELECT else (wanted + 1) * arcs
    return edges, paths, steps


@in_place_kernel
def _search(batch: BatchView, scoring: Scoring, plan: SearchPlan, room: Lattice, work: SearchWork) -> int:
    """Return the number of paths."""
    count = first_edge = 0
    for number in range(len(batch.segments)):
        view, first = view_of(batch, number), count
        segment = view.segment
        if not segment.eligible:
            continue
        wide = plan.all_lengths or segment.constrained
        alternatives = max(plan.alternatives, _CONSTRAINED_ALTERNATIVES * segment.constrained)
        score_arcs(view, scoring)
        every_hyp = wide and (alternatives > 0 or segment.mode == SELECT)
        count, least = add_hypotheses(number, view, scoring, every_hyp, work, count)
        if segment.mode != SELECT:
            states, edges = fill_lattice(view, work.constraints.splices, scoring, plan.beam, room)
            lattice = Lattice(room.states[:states], room.edges[:edges], room.first_state, room.adjustments)
            for index in range(edges if len(work.fluency) else 0):
                lattice.edges[index].fluency = work.fluency[first_edge + index]
            first_edge += edges
            so_far = as_int(first), as_int(count), as_int(least)
            count = _add_mixes(number, view, lattice, SearchPlan(plan.beam, wide, alternatives), work, so_far)
        put_best_first(work.found.paths[first : count + 1])
    return count


@inner_kernel
def _add_mixes(
    number: int, view: SegmentView, lattice: Lattice, plan: SearchPlan, work: SearchWork, so_far: tuple[int, int, int]
) -> int:
    """Add the lattice's best paths that the guard accepts, and that fall no shorter in the vote than the hypotheses do.

    so_far: the range of the segment's paths, and their shortfall.
    """
    found, ceiling, scratch = work.found, np.inf, work.constraints.scratch
    first, count, least = so_far
    for offset in _OFFSETS[: len(_OFFSETS) if plan.all_lengths else 1]:
        refused = short = 0  # the key of the path that the rules last spoke of, and its shortfall
        for repair in range(_REPAIRS + 1):
            path = _draft(number, view, lattice, forward(lattice, offset), work, count)
            new, aim = is_new(found, first, count, view.tokens), 0 if offset == 0 else least
            if not new and least <= aim and not repair:
                break
            if path.key != refused:
                short = check_path(view, found.steps[path.first : path.end], path.splices > 0, work)
                if short < least and offset == 0:
                    replace_all(found, first, count)
                    count, least = first + 1, short
                else:
                    count += short <= least and new and path.score <= ceiling
                refused = path.key
            if short <= aim or (short == least and repair >= _PATIENCE):
                break
            steer(view, scratch, work.by_arc, _FIRST_PUSH * _HARDER**repair, lattice.adjustments)
        # Steering can turn up a better path later on. The winner must not depend on whether we looked.
        if offset == 0 and not plan.alternatives:
            ceiling = -np.inf
            for index in range(first, count):
                ceiling = max(ceiling, found.paths[index].score)

    if plan.alternatives:
        forward(lattice, 0.0)
        rate_edges(lattice)
    wanted = count + plan.alternatives
    for _ in range(3 * plan.alternatives):
        edge = most_promising(lattice.edges)
        if edge < 0 or count == wanted:
            break
        path = _draft(number, view, lattice, edge, work, count)
        if is_new(found, first, count, view.tokens):
            count += check_path(view, found.steps[path.first : path.end], path.splices > 0, work) <= least
    return count


@inlined
def _draft(number: int, view: SegmentView, lattice: Lattice, through: int, work: SearchWork, count: int) -> FoundPath:
    """Build the best path through an edge, as the record after the `count` accepted ones."""
    route = work.route[: trace_route(lattice, through, work.route)]
    path = start_path(work.found, count, number, len(route))
    follow_route(view, work.constraints.splices, lattice, route, path)
    for index in range(len(route)):
        work.found.steps[path.end - 1 - index] = route[index]
    return path
