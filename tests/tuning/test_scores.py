"""Tuning on scores, and with scorers."""

import json
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from support.core_data import noisy_corpus, run_syscomb, write_corpus
from support.estimators import MockEstimator, guessing, install, quality
from syscomb import Combiner, Hypothesis, Options, Segment, SyscombError
from syscomb.core.profile import LanguageModel, Profile, load_profile
from syscomb.models.lm.estimator import LmSettings, train_lm
from syscomb.models.loading import describe_file, open_for_tuning, open_models
from syscomb.text.tokens import lm_sentences
from syscomb.tuning.by_scorer import tune_by_scorers
from syscomb.tuning.fitting import Recipe
from syscomb.tuning.folds import document_numbers
from syscomb.tuning.on_scores import reference_hints, tune_on_scores
from syscomb.tuning.ratings import Ratings, mean_score, read_ratings
from syscomb.tuning.scorer_weights import try_scorers
from syscomb.tuning.statistics import References
from syscomb.tuning.tuner import with_engines

RATES = {"a": 0.3, "b": 0.3, "c": 0.15, "d": 0.3}
SEGMENTS, REFERENCES = noisy_corpus(RATES)
UNSEEN, _ = noisy_corpus(RATES, seed=1)
QUALITY = np.array([[quality(each.source, text) for text in each.outputs.values()] for each in SEGMENTS], float)
rated = partial(Ratings, SEGMENTS, list(RATES))


def mean_quality(profile, segments=UNSEEN, **settings):
    results = Combiner(profile, **settings).combine_all(segments)
    return np.mean([quality(each.source, result.text) for each, result in zip(segments, results, strict=True)])


def favourite(profile):
    return max(profile.selection.engines, key=profile.selection.engines.get)


@pytest.fixture
def estimators(tmp_path, monkeypatch):
    install(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    return open_for_tuning(Profile(), (), None, ["guessing", "knowing"])


def test_it_follows_the_scores_even_against_the_references():
    hints = reference_hints(
        ratings := rated(QUALITY + np.array([0, 6, 0, 0])), SEGMENTS, References([*zip(REFERENCES)])
    )
    profile = tune_on_scores(Profile(), ratings, hints).profile
    assert profile.tuned_on["engine_scores"]["b"] > profile.tuned_on["engine_scores"]["c"]
    results = Combiner(profile).combine_all(UNSEEN)
    assert np.mean([result.text == each.outputs["b"] for each, result in zip(UNSEEN, results, strict=True)]) > 0.6


def test_one_score_for_a_line_is_enough():
    kept = np.random.default_rng(0).integers(4, size=len(SEGMENTS))[:, None] == np.arange(4)
    profile, gain, _ = tune_on_scores(Profile(), rated(np.where(kept, QUALITY, np.nan)))
    assert favourite(profile) == gain.best_engine == "c" and profile.tuned_on["scores"] == len(SEGMENTS)


def test_references_speak_for_the_lines_that_are_unrated():
    ratings = rated(np.where(np.arange(len(SEGMENTS))[:, None] % 10, np.nan, QUALITY))
    hints = reference_hints(ratings, SEGMENTS, References([*zip(REFERENCES)]))
    profile = tune_on_scores(Profile(), ratings, hints).profile
    assert profile.tuned_on["references_helped"] and favourite(profile) == "c"


def test_the_favourite_can_still_be_outvoted_on_meaning():
    profile = tune_on_scores(Profile(), rated(QUALITY + np.array([0, 0, 3, 0]))).profile
    outputs = dict(zip(RATES, ["It is not open.", "It isn't open.", "It is open.", "It is not open yet."], strict=True))
    assert favourite(profile) == "c" and Combiner(profile).combine(outputs).text != "It is open."


def test_engines_that_differ_only_by_chance_get_an_equal_say():
    profile = tune_on_scores(Profile(), rated(np.random.default_rng(0).normal(size=QUALITY.shape))).profile
    assert {engine.agreement[0] for engine in profile.engines.values()} == {1}


def test_one_engine_stands_alone_if_selection_surely_loses():
    outvoted = [Segment({"a": "It is open.", "b": "It is not open.", "c": "It isn't open."})] * 20
    profile, gain, _ = tune_on_scores(Profile(), Ratings(outvoted, "abc", np.tile([1.0, 0, 0], (20, 1))))
    assert gain.chosen == "best engine alone"
    assert [name for name, engine in profile.engines.items() if engine.agreement[0]] == ["a"]


def test_scores_that_come_with_the_outputs_are_learnt_whatever_their_sign():
    def scored(each):
        return replace(
            each, outputs={n: [Hypothesis(t, -quality(each.source, t) / 1e3)] for n, t in each.outputs.items()}
        )

    profile = tune_on_scores(Profile(), Ratings([*map(scored, SEGMENTS)], list(RATES), QUALITY)).profile
    plain = tune_on_scores(Profile(), rated(QUALITY)).profile
    assert profile.selection.score < 0 == plain.selection.score
    assert mean_quality(profile, [*map(scored, UNSEEN)]) > mean_quality(plain)


def test_scores_keep_a_scorer_that_helps_and_drop_one_that_does_not(estimators):
    profile, gain, dropped = tune_on_scores(Profile(), rated(QUALITY), None, *estimators)
    assert dropped == ["guessing"] and [each.name for each in profile.scorers] == ["knowing"] and gain.low > 0
    assert 0 < profile.scorers[0].margin < 10 and profile.scorers[0].usual < 0 < profile.scorers[0].doubt
    assert mean_quality(profile, scorers=["knowing"]) > mean_quality(profile.but(scorers=()))


def test_scores_tune_a_language_model_too(tmp_path):
    train_lm(lm_sentences(REFERENCES), tmp_path / "lm.arpa", LmSettings(order=2))
    base = Profile(language_models=[LanguageModel(**dict(describe_file(tmp_path / "lm.arpa")))])
    assert tune_on_scores(base, rated(QUALITY), None, open_models(base)).profile.language_models[0].weight > 0


def test_references_keep_a_scorer_that_helps_and_drop_one_that_does_not(estimators):
    base = with_engines(Profile(), SEGMENTS)
    profile, trials = try_scorers(base, SEGMENTS, References([*zip(REFERENCES)]), Recipe(), *estimators)
    assert [trial.helps for trial in trials] == [False, True] and len(profile.scorers) == 1
    assert mean_quality(profile, scorers=["knowing"]) > mean_quality(base)


def test_a_scorer_alone_finds_the_engine_that_copies_outvote(estimators):
    scorer, plates = estimators
    seen, unseen = (
        [replace(each, outputs={**each.outputs, "b": each.outputs["a"]}) for each in part]
        for part in (SEGMENTS, UNSEEN)
    )
    profile = tune_by_scorers(with_engines(Profile(), seen), seen, scorer, plates[1:])
    assert favourite(profile) == "c"
    untuned, weighted = (mean_quality(each, unseen) for each in (Profile(mode="select"), profile.but(scorers=())))
    assert mean_quality(profile, unseen, scorers=["knowing"]) > weighted > untuned


def test_a_document_is_never_split_unless_there_are_too_few():
    def numbers(documents):
        return document_numbers([Segment({}, options=Options(document=name)) for name in documents]).tolist()

    assert numbers("xyxzwwx") == [0, 1, 0, 2, 3, 3, 0]
    assert numbers("x" * 32) == [number // 2 for number in range(32)]


def test_a_text_gets_the_mean_of_its_copies_and_weighs_as_its_rated_share():
    segments = [Segment({"a": "x", "b": "x", "c": "y"})] * 3
    tally = Ratings(segments, "abc", np.array([[1, 3, 9], [8, np.nan, 9], [np.nan, np.nan, 9]])).tally("xxx")
    assert tally.tolist() == [[2, 1], [4, 0.5], [0, 0]] and mean_score(tally) == 4


def read(folder, content):
    (folder / "a.txt").write_bytes(content.encode())
    return read_ratings(folder, [Segment({"a": "x"})] * 3, print).scores[:, 0].tolist()


@pytest.mark.parametrize("saved", ["-1.5\n\n2\n", "\ufeff−1.5 \r\n \r\n+2\r\n\r\n", "-15e-1\nNone\n2.0"])
def test_a_file_of_scores_is_read_as_it_is_saved(tmp_path, saved):
    assert read(tmp_path, saved) == pytest.approx([-1.5, np.nan, 2], nan_ok=True)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("1\n2\n", "has 2 lines, but the outputs have 3"),
        ("score\n1\n2\n3\n", "has 4 lines"),
        ("1\n1,5\n2\n", "line 2 has '1,5'"),
        ("1\ninf\n2\n", "line 2 has 'inf'"),
        ("\n\n\n", "nothing to learn"),
    ],
)
def test_a_faulty_file_of_scores_is_refused(tmp_path, saved, message):
    with pytest.raises(SyscombError, match=message):
        read(tmp_path, saved)


