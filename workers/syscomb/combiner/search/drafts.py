"""Reads a path off a lattice."""

import numpy as np

from syscomb.combiner.network.confusion import Network, member
from syscomb.combiner.network.tables import ALL_HYPS, best_hyp
from syscomb.combiner.search.found import FoundPath
from syscomb.combiner.search.lattice import Lattice, State
from syscomb.combiner.view import SegmentView
from syscomb.jit import Array, inner_kernel
from syscomb.jit.bits import as_int, without_lowest


@inner_kernel
def trace_route(lattice: Lattice, through: int, route: Array) -> int:
    """List the edges of the best path through an edge, from the last to the first, and return their number."""
    states, edges, size, edge = lattice.states, lattice.edges, 0, through
    while states[edges[edge].target].arc != states[-1].arc:
        edge = states[edges[edge].target].edge_out
        size += 1
    edge = through
    for index in range(size - 1, -1, -1):
        edge = route[index] = states[edges[edge].target].edge_out
    route[size] = through
    while edges[route[size]].origin:
        route[size + 1] = states[edges[route[size]].origin].edge_in
        size += 1
    return size + 1


@inner_kernel
def follow_route(view: SegmentView, splices: Array, lattice: Lattice, route: Array, path: FoundPath) -> None:
    """Add up the path's score and splices, and replace each edge of the route by the token to write for it."""
    writer = successor = -1  # known at the end of each stretch between splices, which is why routes run backwards
    for index in range(len(route)):
        edge = lattice.edges[route[index]]
        state, route[index] = lattice.states[edge.target], edge.token
        if state.eligible != ALL_HYPS:
            if writer < 0:
                writer = best_hyp(view.hyps, _handing_over(state, successor, view.network, splices))
            route[index] = member(view.network.members, view.network.arcs[state.arc], 1 << writer)
        path.score += edge.score
        path.splices += edge.spliced
        if edge.spliced:
            writer, successor = -1, writer
        edge.promise = -np.inf


@inner_kernel
def _handing_over(state: State, successor: int, network: Network, splices: Array) -> int:
    """The state's hypotheses from which the text may pass to `successor`: they share words, not spelling."""
    if successor < 0:
        return state.eligible
    able, waiting = 0, state.eligible
    while waiting:
        if splices[member(network.members, network.arcs[state.arc], waiting)] >> successor & 1:
            able |= waiting & -waiting
        waiting = without_lowest(waiting)
    return as_int(able)
