import random

import numpy as np
import pytest
from sacrebleu.metrics import BLEU, CHRF

from support.core_data import noisy_corpus
from syscomb import Combiner, Hypothesis, Segment
from syscomb.combiner.analysis import Analyser
from syscomb.core.profile import LanguageModel, Profile
from syscomb.models.lm.estimator import LmSettings, train_lm
from syscomb.models.loading import describe_file, open_models
from syscomb.text.tokens import lm_sentences
from syscomb.tuning import metrics, weight_search
from syscomb.tuning.audit import audit_engines
from syscomb.tuning.calibration import _Problem
from syscomb.tuning.examples import collect_examples
from syscomb.tuning.fitting import Fitter, Recipe
from syscomb.tuning.lm_check import vocabulary_warnings
from syscomb.tuning.measures import by_references
from syscomb.tuning.nbest import NBestLists
from syscomb.tuning.powell import line_search, powell
from syscomb.tuning.reference_free import tune_without_references
from syscomb.tuning.statistics import References, default_tokenizer
from syscomb.tuning.tuner import tune, with_engines
from syscomb.tuning.xbleu import xbleu

RATES = {"good": 0.15, "fair": 0.25, "also fair": 0.25, "poor": 0.4}


def tuned(segments, references, recipe=None, base=None):
    base = base or Profile()
    return tune(base, segments, References([[text] for text in references]), recipe or Recipe(), open_models(base))


def with_copy(segments):
    return [Segment({**each.outputs, "copy": each.outputs["fair"]}, each.source) for each in segments]


def weight(profile, name):
    return profile.engines[name].agreement[0]


@pytest.mark.parametrize("tokenize", ["13a", "zh", "char", "intl"])
def test_statistics_give_sacrebleus_scores(tokenize):
    chance = random.Random(1)
    pieces = ["a", "bb", "A", "3.5", "x,y", "it's", "船港", "end.", "(b)", "1-2", "&amp;", ",5"]
    texts, *columns = ([" ".join(chance.choices(pieces, k=chance.randint(0, 12))) for _ in range(60)] for _ in range(3))
    references = References(list(zip(*columns, strict=True)), tokenize)
    assert metrics.bleu(references.bleu(range(60), texts).sum(axis=0)) == pytest.approx(
        BLEU(tokenize=tokenize).corpus_score(texts, columns).score
    )
    assert metrics.chrf(references.chrf(range(60), texts).sum(axis=0)) == pytest.approx(
        CHRF().corpus_score(texts, columns).score
    )


def test_the_tokeniser_follows_the_references_script():
    assert [default_tokenizer([text]) for text in ("A boat.", "一艘船。", "船が来る。")] == ["13a", "zh", "char"]


def random_lists(seed):
    """The first feature is a noisy view of each candidate's worth, and the others are noise."""
    chance = np.random.default_rng(seed)
    worth = chance.random((240, 1))
    features = chance.normal(size=(240, 3)) + [8, 0, 0] * worth
    return NBestLists(features, worth, np.arange(0, 241, 8), lambda totals: totals[..., 0])


@pytest.mark.parametrize("seed", range(5))
def test_the_line_search_is_exact(seed):
    lists, point, direction = random_lists(seed), np.array([0.0, 1, 1]), np.array([1.0, -0.5, 0])
    step, score = line_search(lists, point, direction)
    assert lists.score(point + step * direction) == pytest.approx(score)
    assert score >= max(lists.score(point + other * direction) for other in np.linspace(-20, 20, 801)) - 1e-9


@pytest.mark.parametrize("optimise", [powell, xbleu])
def test_optimisers_find_the_useful_feature(optimise):
    lists, start = random_lists(0), np.array([0.0, 1, 1])
    assert lists.score(optimise(lists, start)) > 0.97 * lists.score(np.array([1.0, 0, 0])) > lists.score(start)


def test_the_calibration_gradient_matches_finite_differences():
    segments, references = noisy_corpus(RATES, 40)
    chance = np.random.default_rng(0)
    listed = [
        Segment(
            {
                name: [Hypothesis(text, chance.random()), Hypothesis(text + " so", -chance.random())]
                for name, text in each.outputs.items()
            }
        )
        for each in segments
    ]
    base = with_engines(Profile(), listed)
    examples = collect_examples(Analyser(base), listed, [[text] for text in references])
    problem = _Problem(base, examples, examples.ngrams, 1.0)
    point = chance.normal(size=len(problem.start))
    for index, nudge in enumerate(1e-4 * np.eye(len(point))):
        slope = (problem.loss(point + nudge)[0] - problem.loss(point - nudge)[0]) / 2e-4
        assert problem.loss(point)[1][index] == pytest.approx(slope, rel=1e-2, abs=1e-3)


@pytest.mark.parametrize("recipe", [Recipe(), Recipe("powell"), Recipe(metric="chrf"), Recipe("powell", paper=True)])
def test_tuning_beats_the_best_engine_on_new_text(recipe):
    profile, gain = tuned(*noisy_corpus(RATES, 100), recipe)
    assert gain.validated[gain.chosen] == max(gain.validated.values())
    assert 0 < gain.low < gain.mean < gain.high
    segments, references = noisy_corpus(RATES, 100, seed=1)
    combined = [result.text for result in Combiner(profile).combine_all(segments)]
    best = [segment.outputs["good"] for segment in segments]
    assert BLEU().corpus_score(combined, [references]).score > BLEU().corpus_score(best, [references]).score + 5


