"""Fits a selecting profile to scores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from syscomb.combiner.analysis import Analyser
from syscomb.combiner.network.backbone import rank_hypotheses
from syscomb.combiner.reranking import rerank_request
from syscomb.combiner.selection import TEMPERATURE, TRAITS, hyp_traits
from syscomb.core.profile import Engine, LanguageModel, Profile, Selection
from syscomb.jit import Array
from syscomb.models.scorers.contract import Scorer, ScorerInfo
from syscomb.text.tokens import lm_sentences
from syscomb.tuning.margins import rounded, tuned_scorer
from syscomb.tuning.ratings import Ratings
from syscomb.tuning.regression import centred, comparable, ridge, spreads

Model = LanguageModel | ScorerInfo

# By feature: the weight that people's scores have given it, in their spread for its spread, and its worth in texts.
_PRIORS = {"agreement": (0.1, 300.0), "length": (0.0, 1000.0), "length_gap": (0.0, 1000.0)}
_NO_PRIOR = 0.0, 100.0
_HINT_PRIOR = 0.1, 30.0
_ENGINE_PULL = 30.0  # hypotheses
_MOST_WEIGHT = 0.45  # of three engines or more, so that the others can always outvote one
_LEAST_WEIGHT = 0.02  # of the best engine's


class _Hypotheses(NamedTuple):
    """The hypotheses that were heard, and that are their engine's best."""

    lines: Array
    engines: Array
    traits: Array  # [hypotheses, TRAITS]
    usual: Array  # tokens


class SelectionFit(NamedTuple):
    profile: Profile  # its scorers take any margin
    losses: Array  # [segments] the squared errors of its predictions


class SelectionFitter:
    """`hints` are [segments, engines] of a metric against references, or NaN. They speak for lines that are unrated."""

    def __init__(self, base: Profile, ratings: Ratings, scorer: Scorer | None, hints: Array | None = None) -> None:
        self._base, self._ratings, self._scorer, self._hints = base, ratings, scorer, hints
        self._hyps: dict[bytes, tuple[Profile, _Hypotheses]] = {}

    def fit(self, training: Array, models: Sequence[Model] = (), hinted: bool = False) -> SelectionFit:
        """training: a mask over the segments."""
        voting, hyps = self._weighed(training)
        scores = self._ratings.scores[hyps.lines, hyps.engines]
        rated = ~np.isnan(scores)
        blocks = [hyps.traits, *(self._model_features(model, voting, hyps) for model in models)]
        features = centred(np.hstack(blocks), hyps.lines)
        spread = spreads(features[rated & training[hyps.lines]])
        features = np.hstack([features / spread, self._engine_columns(hyps.engines, hyps.lines)])
        priors = [_PRIORS.get(name, _NO_PRIOR) for name in TRAITS] + [_NO_PRIOR] * (len(spread) - len(TRAITS))
        prior, pull = np.array(priors + [(0.0, _ENGINE_PULL)] * len(self._ratings.engines)).T

        lines = hyps.lines[rated]
        known, target = comparable(features[rated], scores[rated], lines, training[lines])
        if hinted:
            prior = self._prior_from_hints(features, hyps, training, prior, pull)
        weights = ridge(known[training[lines]], target[training[lines]], prior, pull)
        losses = np.bincount(lines, (known @ weights - target) ** 2, len(training))

        weights[: len(spread)] /= spread
        traits, *of_models, by_engine = np.split(weights, np.cumsum([block.shape[1] for block in blocks]))
        engines = dict(zip(self._ratings.engines, by_engine.round(4).tolist(), strict=True))
        selection = Selection(**dict(zip(TRAITS, map(rounded, traits), strict=True)), engines=engines)
        return SelectionFit(_with_models(voting.but(selection=selection), models, of_models), losses)

    def _engine_columns(self, engines: Array, lines: Array) -> Array:
        return centred(np.eye(len(self._ratings.engines))[engines], lines)

    def _weighed(self, training: Array) -> tuple[Profile, _Hypotheses]:
        """The profile in which better engines have more weight, and the hypotheses as it sees them."""
        if (key := training.tobytes()) not in self._hyps:
            merits = engine_merits(np.where(training[:, None], self._ratings.scores, np.nan))
            profile = self._base.but(
                mode="select", language_models=(), engines=votes_by_merit(self._ratings.engines, merits)
            )
            counted = Analyser(profile).count(self._ratings.segments)
            table, hyps = counted.segments, counted.hyps
            rank_hypotheses(table, hyps, counted.ngrams)
            traits, usual = hyp_traits(table, hyps)
            lines = np.repeat(np.arange(len(table)), table["end_hyp"] - table["first_hyp"])
            kept = (hyps["rank"] == 0) & (hyps["share"][:, 0] > 0)
            self._hyps[key] = profile, _Hypotheses(lines[kept], hyps["engine"][kept], traits[kept], usual[kept])
        return self._hyps[key]

    def _model_features(self, model: Model, profile: Profile, hyps: _Hypotheses) -> Array:
        """Only lines that have a score are worth a model's time."""
        assert self._scorer
        ratings = self._ratings
        texts = [ratings.texts[line][engine] for line, engine in zip(hyps.lines, hyps.engines, strict=True)]
        if isinstance(model, LanguageModel):
            return self._scorer.score(model.fingerprint, lm_sentences(texts)) / hyps.usual[:, None]
        requests, asked, features = [], [], np.zeros((len(texts), len(model.features)))
        for own in np.split(np.arange(len(texts)), np.flatnonzero(np.diff(hyps.lines)) + 1):
            if len(own) > 1 and not np.isnan(ratings.scores[line := hyps.lines[own[0]]]).all():
                heard = [ratings.engines[engine] for engine in hyps.engines[own]]
                if request := rerank_request(profile, ratings.segments[line], heard, [texts[hyp] for hyp in own]):
                    requests.append(request)
                    asked += own.tolist()
        if requests:
            features[asked] = self._scorer.rate(model.fingerprint, requests)
        return features

    def _prior_from_hints(
        self, features: Array, hyps: _Hypotheses, training: Array, prior: Array, pull: Array
    ) -> Array:
        """What all lines say of the metric, times what the rated ones say of the metric's worth."""
        assert self._hints is not None
        hints, scores = self._hints[hyps.lines, hyps.engines], self._ratings.scores[hyps.lines, hyps.engines]
        usable = ~np.isnan(hints) & training[hyps.lines]
        lines, rated = hyps.lines[usable], ~np.isnan(scores[usable])
        hints = centred(hints[usable, None], lines)
        hints /= spreads(hints)
        (worth,) = ridge(*comparable(hints[rated], scores[usable][rated], lines[rated]), *np.array([_HINT_PRIOR]).T)
        return ridge(features[usable], worth * hints[:, 0], prior, pull)


