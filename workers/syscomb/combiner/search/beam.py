"""Beam search over one segment's network."""

import numpy as np

from syscomb.combiner.features import SPLICES
from syscomb.combiner.features.scoring import Scoring, score_context
from syscomb.combiner.features.step import Step
from syscomb.combiner.network.confusion import Arc, Network, member
from syscomb.combiner.network.tables import ALL_HYPS, SENTENCE, Hypotheses
from syscomb.combiner.search.lattice import Edge, Lattice, State
from syscomb.combiner.view import SegmentView
from syscomb.jit import Array, inner_kernel
from syscomb.jit.bits import lowest_bit, without_lowest
from syscomb.jit.tables import Table

FREE_REACH = 48  # when words mix freely, how many arcs back a word may look for its predecessor
_START, _NO_ARC = -1, -2


@inner_kernel
def fill_lattice(view: SegmentView, splices: Array, scoring: Scoring, beam: int, lattice: Lattice) -> tuple[int, int]:
    """Return the numbers of states and of edges.

    A path follows a hypothesis, and leaves it only at splice points. In a free segment, any arc may follow any other.
    """
    segment, hyps, tokens, _, network = view
    arcs, members, arc_of, links = network
    states, edges, first_state, _ = lattice
    start, free = states[0], segment.free
    start.two, start.three, start.eligible, start.score, start.arc = ALL_HYPS, ALL_HYPS, segment.eligible, 0.0, _START
    state_count, edge_count = 1, 0
    for index in range(segment.first_arc, segment.end_arc):
        arc = arcs[index]
        first_state[index] = first_new = state_count
        first_edge, unlinked, origin = edge_count, arc.hyps & segment.eligible, index
        while True:
            if free:
                origin = _earlier_arc(arcs, segment.first_arc, index, origin)
                if origin == _NO_ARC:
                    break
                token, link = _token_after(arc, origin, hyps, network)
            elif unlinked:
                token = member(members, arc, unlinked)
                link = links[token]
                origin = arc_of[token - 1] if token > hyps[lowest_bit(unlinked)].first else _START
                unlinked &= ~link
            else:
                break
            first_source, end_source = (first_state[origin], first_state[origin + 1]) if origin >= 0 else (0, 1)
            for source in range(first_source, end_source):
                state = states[source]
                # Staying is free, so a path leaves a hypothesis only where it must, or else at the end of a sentence.
                leaving = state.eligible if segment.mode == SENTENCE else state.eligible & ~link
                heirs = 0
                while leaving and origin >= 0 and not free:
                    heirs |= splices[member(members, arcs[origin], leaving)]
                    leaving = without_lowest(leaving)
                staying, heirs = ALL_HYPS if free else state.eligible & link, heirs & link & ~state.eligible
                if not staying and not heirs:
                    continue
                three = state.two & link
                step = Step(arc, (link, three, state.three & link), members, tokens, scoring.expected)
                gain = scoring.arc_scores[index] + score_context(step, scoring.weights)
                for spliced in range(0 if staying else 1, 2 if heirs else 1):
                    eligible, score = heirs if spliced else staying, gain + scoring.weights[SPLICES] * spliced
                    target = first_new
                    while target < state_count and not (
                        states[target].three == three
                        and states[target].two == link
                        and states[target].eligible == eligible
                    ):
                        target += 1
                    new = states[target]
                    if target == state_count:
                        new.two, new.three, new.eligible, new.score, new.arc = link, three, eligible, -np.inf, index
                        state_count += 1
                    new.score = max(new.score, state.score + score)
                    edge = edges[edge_count]
                    edge.origin, edge.target, edge.token = source, target, token
                    edge.spliced, edge.score, edge.fluency = spliced, score, 0.0
                    edge_count += 1
        if state_count - first_new > beam:
            edge_count = first_edge + _prune(states, first_new, state_count, beam, edges[first_edge:edge_count])
            state_count = first_new + beam
        first_state[index + 1] = state_count
    return state_count, edge_count


@inner_kernel
def _earlier_arc(arcs: Table[Arc], first_arc: int, index: int, origin: int) -> int:
    """The next arc back from `origin` that reaches arc `index` over null arcs."""
    if origin == _START:
        return _NO_ARC
    earlier = origin - 1
    while earlier >= first_arc and arcs[earlier].slot == arcs[index].slot:
        earlier -= 1
    leaves_slot = origin < index and (earlier < first_arc or arcs[earlier].slot != arcs[origin].slot)
    if leaves_slot and (arcs[origin].null_hyps == 0 or index - origin >= FREE_REACH):
        return _NO_ARC
    return earlier if earlier >= first_arc else _START


@inner_kernel
def _token_after(arc: Arc, origin: int, hyps: Hypotheses, network: Network) -> tuple[int, int]:
    """A token of the arc, written straight after arc `origin` if any is, and the hypotheses that did so."""
    remaining = arc.hyps
    while remaining:
        token = member(network.members, arc, remaining)
        if origin == (network.arc_of[token - 1] if token > hyps[lowest_bit(remaining)].first else _START):
            return token, network.link[token]
        remaining &= ~network.link[token]
    return member(network.members, arc, arc.hyps), 0


@inner_kernel
def _prune(states: Table[State], first: int, end: int, beam: int, edges: Table[Edge]) -> int:
    """Keep the `beam` best of these states and the edges into them, and return the number of those edges."""
    kept = first
    for index in range(first, end):
        better = 0
        for other in range(first, end):
            better += states[other].score > states[index].score or (
                states[other].score == states[index].score and other < index
            )
        states[index].kept = kept if better < beam else -1
        kept += better < beam
    count = 0
    for index in range(len(edges)):
        target = states[edges[index].target].kept
        if target >= 0:
            edges[count] = edges[index]
            edges[count].target = target
            count += 1
    for index in range(first, end):
        if states[index].kept >= 0:
            states[states[index].kept] = states[index]
    return count