def test_the_commands_take_scores_and_scorers(tmp_path):
    inputs = *write_corpus(tmp_path, SEGMENTS, REFERENCES), "--source", tmp_path / "source.src"
    (scores := tmp_path / "scores").mkdir()
    for name, column in zip("abc", QUALITY.T, strict=False):
        (scores / f"{name}.txt").write_text("".join(f"{'' if n % 2 else score}\n" for n, score in enumerate(column)))
    (documents := tmp_path / "documents").write_text("".join(f"{n % 14}\n" for n in range(len(SEGMENTS))))
    with MockEstimator() as judge, MockEstimator(guessing) as dice:
        scorers = "--scorer", judge.place, "--scorer", f"dice={dice.url}"
        path = tmp_path / "p.json"
        said = run_syscomb("tune", *inputs, "--scores", scores, "--documents", documents, *scorers, "-o", path).stderr
        assert "has no d.txt" in said and "Dropped dice" in said and "score over c" in said, said
        assert load_profile(path).tuned_on["documents"] == 7 and "127.0.0.1" not in path.read_text()
        assert len(judge.rated()) == len(set(judge.rated()))
        done = run_syscomb("combine", *inputs, "--profile", path, "--scorer", judge.place, "--format", "jsonl")
        assert {json.loads(line)["mode"] for line in done.stdout.splitlines()} == {"select"}
        drawn = run_syscomb("explain", *inputs, "--profile", path, "--scorer", judge.place, "--line", 1).stdout
        assert "agreement +" in drawn and "judge" in drawn
    audit = run_syscomb("audit", *inputs, "--scores", scores).stdout.splitlines()
    assert audit[3].split()[:2] == ["c", f"{QUALITY[::2, 2].mean():.2f}"], audit