def engine_merits(scores: Array) -> Array:
    """From [segments, engines], each engine's mean in the scores' spread, drawn towards 0 where it has few.

    All are 0 unless they differ by more than chance, since the least difference in weight settles a tie in the vote.
    """
    lines, engines = np.nonzero(~np.isnan(scores))
    count = scores.shape[1]
    columns, target = comparable(np.eye(count)[engines] - 1 / count, scores[lines, engines], lines)
    merits = ridge(columns, target, np.zeros(count), np.full(count, _ENGINE_PULL))
    by_chance = count - 1 + 2 * np.sqrt(2 * (count - 1))  # about the 95th percentile of chi squared
    return merits * (np.square(columns @ merits).sum() > by_chance)


def votes_by_merit(names: Sequence[str], merits: Array) -> dict[str, Engine]:
    """None is silenced, since the vote on meaning needs them all."""
    trust = np.maximum(np.exp((merits - merits.max()) / TEMPERATURE), _LEAST_WEIGHT)
    while len(trust) > 2 and trust.max() > _MOST_WEIGHT * trust.sum():
        trust **= 0.95
    trust = (trust / trust.mean()).round(4).tolist()
    return {
        name: Engine(agreement=(own, own, own, own), votes=round(own * Engine().votes, 4))
        for name, own in zip(names, trust, strict=True)
    }


def _with_models(profile: Profile, models: Sequence[Model], weights: Sequence[Array]) -> Profile:
    lms, scorers = [], []
    for model, own in zip(models, weights, strict=True):
        if isinstance(model, LanguageModel):
            lms.append(model.model_copy(update={"weight": rounded(own[0]), "unknown_weight": rounded(own[1])}))
        else:
            scorers.append(tuned_scorer(model, own))
    return profile.but(language_models=lms, scorers=scorers)
