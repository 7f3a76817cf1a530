"""Rates whole hypotheses for selection, by what people's scores have shown to matter."""

import numpy as np

from syscomb.combiner.network.tables import Hypotheses, Segments
from syscomb.core.profile import Selection
from syscomb.jit import Array

TRAITS = "agreement", "length", "length_gap", "score"
TEMPERATURE = 0.2  # an engine that is better by this much of the scores' spread has e times the weight
_MOST_SCORE = 1e12  # keeps sums finite


def hyp_traits(segments: Segments, hyps: Hypotheses) -> tuple[Array, Array]:
    """[hypotheses, TRAITS], and [hypotheses] the mean length of each one's segment in tokens."""
    owner = np.repeat(np.arange(len(segments)), segments["end_hyp"] - segments["first_hyp"])
    share, length = hyps["share"][:, 0], np.maximum(hyps["end"] - hyps["first"], 1)
    usual = np.maximum(np.bincount(owner, share * length)[owner], 1)
    score = hyps["score"].clip(-_MOST_SCORE, _MOST_SCORE)
    scored = ~np.isnan(score) & (share > 0)
    mean = np.bincount(owner, np.where(scored, score, 0)) / np.maximum(np.bincount(owner, scored), 1)
    ratio = np.log(length / usual)
    # MBR utility includes one's own vote. That is cut to an equal share, or a favourite would always agree most.
    own, equal = (2 * length - 1) / (length + usual - 1), 1 / np.maximum(np.bincount(owner, share > 0)[owner], 1)
    agreement = (hyps["utility"] - share * own) * (1 - equal) / np.maximum(1 - share, 1e-6) + equal * own
    return np.column_stack([agreement, ratio, abs(ratio), np.where(scored, score - mean[owner], 0)]), usual


def merit_terms(
    selection: Selection, engines: list[str], segments: Segments, hyps: Hypotheses, trust: Array | None
) -> Array:
    """[hypotheses, TRAITS and the engine]. They grow with the segment's length, as a path's score does."""
    traits, usual = hyp_traits(segments, hyps)
    by_engine = np.array([*(selection.engines.get(name, 0.0) for name in engines), 0.0])
    weighted = traits * [getattr(selection, name) for name in TRAITS]
    engine_terms = by_engine[hyps["engine"]]
    if trust is not None:
        engine_terms = engine_terms + TEMPERATURE * np.log(trust)
        weighted[_in_unequal_pair(segments, hyps, trust), TRAITS.index("agreement")] = 0
    return usual[:, None] * np.column_stack([weighted, engine_terms])


def _in_unequal_pair(segments: Segments, hyps: Hypotheses, trust: Array) -> Array:
    """Two voters agree with each other equally, but for their lengths. So trust decides, where it differs."""
    chosen = np.zeros(len(hyps), bool)
    for first, end in segments[["first_hyp", "end_hyp"]].tolist():
        voters = trust[first:end][hyps["share"][first:end, 0] > 0]
        chosen[first:end] = len(voters) == 2 and voters[0] != voters[1]
    return chosen
