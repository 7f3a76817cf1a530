"""Adds scorers to a profile that was tuned on references."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from syscomb.combiner.reranking import scale_of
from syscomb.core.profile import Profile
from syscomb.core.records import Segment
from syscomb.jit import Array
from syscomb.models.scorers.contract import Scorer, ScorerInfo
from syscomb.tuning.fitting import Recipe
from syscomb.tuning.folds import FOLDS, document_numbers
from syscomb.tuning.margins import Shortlists, TuningScorer
from syscomb.tuning.nbest import NBestLists
from syscomb.tuning.objective import Objective, both_statistics, named_score
from syscomb.tuning.regression import centred, spreads
from syscomb.tuning.statistics import References
from syscomb.tuning.tuner import gain_interval
from syscomb.tuning.xbleu import xbleu

_PULL = 0.02  # points of the metric, for a scorer that weighs as much as all else does
_SHARPNESS = 3.0


class ScorerTrial(NamedTuple):
    """What a scorer adds to the metric, on documents that its weights were not fitted to."""

    name: str
    gain: float
    low: float  # of the 95% interval
    high: float

    @property
    def helps(self) -> bool:
        return self.low > 0


def try_scorers(
    profile: Profile,
    segments: Sequence[Segment],
    references: References,
    recipe: Recipe,
    scorer: Scorer,
    plates: Sequence[ScorerInfo],
) -> tuple[Profile, list[ScorerTrial]]:
    """Each is tried on top of those that helped before it. The other weights stay as they are."""
    folds, scorer, trials = document_numbers(segments) % FOLDS, TuningScorer(scorer), []
    for plate in plates:
        choices = _Choices(Shortlists(profile, segments, scorer), plate, references, recipe)
        without, held_out = choices.plain, choices.plain.copy()
        for fold in range(FOLDS):
            held_out[folds == fold] = choices.statistics(choices.fit(folds != fold))[folds == fold]
        gain = named_score(recipe.metric, held_out.sum(axis=0)) - named_score(recipe.metric, without.sum(axis=0))
        trials.append(
            ScorerTrial(plate.name, float(gain), *gain_interval(recipe.metric, held_out, without, recipe.seed))
        )
        if trials[-1].helps:
            tuned = choices.shortlists.tuned(plate, choices.fit(folds >= 0)[1:] * choices.units)
            profile = profile.but(scorers=(*profile.scorers, tuned))
    return profile, trials


class _Choices:
    """The first feature is a candidate's score without the scorer. The scorer's are scaled to vary as much."""

    def __init__(self, shortlists: Shortlists, plate: ScorerInfo, references: References, recipe: Recipe) -> None:
        self.shortlists, self._objective = shortlists, Objective(recipe.metric, 0.0)
        decoded, owners = shortlists.decoded, shortlists.owners
        numbers = centred(shortlists.numbers(plate), owners)
        self.units = np.nan_to_num(spreads(centred(shortlists.lags[:, None], owners)), posinf=1.0) / spreads(numbers)
        scales = np.array([scale_of(candidates) for candidates in decoded])[owners, None]
        self._features = scales * np.column_stack([-shortlists.lags, numbers * self.units])
        self._statistics = both_statistics(references, owners, shortlists.texts) if len(owners) else None
        self.plain = both_statistics(references, range(len(decoded)), [each.paths[0].text for each in decoded])

    def fit(self, training: Array) -> Array:
        start, chosen = np.eye(self._features.shape[1])[0], training[self.shortlists.owners]
        if not chosen.any():
            return start
        bounds = [(1.0, 1.0), *[(-np.inf, np.inf)] * (len(start) - 1)]
        return xbleu(self._lists(chosen), start, pull=_PULL, sharpness=_SHARPNESS, bounds=bounds)

    def statistics(self, weights: Array) -> Array:
        """[segments, statistics] of the winners."""
        statistics, owners = self.plain.copy(), self.shortlists.owners
        if len(owners):
            lists = self._lists(owners >= 0)
            winners = lists.best(weights)
            statistics[owners[winners]] = lists.statistics[winners]
        return statistics

    def _lists(self, chosen: Array) -> NBestLists:
        assert self._statistics is not None
        starts = np.flatnonzero(np.diff(self.shortlists.owners[chosen], prepend=-1, append=len(self.plain)))
        return NBestLists(self._features[chosen], self._statistics[chosen], starts, self._objective)
