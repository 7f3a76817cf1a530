"""The hypotheses that a beam search keeps, and the best ways through them."""

from typing import NamedTuple

import numpy as np

from syscomb.jit import Array, inner_kernel
from syscomb.jit.tables import Float64, Int32, Int64, Record, Table, empty_table


class State(Record):
    """Hypotheses on one arc that agree in the three sets of hypotheses have the same future, and merge."""

    two: Int64  # the hypotheses that wrote the last two words
    three: Int64
    eligible: Int64  # the hypotheses that wrote everything since the last splice
    score: Float64
    arc: Int32
    kept: Int32  # its final index while an arc is pruned
    ahead: Float64  # set by `forward`: the best score up to here, and that way's last edge
    edge_in: Int32
    edge_out: Int32  # set by `rate_edges`: the first edge of the best way on, or -1 at the end, and its score
    behind: Float64


class Edge(Record):
    origin: Int32
    target: Int32
    token: Int32
    spliced: Int32
    score: Float64
    fluency: Float64  # guides the search, but is no part of a path's score: the models rate whole texts afterwards
    promise: Float64  # set by `rate_edges`: the best score of a path through it


class Lattice(NamedTuple):
    """State 0 is the start. States and edges are in the order of their arcs."""

    states: Table[State]
    edges: Table[Edge]
    first_state: Array  # [arcs of the batch + 1]
    adjustments: Array  # [arcs of the batch] to their scores, by which the guard steers


def new_lattice(edges: int, arcs: int) -> Lattice:
    return Lattice(empty_table(State, edges), empty_table(Edge, edges), np.empty(arcs + 1, np.int32), np.zeros(arcs))


@inner_kernel
def forward(lattice: Lattice, offset: float) -> int:
    """Return the last edge of the best path, with `offset` added for every word."""
    states, edges, _, adjustments = lattice
    for state in states:
        state.ahead = -np.inf
    states[0].ahead = 0.0
    for index in range(len(edges)):
        edge = edges[index]
        target = states[edge.target]
        score = states[edge.origin].ahead + edge.score + edge.fluency + offset + adjustments[target.arc]
        if score > target.ahead:
            target.ahead, target.edge_in = score, index
    final = index = len(states) - 1
    while states[index].arc == states[-1].arc:
        final = index if states[index].ahead >= states[final].ahead else final
        index -= 1
    return states[final].edge_in


@inner_kernel
def rate_edges(lattice: Lattice) -> None:
    """Call it after `forward`."""
    states, edges, _, adjustments = lattice
    for state in states:
        state.behind, state.edge_out = 0.0 if state.arc == states[-1].arc else -np.inf, -1
    for index in range(len(edges) - 1, -1, -1):
        edge = edges[index]
        origin, target = states[edge.origin], states[edge.target]
        edge.promise = origin.ahead + (edge.score + edge.fluency + adjustments[target.arc]) + target.behind
        score = target.behind + edge.score + edge.fluency + adjustments[target.arc]
        if score >= origin.behind:
            origin.behind, origin.edge_out = score, index


@inner_kernel
def most_promising(edges: Table[Edge]) -> int:
    """-1 once every edge is on a path that has been drafted."""
    best, best_score = -1, -np.inf
    for index in range(len(edges)):
        if edges[index].promise > best_score:
            best, best_score = index, edges[index].promise
    return best
