"""Reads a path off a lattice."""

import numpy as np

from syscomb.combiner.network.confusion import Network, member
from syscomb.combiner.network.tables import ALL_ROWS, best_row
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
    author = heir = -1  # known at the end of each stretch between splices, which is why routes run backwards
    for index in range(len(route)):
        edge = lattice.edges[route[index]]
        state, route[index] = lattice.states[edge.target], edge.token
        if state.authors != ALL_ROWS:
            if author < 0:
                author = best_row(view.rows, _handing_over(state, heir, view.network, splices))
            route[index] = member(view.network.members, view.network.arcs[state.arc], 1 << author)
        path.score += edge.score
        path.splices += edge.spliced
        if edge.spliced:
            author, heir = -1, author
        edge.promise = -np.inf


@inner_kernel
def _handing_over(state: State, heir: int, network: Network, splices: Array) -> int:
    """The state's authors from which the text may pass to row `heir`: they share their words, not their spelling."""
    if heir < 0:
        return state.authors
    able, waiting = 0, state.authors
    while waiting:
        if splices[member(network.members, network.arcs[state.arc], waiting)] >> heir & 1:
            able |= waiting & -waiting
        waiting = without_lowest(waiting)
    return as_int(able)
