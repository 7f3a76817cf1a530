"""Collects each segment's candidates: the best path of each useful length, the best whole row, and near misses."""

from typing import NamedTuple

import numpy as np

from syscomb.bits import count_bits, mix
from syscomb.decode.beam import EDGE, FREE_REACH, STATE, Lattice, backward, build_lattice, forward
from syscomb.decode.features import PATH, score_arcs, score_context
from syscomb.decode.guard import find_faults, row_bounds, steer
from syscomb.jit import Array, Record, Table, inner_kernel, kernel
from syscomb.limits import MAX_LENGTH_OFFSET
from syscomb.network.backbone import best_row
from syscomb.network.confusion import Network, member
from syscomb.network.ngrams import Ngrams
from syscomb.network.tables import SELECT

# A length is useful if some offset to the word-count weight makes it win.
_OFFSETS = MAX_LENGTH_OFFSET * np.array([0, 0.1, -0.1, 0.25, -0.25, 0.5, -0.5, 1, -1])
_REPAIRS = 8  # searches again after the guard refuses a path, each time pushing harder
_FIRST_PUSH, _HARDER = 0.25, 1.6
_CONSTRAINED_ALTERNATIVES = 16


class Search(NamedTuple):
    beam: int  # hypotheses per arc
    all_lengths: bool
    alternatives: int  # near misses to add, for language models and tuning


class _Found(NamedTuple):
    paths: Table
    steps: Array
    size: Array  # [1] paths so far; the next one is built in place after them


class _Scratch(NamedTuple):
    arc_scores: Array  # [arcs]
    adjustments: Array  # [arcs] the guard's steering
    counts: Array  # [entries]
    surplus: Array  # [entries]
    ahead: Array  # [states] best score up to the state
    edge_in: Array
    behind: Array  # [states] best score from it on
    edge_out: Array
    route: Array  # [tokens] the edges of one path
    promise: Array  # [edges] the best score of a path through it


@kernel
def search_paths(
    segments: Table,
    rows: Table,
    tokens: Table,
    ngrams: Ngrams,
    network: Network,
    splices: Array,
    expected: Array,
    weights: Array,
    how: Search,
) -> tuple[Array, Array]:
    """Return the PATH table, by segment and with each segment's best path first, and the paths' steps."""
    most_edges, path_room, step_room = 2, 1, 0
    for segment in segments:
        size, arcs = 0, segment.end_arc - segment.first_arc
        for row in rows[segment.first_row : segment.end_row]:
            size += row.end - row.first
        if segment.mode != SELECT:
            most_edges = max(most_edges, how.beam * (arcs * (FREE_REACH + 65) if segment.free else 2 * size) + 2)
        wanted = 2
        if how.all_lengths or segment.constrained:
            wanted = count_bits(segment.authors) + len(_OFFSETS) + how.alternatives + _CONSTRAINED_ALTERNATIVES
        path_room += wanted + 1
        step_room += size if segment.mode == SELECT else (wanted + 1) * arcs
    found = _Found(np.zeros(path_room, PATH), np.empty(step_room + len(tokens), np.int32), np.zeros(1, np.int64))
    lattice = Lattice(
        np.empty(most_edges, STATE), np.empty(most_edges, EDGE), np.empty(len(network.arcs) + 1, np.int32)
    )
    scratch = _Scratch(
        np.empty(len(network.arcs)),
        np.zeros(len(network.arcs)),
        np.empty(len(ngrams.entries), np.int32),
        np.zeros(len(ngrams.entries), np.int8),
        np.empty(most_edges),
        np.empty(most_edges, np.int32),
        np.empty(most_edges),
        np.empty(most_edges, np.int32),
        np.empty(len(tokens), np.int32),
        np.empty(most_edges),
    )
    for number, segment in enumerate(segments):
        if segment.authors:
            mine = rows[segment.first_row : segment.end_row]
            _search(
                number, segment, mine, tokens, ngrams, network, splices, expected, weights, how, lattice, scratch, found
            )
    return found.paths[: found.size[0]], found.steps


