"""Scores arcs, steps and hypotheses. This is all that the search knows of the features."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from syscomb.combiner.features import ARC_FEATURES, CONTEXT_FEATURES, NAMES, VOTES
from syscomb.combiner.features.step import Feature, Step
from syscomb.combiner.network.tables import ALL_HYPS, SELECT, HypothesisState
from syscomb.combiner.view import SegmentView
from syscomb.jit import Array, inlined, inner_kernel
from syscomb.jit.bits import lowest_bit, without_lowest
from syscomb.jit.compose import in_turn

_Weighted = Callable[[tuple[Step, Array], float], float]


class Scoring(NamedTuple):
    weights: Array
    expected: Array  # [tokens, ORDERS]
    arc_scores: Array  # [arcs] set by score_arcs


def _weighted_sum(features: Mapping[str, Feature]) -> _Weighted:
    def term(column: int, feature: Feature) -> _Weighted:
        @inlined
        def add(subject: tuple[Step, Array], score: float) -> float:
            return score + subject[1][column] * feature(subject[0])

        return add

    return in_turn(term(NAMES.index(name), feature) for name, feature in features.items())


_add_arc_features, _add_context_features = _weighted_sum(ARC_FEATURES), _weighted_sum(CONTEXT_FEATURES)


@inner_kernel
def score_arcs(view: SegmentView, scoring: Scoring) -> None:
    """What each arc scores whatever comes before it.

    An arc's votes count against those for its slot's null arc, so that a path need not visit the slots that it skips.
    """
    segment, hyps, tokens, _, network = view
    for index in range(segment.first_arc, segment.end_arc):
        arc = network.arcs[index]
        step = Step(arc, (ALL_HYPS, ALL_HYPS, ALL_HYPS), network.members, tokens, scoring.expected)
        score = _add_arc_features((step, scoring.weights), 0.0)
        voting = (arc.hyps | arc.null_hyps) if segment.mode != SELECT else 0
        while voting:
            hyp = hyps[lowest_bit(voting)]
            votes = hyp.vote_scale if arc.hyps & voting & -voting else -hyp.vote_scale
            score += scoring.weights[VOTES + hyp.engine] * votes
            voting = without_lowest(voting)
        scoring.arc_scores[index] = score


@inner_kernel
def score_context(step: Step, weights: Array) -> float:
    """What a step scores beyond its arc."""
    return _add_context_features((step, weights), 0.0)


@inner_kernel
def score_hyp(view: SegmentView, hyp: HypothesisState, scoring: Scoring) -> float:
    arcs, members, arc_of, links = view.network
    score, two, three = 0.0, ALL_HYPS, ALL_HYPS
    for token in range(hyp.first, hyp.end):
        link, arc = links[token], arc_of[token]
        step = Step(arcs[arc], (link, two & link, three & link), members, view.tokens, scoring.expected)
        score += scoring.arc_scores[arc] + score_context(step, scoring.weights)
        two, three = link, two & link
    return score
