"""Errors by people's scores, against the engine that they rank first on the tune half. Lower is better."""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from benchmarks.quality.kept_vectors import add_encoder_arguments, kept_encoder
from benchmarks.quality.rated import RatedHalf, load_rated
from benchmarks.suites import Suite, fastchrf_mbr, parse_suites, print_row, unisson_vote, with_interval
from syscomb import Segment
from syscomb.core.profile import Profile
from syscomb.models.scorers.contract import Scorer, ScorerInfo
from syscomb.models.scorers.estimators import UsersEstimator
from syscomb.models.scorers.in_process import InProcessScorer
from syscomb.models.scorers.rating_queue import RatingQueue
from syscomb.tuning.by_scorer import tune_by_scorers
from syscomb.tuning.folds import FOLDS, document_numbers
from syscomb.tuning.on_scores import reference_hints, tune_on_scores
from syscomb.tuning.reference_free import tune_without_references
from syscomb.tuning.tuner import decode_texts, with_engines

Opened = tuple[Scorer, list[ScorerInfo]]
Selector = Callable[[RatedHalf, RatedHalf], Sequence[str]]  # from the tuning data and the test's, to the test's texts

BASELINE, ESTIMATOR = "People's best engine", "XCOMET-QE alone"
_PAIRS = [
    ("Tuned on scores", "Tuned on references"),
    ("Tuned on scores", "fastchrf MBR"),
    ("Tuned on scores", "unisson, by its nearest whole text"),
    ("No profile, `select`", "No profile, `select` by path features"),
    ("Tuned on scores, with the encoder", "Tuned on scores"),
    ("Tuned on scores, with XCOMET-QE", ESTIMATOR),
]
_FEW = 0.1  # of the lines


def _texts(profile: Profile, segments: Sequence[Segment], scorer: Scorer | None = None) -> list[str]:
    return [text for text, _, _ in decode_texts(profile, segments, scorer)]


def _by_column(test: RatedHalf, columns: np.ndarray | int) -> list[str]:
    rows = test.ratings(test.errors).texts
    return [row[column] for row, column in zip(rows, np.broadcast_to(columns, len(rows)), strict=True)]


def _nearest(test: RatedHalf, mixed: Sequence[str]) -> list[str]:
    """Nobody scored a mixed text, so the engine's text that is most like it stands in. That hides what mixing does."""
    import fastchrf

    rows = test.ratings(test.errors).texts
    return _by_column(test, np.array(fastchrf.pairwise_chrf([[text] for text in mixed], rows))[:, 0].argmax(axis=1))


def on_scores(tune: RatedHalf, test: RatedHalf, encoder: Opened | tuple[()] = ()) -> list[str]:
    profile = tune_on_scores(Profile(), tune.ratings(-tune.errors), None, *encoder).profile
    return _texts(profile, test.segments, *encoder[:1])


def on_few_scores(tune: RatedHalf, test: RatedHalf, with_references: bool) -> list[str]:
    is_rated = np.random.default_rng(0).random((len(tune.errors), 1)) < _FEW
    ratings = tune.ratings(np.where(is_rated, -tune.errors, np.nan))
    hints = reference_hints(ratings, tune.segments, tune.half.by_segment) if with_references else None
    return _texts(tune_on_scores(Profile(), ratings, hints).profile, test.segments)


def with_estimates(tune: RatedHalf, test: RatedHalf) -> list[str]:
    profile = tune_on_scores(Profile(), tune.ratings(-tune.errors, tune.estimated_segments)).profile
    return _texts(profile, test.estimated_segments)


def by_scorer(tune: RatedHalf, test: RatedHalf, opened: Opened, keep: bool) -> list[str]:
    profile = tune_by_scorers(with_engines(Profile(), tune.segments), tune.segments, *opened)
    return _texts(profile if keep else profile.but(scorers=()), test.segments, opened[0])


def by_estimator(tune: RatedHalf, test: RatedHalf, keep: bool) -> list[str]:
    """Its published scores stand in for the model."""
    known = {
        (segment.source, text): score
        for part in (tune, test)
        for segment, row in zip(part.segments, part.estimates.tolist(), strict=True)
        for text, score in zip(segment.outputs.values(), row, strict=True)
    }

    def estimate(segments: list[dict]) -> list[list[float]]:
        return [[known[each["source"], text] for text in each["candidates"]] for each in segments]

    scorer = InProcessScorer({}, [RatingQueue(UsersEstimator("xcomet", None, estimate))], np.inf)
    return by_scorer(tune, test, (scorer, scorer.raters()), keep)