@inner_kernel
def _search(
    number: int,
    segment: Record,
    rows: Table,
    tokens: Table,
    ngrams: Ngrams,
    network: Network,
    splices: Array,
    expected: Array,
    weights: Array,
    how: Search,
    lattice: Lattice,
    scratch: _Scratch,
    found: _Found,
) -> None:
    first_path = found.size[0]
    wide = how.all_lengths or segment.constrained
    alternatives = max(how.alternatives, _CONSTRAINED_ALTERNATIVES * segment.constrained)
    score_arcs(segment, rows, tokens, network, expected, weights, scratch.arc_scores)
    every_row = wide and (alternatives > 0 or segment.mode == SELECT)
    _add_whole_rows(number, segment, rows, tokens, network, expected, weights, every_row, scratch.arc_scores, found)

    if segment.mode != SELECT:
        state_count, edge_count = build_lattice(
            segment, rows, network, splices, expected, scratch.arc_scores, weights, how.beam, lattice
        )
        states, edges = lattice.states[:state_count], lattice.edges[:edge_count]
        bounds = row_bounds(segment, rows, tokens)
        ceiling = np.inf
        for offset in _OFFSETS[: len(_OFFSETS) if wide else 1]:
            for repair in range(_REPAIRS + 1):
                final = forward(edges, states, scratch.adjustments, offset, scratch.ahead, scratch.edge_in)
                path = _draft(
                    number, scratch.edge_in[final], False, states, edges, rows, tokens, network, scratch, found
                )
                steps = found.steps[path.first : path.end]
                # A whole row needs no check, unless it is the search's way round a refusal.
                faults, is_new = 0, _is_new(found, first_path)
                if (path.splices and is_new) or repair:
                    faults = find_faults(
                        segment, rows, bounds, steps, tokens, ngrams, network, scratch.counts, scratch.surplus
                    )
                if not faults:
                    found.size[0] += is_new and path.score <= ceiling
                    break
                push = _FIRST_PUSH * _HARDER**repair
                steer(segment, faults, tokens, network, ngrams, scratch.surplus, push, scratch.adjustments)
            # Steering can turn up a better path later on. The winner must not depend on whether we looked.
            if offset == 0 and not alternatives:
                ceiling = -np.inf
                for other in found.paths[first_path : found.size[0]]:
                    ceiling = max(ceiling, other.score)

        if alternatives:
            _rate_edges(states, edges, scratch)
            wanted = found.size[0] + alternatives
            for _ in range(3 * alternatives):
                edge = _most_promising(scratch.promise[:edge_count])
                if edge < 0 or found.size[0] == wanted:
                    break
                path = _draft(number, edge, True, states, edges, rows, tokens, network, scratch, found)
                steps = found.steps[path.first : path.end]
                found.size[0] += _is_new(found, first_path) and (
                    not path.splices
                    or not find_faults(
                        segment, rows, bounds, steps, tokens, ngrams, network, scratch.counts, scratch.surplus
                    )
                )

    _best_first(found.paths[first_path : found.size[0] + 1])


@inner_kernel
def _next_path(number: int, found: _Found) -> Record:
    """The record after the accepted paths, with its steps after theirs."""
    path = found.paths[found.size[0]]
    path.first = 0
    for earlier in range(found.size[0] - 1, -1, -1):
        if found.paths[earlier].segment != found.paths[found.size[0] - 1].segment:
            break
        path.first = max(path.first, found.paths[earlier].end)
    path.segment, path.end, path.splices, path.score, path.key = number, path.first, 0, 0.0, 0
    return path


@inner_kernel
def _is_new(found: _Found, first_path: int) -> bool:
    """Whether no accepted path has the words of the draft."""
    for index in range(first_path, found.size[0]):
        if found.paths[index].key == found.paths[found.size[0]].key:
            return False
    return True


