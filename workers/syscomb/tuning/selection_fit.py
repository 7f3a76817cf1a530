"""Fits a selecting profile to scores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from syscomb.combiner.analysis import Analyser
from syscomb.combiner.network.backbone import rank_rows
from syscomb.combiner.reranking import contest_of
from syscomb.combiner.selection import TRAITS, row_traits
from syscomb.core.profile import Engine, LanguageModel, Profile, Selection
from syscomb.jit import Array
from syscomb.models.scorers.contract import Scorer, ScorerInfo
from syscomb.text.tokens import lm_sentences
from syscomb.tuning.margins import rounded, tuned_scorer
from syscomb.tuning.ratings import Ratings
from syscomb.tuning.regression import centred, comparable, ridge, spreads

Model = LanguageModel | ScorerInfo

# By feature: the weight that people's scores have given it, in their spread for its spread, and the rows that is worth.
_PRIORS = {"agreement": (0.1, 300.0), "length": (0.0, 1000.0), "length_gap": (0.0, 1000.0)}
_NO_PRIOR = 0.0, 100.0
_HINT_PRIOR = 0.1, 30.0
_ENGINE_PULL = 30.0  # rows
_TEMPERATURE = 0.2  # an engine that is better by this much of the scores' spread has e times the say
_MOST_SAY = 0.45  # of three engines or more, so that the others can always outvote one
_LEAST_SAY = 0.02  # of the best engine's


class _Rows(NamedTuple):
    """The hypotheses that were heard, and that are their engine's best."""

    lines: Array
    engines: Array
    traits: Array  # [rows, TRAITS]
    usual: Array  # tokens


class SelectionFit(NamedTuple):
    profile: Profile  # its scorers take any margin
    losses: Array  # [segments] the squared errors of its predictions