def selectors(encoder: Opened | None, has_estimates: bool) -> dict[str, Selector]:
    select = Profile(mode="select")
    listed: dict[str, Selector] = {
        BASELINE: lambda tune, test: _by_column(test, tune.errors.mean(axis=0).argmin()),
        "The engine with the best BLEU": lambda tune, test: test.half.outputs[tune.half.ranked_engines()[0]],
        "fastchrf MBR": lambda tune, test: fastchrf_mbr(test.half),
        "unisson, by its nearest whole text": lambda tune, test: _nearest(
            test, unisson_vote(test.half.only(tune.half.ranked_engines()))
        ),
        "No profile, by its nearest whole text": lambda tune, test: _nearest(test, test.half.combined()),
        "No profile, `select` by path features": lambda tune, test: _texts(
            with_engines(select, test.segments), test.segments
        ),
        "No profile, `select`": lambda tune, test: _texts(select, test.segments),
        "Tuned on agreement": lambda tune, test: _texts(
            tune_without_references(with_engines(select, tune.segments), tune.segments), test.segments
        ),
        "Tuned on references": lambda tune, test: test.half.combined(tune.half.tuned(), mode="select"),
        "Tuned on scores": on_scores,
        "On a tenth of the scores": partial(on_few_scores, with_references=False),
        "On a tenth of the scores, and references": partial(on_few_scores, with_references=True),
    }
    if encoder:
        listed["Tuned on scores, with the encoder"] = partial(on_scores, encoder=encoder)
        listed["Tuned by the encoder alone"] = partial(by_scorer, opened=encoder, keep=True)
        listed["Weights by the encoder, which then goes"] = partial(by_scorer, opened=encoder, keep=False)
    if has_estimates:
        listed[ESTIMATOR] = lambda tune, test: _by_column(test, test.estimates.argmax(axis=1))
        listed["Tuned on scores, with XCOMET-QE"] = with_estimates
        listed["Tuned by XCOMET-QE alone"] = partial(by_estimator, keep=True)
        listed["Weights by XCOMET-QE, which then goes"] = partial(by_estimator, keep=False)
    return listed


def splits(suite: Suite, tune: RatedHalf, held_out: RatedHalf) -> Iterator[tuple[RatedHalf, np.ndarray]]:
    """What to tune on, and the lines to measure on. The tune half is measured by cross-validation."""
    if suite.held_out == "test":
        yield tune, np.arange(len(held_out.errors))
        return
    folds = document_numbers(tune.segments) % FOLDS
    for fold in range(FOLDS):
        yield tune.lines(np.flatnonzero(folds != fold)), np.flatnonzero(folds == fold)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_encoder_arguments(parser)
    parser.add_argument("--rows", nargs="+", default=[""], metavar="WORDS", help="only the selectors with these words")
    suites, given = parse_suites(parser)
    encoder, random = given.encoder and kept_encoder(given.encoder, given.vectors), np.random.default_rng(0)
    totals: dict[str, dict[str, np.ndarray]] = defaultdict(dict)  # the errors of all lines, and then of each resample
    for suite in suites:
        tune, held_out = load_rated(suite.folder / "tune"), load_rated(suite.folder / suite.held_out)
        draws = np.vstack([np.ones(len(held_out.errors)), held_out.resamples(random)])
        totals["A random engine"][suite.name] = draws @ held_out.errors.mean(axis=1)
        for name, selector in selectors(encoder, tune.estimates is not None).items():
            if name in (BASELINE, ESTIMATOR) or any(words in name for words in given.rows):
                errors = np.zeros(len(held_out.errors))
                for training, lines in splits(suite, tune, held_out):
                    test = held_out.lines(lines)
                    errors[lines] = test.of_texts(test.errors, selector(training, test))
                totals[name][suite.name] = draws @ errors

    def change(name: str, against: str) -> np.ndarray:
        """[suites, 1 + resamples]"""
        return np.array([own / totals[against][key] - 1 for key, own in totals[name].items()])

    def mean(changes: np.ndarray) -> str:
        return with_interval(changes.mean(axis=0), "+.1%")

    print_row("Selector", "Mean (95% interval)", *(suite.name for suite in suites), header=True)
    for name in [name for name in totals if name != BASELINE]:
        by_suite = dict(zip(totals[name], change(name, BASELINE)[:, 0], strict=True))
        cells = [f"{by_suite[suite.name]:+.0%}" if suite.name in by_suite else "" for suite in suites]
        print_row(name, mean(change(name, BASELINE)), *cells)
    for name, against in _PAIRS:
        if name in totals and against in totals:
            print(f"\n{name}, against {against}: {mean(change(name, against))}")


if __name__ == "__main__":
    main()
