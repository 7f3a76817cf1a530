"""Puts a language model inside the search, at the cost of one question for all of a batch's lattices.

Each lattice is filled twice: once to list its edges' n-grams, and once to search it with their scores.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from syscomb.combiner.features.scoring import Scoring, score_arcs
from syscomb.combiner.network.confusion import member
from syscomb.combiner.network.tables import ORDERS, SELECT
from syscomb.combiner.search.beam import fill_lattice
from syscomb.combiner.search.lattice import Lattice, State
from syscomb.combiner.view import BatchView, SegmentView, view_of
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import mix
from syscomb.jit.tables import Int32, Int64, Record, Table, empty_table
from syscomb.text.scanner import END

# From n-grams, as `Scorer.score` takes them, to what each adds to a path's score.
NgramScores = Callable[[Sequence[str]], Array]

_FIRST_ROOM = 1 << 18  # edges


class EdgeNgram(Record):
    key: Int64
    first: Int32  # the tokens before the edge's own, which some hypothesis has in this order
    end: Int32
    token: Int32


class Guide(NamedTuple):
    words: Sequence[str]  # [tokens] as models know them, with "" for END
    scores: NgramScores


def score_edges(batch: BatchView, lattices: tuple[Array, Scoring, int, Lattice], guide: Guide) -> Array:
    """For the edges of all lattices, in order. lattices: the splice points, the scoring, the beam, room for one."""
    words, scores = guide
    listed = empty_table(EdgeNgram, _FIRST_ROOM)
    while (count := _list_ngrams(batch, *lattices, listed)) > len(listed):
        listed = empty_table(EdgeNgram, count)
    _, distinct, places = np.unique(listed["key"][:count], return_index=True, return_inverse=True)
    padded = ["", *words]  # before the batch's first token stands no END
    ngrams = [
        " ".join([*padded[first + 1 : end + 1], words[token]]) for _, first, end, token in listed[distinct].tolist()
    ]
    return scores(ngrams)[places]


@in_place_kernel
def _list_ngrams(
    batch: BatchView, splices: Array, scoring: Scoring, beam: int, room: Lattice, listed: Table[EdgeNgram]
) -> int:
    """Return the number of edges, even if they do not fit."""
    count = 0
    for number in range(len(batch.segments)):
        view = view_of(batch, number)
        if not view.segment.eligible or view.segment.mode == SELECT:
            continue
        score_arcs(view, scoring)
        for edge in room.edges[: fill_lattice(view, splices, scoring, beam, room)[1]]:
            if count < len(listed):
                _describe(view, room.states[edge.origin], edge.token, listed[count])
            count += 1
    return count


@inner_kernel
def _describe(view: SegmentView, state: State, token: int, ngram: EdgeNgram) -> None:
    """A state knows as many of its last words as some hypothesis wrote together, up to three."""
    tokens, last, size = view.tokens, -1, 1
    if state.arc >= 0:
        arc = view.network.arcs[state.arc]
        last = member(view.network.members, arc, state.three or state.two or arc.hyps)
        size = ORDERS - 1 if state.three else 2 if state.two else 1
    ngram.key, ngram.first, ngram.end, ngram.token = mix(0, tokens[token].key), last + 1, last + 1, token
    for _ in range(size):
        ngram.first -= 1
        ngram.key = mix(ngram.key, tokens[ngram.first].key)
        if tokens[ngram.first].flags & END:
            break