class SelectionFitter:
    """`hints` are [segments, engines] of a metric against references, or NaN. They speak for lines that are unrated."""

    def __init__(self, base: Profile, ratings: Ratings, scorer: Scorer | None, hints: Array | None = None) -> None:
        self._base, self._ratings, self._scorer, self._hints = base, ratings, scorer, hints
        self._rows: dict[bytes, tuple[Profile, _Rows]] = {}

    def fit(self, training: Array, models: Sequence[Model] = (), hinted: bool = False) -> SelectionFit:
        """training: a mask over the segments."""
        voting, rows = self._weighed(training)
        scores = self._ratings.scores[rows.lines, rows.engines]
        rated = ~np.isnan(scores)
        blocks = [rows.traits, *(self._model_features(model, voting, rows) for model in models)]
        features = centred(np.hstack(blocks), rows.lines)
        spread = spreads(features[rated & training[rows.lines]])
        features = np.hstack([features / spread, self._engine_columns(rows.engines, rows.lines)])
        priors = [_PRIORS.get(name, _NO_PRIOR) for name in TRAITS] + [_NO_PRIOR] * (len(spread) - len(TRAITS))
        prior, pull = np.array(priors + [(0.0, _ENGINE_PULL)] * len(self._ratings.engines)).T

        lines = rows.lines[rated]
        known, target = comparable(features[rated], scores[rated], lines)
        if hinted:
            prior = self._prior_from_hints(features, rows, training, prior, pull)
        weights = ridge(known[training[lines]], target[training[lines]], prior, pull)
        losses = np.bincount(lines, (known @ weights - target) ** 2, len(training))

        weights[: len(spread)] /= spread
        traits, *of_models, by_engine = np.split(weights, np.cumsum([block.shape[1] for block in blocks]))
        engines = dict(zip(self._ratings.engines, by_engine.round(4).tolist(), strict=True))
        selection = Selection(**dict(zip(TRAITS, map(rounded, traits), strict=True)), engines=engines)
        return SelectionFit(_with_models(voting.but(selection=selection), models, of_models), losses)

    def _engine_columns(self, engines: Array, lines: Array) -> Array:
        return centred(np.eye(len(self._ratings.engines))[engines], lines)

    def _weighed(self, training: Array) -> tuple[Profile, _Rows]:
        """The profile in which better engines have more say, and the rows as it sees them."""
        if (key := training.tobytes()) not in self._rows:
            merits = engine_merits(np.where(training[:, None], self._ratings.scores, np.nan))
            profile = self._base.but(
                mode="select", language_models=(), engines=votes_by_merit(self._ratings.engines, merits)
            )
            counted = Analyser(profile).count(self._ratings.segments)
            table, rows = counted.segments, counted.rows
            rank_rows(table, rows, counted.ngrams)
            traits, usual = row_traits(table, rows)
            lines = np.repeat(np.arange(len(table)), table["end_row"] - table["first_row"])
            kept = (rows["rank"] == 0) & (rows["share"][:, 0] > 0)
            self._rows[key] = profile, _Rows(lines[kept], rows["engine"][kept], traits[kept], usual[kept])
        return self._rows[key]

    def _model_features(self, model: Model, profile: Profile, rows: _Rows) -> Array:
        """Only lines that have a score are worth a model's time."""
        assert self._scorer
        ratings = self._ratings
        texts = [ratings.texts[line][engine] for line, engine in zip(rows.lines, rows.engines, strict=True)]
        if isinstance(model, LanguageModel):
            return self._scorer.score(model.fingerprint, lm_sentences(texts)) / rows.usual[:, None]
        contests, asked, features = [], [], np.zeros((len(texts), len(model.features)))
        for own in np.split(np.arange(len(texts)), np.flatnonzero(np.diff(rows.lines)) + 1):
            if len(own) > 1 and not np.isnan(ratings.scores[line := rows.lines[own[0]]]).all():
                heard = [ratings.engines[engine] for engine in rows.engines[own]]
                if contest := contest_of(profile, ratings.segments[line], heard, [texts[row] for row in own]):
                    contests.append(contest)
                    asked += own.tolist()
        if contests:
            features[asked] = self._scorer.rate(model.fingerprint, contests)
        return features

    def _prior_from_hints(self, features: Array, rows: _Rows, training: Array, prior: Array, pull: Array) -> Array:
        """What all lines say of the metric, times what the rated ones say of the metric's worth."""
        assert self._hints is not None
        hints, scores = self._hints[rows.lines, rows.engines], self._ratings.scores[rows.lines, rows.engines]
        usable = ~np.isnan(hints) & training[rows.lines]
        lines, rated = rows.lines[usable], ~np.isnan(scores[usable])
        hints = centred(hints[usable, None], lines)
        hints /= spreads(hints)
        (worth,) = ridge(*comparable(hints[rated], scores[usable][rated], lines[rated]), *np.array([_HINT_PRIOR]).T)
        return ridge(features[usable], worth * hints[:, 0], prior, pull)


def engine_merits(scores: Array) -> Array:
    """From [segments, engines], each engine's mean in the scores' spread, drawn towards 0 where it has few.

    All are 0 unless they differ by more than chance, since the least difference in say settles a tie in the vote.
    """
    lines, engines = np.nonzero(~np.isnan(scores))
    count = scores.shape[1]
    columns, target = comparable(np.eye(count)[engines] - 1 / count, scores[lines, engines], lines)
    merits = ridge(columns, target, np.zeros(count), np.full(count, _ENGINE_PULL))
    by_chance = count - 1 + 2 * np.sqrt(2 * (count - 1))  # about the 95th percentile of chi squared
    return merits * (np.square(columns @ merits).sum() > by_chance)


def votes_by_merit(names: Sequence[str], merits: Array) -> dict[str, Engine]:
    """None is silenced, since the vote on meaning needs them all."""
    say = np.maximum(np.exp((merits - merits.max()) / _TEMPERATURE), _LEAST_SAY)
    while len(say) > 2 and say.max() > _MOST_SAY * say.sum():
        say **= 0.95
    say = (say / say.mean()).round(4).tolist()
    return {
        name: Engine(agreement=(own, own, own, own), votes=round(own * Engine().votes, 4))
        for name, own in zip(names, say, strict=True)
    }


def _with_models(profile: Profile, models: Sequence[Model], weights: Sequence[Array]) -> Profile:
    lms, scorers = [], []
    for model, own in zip(models, weights, strict=True):
        if isinstance(model, LanguageModel):
            lms.append(model.model_copy(update={"weight": rounded(own[0]), "unknown_weight": rounded(own[1])}))
        else:
            scorers.append(tuned_scorer(model, own))
    return profile.but(language_models=lms, scorers=scorers)
