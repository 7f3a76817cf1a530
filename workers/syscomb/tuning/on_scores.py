"""Tunes on people's scores, or a metric's. Only whole outputs have scores, so the profile selects."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from syscomb.core.profile import LanguageModel, Profile
from syscomb.core.records import Segment
from syscomb.jit import Array
from syscomb.models.scorers.contract import Scorer, ScorerInfo
from syscomb.tuning.fitting import only_engine
from syscomb.tuning.folds import FOLDS, document_numbers
from syscomb.tuning.margins import TuningScorer, rounded, with_margins
from syscomb.tuning.objective import both_statistics, named_score
from syscomb.tuning.ratings import Ratings, mean_score, resampled_means
from syscomb.tuning.selection_fit import Model, SelectionFitter
from syscomb.tuning.statistics import References
from syscomb.tuning.tuner import ALONE, Gain, Report, decode_texts, length_ratio, with_engines

_SURE = 1.0  # standard errors by which a model must lower the loss. A useless one raises it, so few get there by chance


class TunedOnScores(NamedTuple):
    profile: Profile
    gain: Gain
    dropped: list[str]  # the models that did not help


def reference_hints(ratings: Ratings, referenced: Sequence[Segment], references: References) -> Array:
    """[segments, engines] of chrF, or NaN for a segment with no reference."""
    places = {id(segment): place for place, segment in enumerate(referenced) if any(references.texts[place])}
    numbers = [number for number, segment in enumerate(ratings.segments) if id(segment) in places]
    own = [places[id(ratings.segments[number])] for number in numbers]
    hints = np.full(ratings.scores.shape, np.nan)
    for column in range(len(ratings.engines)):
        texts = [ratings.texts[number][column] for number in numbers]
        hints[numbers, column] = named_score("chrf", both_statistics(references, own, texts))
    return hints


def tune_on_scores(
    base: Profile,
    ratings: Ratings,
    hints: Array | None = None,
    scorer: Scorer | None = None,
    plates: Sequence[ScorerInfo] = (),
    seed: int = 0,
    report: Report = lambda *_: None,
) -> TunedOnScores:
    """`base` names the preset and the language models. `hints` are `reference_hints`."""
    if hints is None:
        ratings = ratings.part(ratings.rated_lines())
    segments, scorer = ratings.segments, scorer and TuningScorer(scorer)
    documents = document_numbers(segments)
    folds, rated = documents % FOLDS, ratings.rated_lines()
    fitter = SelectionFitter(with_engines(base, segments), ratings, scorer, hints)

    def losses(models: Sequence[Model], hinted: bool) -> Array:
        """By document, each from the fit that did not see it."""
        fits = [fitter.fit(folds != fold, models, hinted).losses for fold in range(FOLDS)]
        return np.bincount(documents, np.choose(folds, fits))

    hinted = hints is not None and losses([], True).sum() < losses([], False).sum()
    kept: list[Model] = []
    dropped = []
    offered: list[Model] = [*base.language_models, *plates]
    for done, model in enumerate(offered):
        report("Trying models", done, len(offered))
        saved = losses(kept, hinted) - losses([*kept, model], hinted)
        if saved.mean() > _SURE * saved.std(ddof=1) / np.sqrt(len(saved)):
            kept.append(model)
        else:
            dropped.append(_name(model))

    def fitted(training: Array) -> Profile:
        profile = fitter.fit(training, kept, hinted).profile
        return with_margins(profile, [segments[number] for number in rated[training[rated]]], scorer)

    texts = [""] * len(segments)
    for fold in range(FOLDS):
        report("Validating", fold, FOLDS + 1)
        numbers = rated[folds[rated] == fold]
        held_out = decode_texts(fitted(folds != fold), ratings.part(numbers).segments, scorer)
        for number, (text, _, _) in zip(numbers, held_out, strict=True):
            texts[number] = text
    report("Fitting", FOLDS, FOLDS + 1)
    gain = _gain(ratings, ratings.tally(texts), documents, seed)
    profile = fitted(folds >= 0)
    if gain.chosen == ALONE:
        profile, dropped = only_engine(with_engines(base, segments), gain.best_engine), list(map(_name, offered))
    tuned_on = {
        "segments": len(segments),
        "scores": int((~np.isnan(ratings.scores)).sum()),
        "documents": int(documents.max()) + 1,
        "references_helped": bool(hinted),
        "metric": "scores",
        "engine_scores": {name: rounded(float(mean_score(own))) for name, own in ratings.engine_tallies().items()},
        "validated_scores": {kind: rounded(score) for kind, score in gain.validated.items() if np.isfinite(score)},
        "chosen": gain.chosen,
        "gain_interval": [rounded(gain.low), rounded(gain.high)] if np.isfinite(gain.low) else None,
    }
    ratio = length_ratio(profile.but(scorers=()), segments, scorer)
    return TunedOnScores(profile.but(tuned_on=tuned_on, length_ratio=ratio), gain, dropped)


def _name(model: Model) -> str:
    return str(model.path) if isinstance(model, LanguageModel) else model.name


def _gain(ratings: Ratings, selected: Array, documents: Array, seed: int) -> Gain:
    """Scores are noisy, and one engine alone has nobody to outvote it, so selection must surely lose to be given up.

    The best engine is chosen in hindsight, which flatters it, the more so the fewer the scores.
    """
    alone = ratings.engine_tallies()
    best = max(alone, key=lambda name: float(mean_score(alone[name])))
    ours, theirs = resampled_means([selected, alone[best]], documents, seed)
    gains = (ours - theirs)[~np.isnan(ours - theirs)]
    low, high = np.percentile(gains, [2.5, 97.5]).tolist() if len(gains) else (np.nan, np.nan)
    validated = {ALONE: float(mean_score(alone[best])), "selection": float(mean_score(selected))}
    if high < 0:
        return Gain(best, validated[ALONE], validated, ALONE, 0.0, 0.0, alone[best])
    return Gain(best, validated[ALONE], validated, "selection", low, high, selected)