@inner_kernel
def _best_first(paths: Table) -> None:
    """The last record is spare."""
    best = 0
    for index in range(len(paths) - 1):
        best = index if paths[index].score > paths[best].score else best
    paths[-1] = paths[best]
    paths[best] = paths[0]
    paths[0] = paths[-1]


@inner_kernel
def _add_whole_rows(
    number: int,
    segment: Record,
    rows: Table,
    tokens: Table,
    network: Network,
    expected: Array,
    weights: Array,
    every_row: bool,
    arc_scores: Array,
    found: _Found,
) -> None:
    """Add the best author's row as it stands, or every author's."""
    first_path, best_score, best = found.size[0], -np.inf, 0
    waiting = segment.authors
    while waiting:
        index = best_row(rows, waiting)
        waiting &= ~(1 << index)
        score, two, three = 0.0, -1, -1
        for token in range(rows[index].first, rows[index].end):
            link, arc = network.link[token], network.arc_of[token]
            matching = link, two & link, three & link
            score += arc_scores[arc] + score_context(network.members, network.arcs[arc], matching, expected, weights)
            two, three = link, two & link
        if every_row:
            _draft_row(number, rows[index], score, tokens, found)
            found.size[0] += segment.constrained or _is_new(found, first_path)
        if score > best_score + 1e-9:
            best_score, best = score, index
    if not every_row:
        _draft_row(number, rows[best], best_score, tokens, found)
        found.size[0] += 1


@inner_kernel
def _draft_row(number: int, row: Record, score: float, tokens: Table, found: _Found) -> None:
    path = _next_path(number, found)
    path.score = score
    for token in range(row.first, row.end):
        found.steps[path.end] = token
        path.end += 1
        path.key = mix(path.key, tokens[token].key)


@inner_kernel
def _draft(
    number: int,
    through: int,
    onward: bool,
    states: Table,
    edges: Table,
    rows: Table,
    tokens: Table,
    network: Network,
    scratch: _Scratch,
    found: _Found,
) -> Record:
    """Build the best path through an edge, which is a final one unless `onward`, as the next record."""
    route, size, edge = scratch.route, 0, through
    while True:
        route[size] = edge
        size += 1
        if edges[edge].origin == 0:
            break
        edge = scratch.edge_in[edges[edge].origin]
    for index in range(size // 2):
        route[index], route[size - 1 - index] = route[size - 1 - index], route[index]
    while onward and scratch.edge_out[edges[route[size - 1]].target] >= 0:
        route[size] = scratch.edge_out[edges[route[size - 1]].target]
        size += 1

    path = _next_path(number, found)
    path.end = path.first + size
    author = -1  # known at the end of each stretch between splices, so the steps are written backwards
    for index in range(size - 1, -1, -1):
        step = edges[route[index]]
        state, token = states[step.target], step.token
        if state.authors != -1:
            author = best_row(rows, state.authors) if author < 0 else author
            token = member(network.members, network.arcs[state.arc], 1 << author)
        found.steps[path.first + index] = token
        path.score += step.score
        path.splices += step.spliced
        author = -1 if step.spliced else author
        scratch.promise[route[index]] = -np.inf
    for token in found.steps[path.first : path.end]:
        path.key = mix(path.key, tokens[token].key)
    return path


@inner_kernel
def _rate_edges(states: Table, edges: Table, scratch: _Scratch) -> None:
    forward(edges, states, scratch.adjustments, 0.0, scratch.ahead, scratch.edge_in)
    backward(edges, states, scratch.adjustments, scratch.behind, scratch.edge_out)
    for index, edge in enumerate(edges):
        own = edge.score + scratch.adjustments[states[edge.target].arc]
        scratch.promise[index] = scratch.ahead[edge.origin] + own + scratch.behind[edge.target]


@inner_kernel
def _most_promising(promise: Array) -> int:
    best, best_score = -1, -np.inf
    for index in range(len(promise)):
        if promise[index] > best_score:
            best, best_score = index, promise[index]
    return best
