"""Cross-validates several kinds of profile, and fits the best kind to the whole tuning set."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from syscomb.combiner.combination import Combination
from syscomb.core.errors import SyscombError
from syscomb.core.profile import Engine, Profile
from syscomb.core.records import Segment
from syscomb.jit import Array
from syscomb.models.scorers.contract import Scorer
from syscomb.tuning.fitting import Fitter, Recipe, only_engine
from syscomb.tuning.folds import FOLDS, document_numbers
from syscomb.tuning.objective import MetricName, both_statistics, named_score
from syscomb.tuning.statistics import References

Report = Callable[[str, float, float | None], None]

ALONE = "best engine alone"
_RESAMPLES = 1000
_CLAUSE_RULE_WORTH = 1.0  # points of the metric, at the low end of the interval


class Gain(NamedTuple):
    """Over the best engine, on segments that the profile was not fitted to."""

    best_engine: str
    best_score: float
    validated: dict[str, float]  # by kind of profile
    chosen: str
    low: float  # of the 95% interval
    high: float
    held_out: Array  # [segments, statistics] of the chosen kind

    @property
    def mean(self) -> float:
        return self.validated[self.chosen] - self.best_score


def with_engines(base: Profile, segments: Sequence[Segment]) -> Profile:
    names = sorted({name for segment in segments for name in segment.outputs})
    if not names:
        raise SyscombError("there is nothing to tune on; give outputs of some hundred segments")
    return base.but(engines=dict.fromkeys(names, Engine()))


def tune(
    base: Profile,
    segments: Sequence[Segment],
    references: References,
    recipe: Recipe = Recipe(),  # noqa: B008
    scorer: Scorer | None = None,
    report: Report = lambda *_: None,
) -> tuple[Profile, Gain]:
    """`base` names the preset and the models."""
    folds = document_numbers(segments) % FOLDS
    fitter = Fitter(with_engines(base, segments), segments, references, recipe, scorer)
    held_out = {ALONE: fitter.alone[fitter.best_engine]}
    for fold in range(FOLDS):
        report("Validating", fold, FOLDS + 1)
        for kind, profile in _kinds(fitter, folds != fold).items():
            statistics = held_out.setdefault(kind, np.zeros_like(fitter.alone[fitter.best_engine]))
            statistics[folds == fold] = _decoded_statistics(fitter, profile, folds == fold)

    report("Fitting", FOLDS, FOLDS + 1)
    validated = {
        kind: float(named_score(recipe.metric, statistics.sum(axis=0))) for kind, statistics in held_out.items()
    }
    chosen = max(validated, key=validated.__getitem__)  # the first, and simplest, of equals
    profile = only_engine(fitter.base, fitter.best_engine) if chosen == ALONE else _kinds(fitter, folds >= 0)[chosen]
    low, high = gain_interval(recipe.metric, held_out[chosen], held_out[ALONE], recipe.seed)
    gain = Gain(fitter.best_engine, fitter.scores[fitter.best_engine], validated, chosen, low, high, held_out[chosen])
    tuned_on = {
        "segments": len(segments),
        "references": max(map(len, references.texts)),
        "metric": recipe.metric,
        "tokenize": references.tokenize,
        "optimizer": recipe.optimizer,
        "seed": recipe.seed,
        "engine_scores": {name: round(score, 2) for name, score in fitter.scores.items()},
        "validated_scores": {kind: round(score, 2) for kind, score in validated.items()},
        "chosen": chosen,
        "gain_interval": [round(low, 2), round(high, 2)],
    }
    return profile.but(tuned_on=tuned_on, length_ratio=length_ratio(profile, segments, scorer)), gain


def _kinds(fitter: Fitter, training: Array) -> dict[str, Profile]:
    """From the simplest to the most tuned."""
    start = fitter.start(training).but(mode="word")
    tuned = fitter.tuned(start, training)
    if fitter.recipe.paper:
        return {"start": start, "words": tuned}
    if tuned.mixing == "clauses" and _clause_rule_costs_much(fitter, tuned, training):
        tuned = tuned.but(mixing="splices")
    equal = fitter.base.but(mode="word")
    return {"equal weights": equal, "selection": tuned.but(mode="select"), "start": start, "words": tuned}


def _clause_rule_costs_much(fitter: Fitter, tuned: Profile, training: Array) -> bool:
    """Engines that err often within a clause have little grammar for the rule to protect, and much to mend."""
    loose = _decoded_statistics(fitter, tuned.but(mixing="splices"), training)
    strict = _decoded_statistics(fitter, tuned, training)
    return gain_interval(fitter.recipe.metric, loose, strict, fitter.recipe.seed)[0] > _CLAUSE_RULE_WORTH


def _decoded_statistics(fitter: Fitter, profile: Profile, part: Array) -> Array:
    """[segments, statistics] of the profile's results. part: a mask over the segments."""
    numbers = np.flatnonzero(part).tolist()
    decoded = decode_texts(profile, [fitter.segments[number] for number in numbers], fitter.scorer)
    return both_statistics(fitter.references, numbers, [text for text, _, _ in decoded])


def decode_texts(profile: Profile, segments: Sequence[Segment], scorer: Scorer | None) -> list[tuple[str, int, int]]:
    """Each segment's combined text, its length and its source's length."""
    combination = Combination(profile, scorer)
    results = combination.finish(decoded := combination.decode(segments))
    return [
        (result.text, each.paths[0].length, each.source_length) for result, each in zip(results, decoded, strict=True)
    ]


def length_ratio(profile: Profile, segments: Sequence[Segment], scorer: Scorer | None) -> float | None:
    sourced = [segment for segment in segments if segment.source]
    lengths = [(length, source) for _, length, source in decode_texts(profile, sourced, scorer) if length and source]
    return round(sum(length for length, _ in lengths) / sum(source for _, source in lengths), 5) if lengths else None


def gain_interval(metric: MetricName, statistics: Array, baseline: Array, seed: int) -> tuple[float, float]:
    """By paired bootstrap over the segments."""
    random, count = np.random.default_rng(seed), len(statistics)
    draws = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(_RESAMPLES))
    totals = np.array([(draw @ statistics, draw @ baseline) for draw in draws])
    low, high = np.percentile(named_score(metric, totals[:, 0]) - named_score(metric, totals[:, 1]), [2.5, 97.5])
    return float(low), float(high)