def test_tuning_is_seeded_drops_junk_and_splits_a_copys_weight():
    segments, references = noisy_corpus({**RATES, "junk": 0.6}, 160)
    for segment in segments:
        segment.outputs["junk"] = segment.outputs["poor"].replace("ka ", "ko ").replace("lo ", "lu ")
    profile, _ = tuned(with_copy(segments), references)
    assert profile == tuned(with_copy(segments), references)[0]
    assert weight(profile, "junk") == 0 < weight(profile, "poor") < weight(profile, "good")
    assert weight(profile, "fair") + weight(profile, "copy") == pytest.approx(weight(profile, "also fair"), rel=0.35)


def test_an_engine_that_nothing_improves_is_used_alone():
    segments, references = noisy_corpus({"perfect": 0, "fair": 0.3, "poor": 0.4}, 60)
    profile, gain = tuned(segments, references)
    assert (gain.chosen, gain.mean, profile.mode) == ("best engine alone", 0, "select")
    assert [result.text for result in Combiner(profile).combine_all(segments)] == references


def test_a_quality_estimate_is_learnt():
    segments, references = noisy_corpus({"a": 0.3, "b": 0.3}, 120)
    for segment, reference in zip(segments, references, strict=True):
        for name, text in segment.outputs.items():
            segment.outputs[name] = [
                Hypothesis(text, BLEU(effective_order=True).sentence_score(text, [reference]).score)
            ]
    profile, gain = tuned(segments, references)
    assert profile.lists.score_across_engines > 0
    assert gain.mean > 5


def test_a_language_model_gets_weight_and_a_mismatched_one_a_warning(tmp_path):
    segments, references = noisy_corpus({"a": 0.3, "b": 0.3, "c": 0.3}, 80)
    bases = {}
    for name, texts in (("right", lm_sentences(references)), ("wrong", [text.upper() for text in references])):
        train_lm(texts, tmp_path / name, LmSettings(order=3))
        bases[name] = Profile(language_models=[LanguageModel(**dict(describe_file(tmp_path / name)))])
    profile, gain = tuned(segments, references, base=bases["right"])
    assert profile.language_models[0].weight > 0
    assert gain.mean > tuned(segments, references)[1].mean + 2
    assert not list(vocabulary_warnings(bases["right"], segments, open_models(bases["right"])))
    assert "tokenised" in next(vocabulary_warnings(bases["wrong"], segments, open_models(bases["wrong"])))


def test_the_references_quotation_marks_are_preferred_when_an_engine_offers_them():
    segments, references = noisy_corpus(RATES, 80)
    for segment in segments:
        for name, text in segment.outputs.items():
            segment.outputs[name] = f"“{text}”" if name == "poor" else f'"{text}"'
    profile, _ = tuned(segments, [f"“{text}”" for text in references])
    assert Combiner(profile).combine(segments[0].outputs).text[0] == "“"
    assert Combiner(profile).combine(segments[0].outputs | {"poor": ""}).text[0] == '"'


def test_without_references_weights_follow_agreement_and_copies_share():
    segments = with_copy(noisy_corpus(RATES)[0])
    profile = tune_without_references(with_engines(Profile(), segments), segments)
    assert weight(profile, "copy") == weight(profile, "fair") < 0.8 * weight(profile, "also fair")
    assert weight(profile, "poor") < weight(profile, "also fair") < weight(profile, "good")


def test_an_audit_finds_the_copy_and_the_engine_that_matters():
    segments, references = noisy_corpus(RATES, 100)
    audit = audit_engines(
        by_references(None, with_copy(segments), References([[text] for text in references])), None, lambda *_: None
    )
    assert [(copy.engines, copy.same_lines) for copy in audit.near_copies] == [(("copy", "fair"), 1.0)]
    assert max(audit.loss, key=audit.loss.get) == audit.greedy[0][0] == "good"
    assert audit.greedy[-1][1] == audit.combined > audit.alone["good"]


@pytest.mark.parametrize(("error_rate", "mixing"), [(0.02, "clauses"), (0.3, "splices")])
def test_the_rule_on_clauses_is_lifted_only_for_engines_that_err_often(error_rate, mixing):
    profile, _ = tuned(*noisy_corpus(dict.fromkeys("abcde", error_rate), 80))
    assert profile.mixing == mixing


@pytest.mark.parametrize(("mixing", "goes_further"), [("free", True), ("splices", False)])
def test_weights_go_further_from_their_start_with_free_mixing(monkeypatch, mixing, goes_further):
    segments, references = noisy_corpus(RATES, 60)
    base, everything = with_engines(Profile(mixing=mixing), segments), np.ones(len(segments), bool)
    fitter = Fitter(base, segments, References([[text] for text in references]), Recipe(), None)
    start = fitter.start(everything)

    def distance():
        moved = fitter.tuned(start, everything).weights
        return sum(abs(value - getattr(start.weights, name)) for name, value in moved if name != "words")

    with_slack = distance()
    monkeypatch.setattr(weight_search, "_FREE_SLACK", 1.0)
    assert (with_slack > 2 * distance()) == goes_further
