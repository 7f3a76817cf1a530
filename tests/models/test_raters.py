"""Scorers from a user's side: what they are shown, what they may change, and who says where they are."""

from contextlib import closing
from pathlib import Path

import pytest

from support.core_data import noisy_corpus
from support.estimators import MockEstimator, install, knowing, quality, trusting
from support.lm import running_pool
from support.serving import Server
from syscomb import Combiner, SyscombError
from syscomb.combiner.decoder import Decoder
from syscomb.core.errors import LmUnavailableError, ScorerFailedError
from syscomb.core.profile import Profile, load_profile, save_profile
from syscomb.models.loading import open_for_tuning, open_models

SEGMENTS, _ = noisy_corpus({"a": 0.2, "b": 0.2, "c": 0.2}, 30)
FERRY = {"a": "The ferry leaves at noon.", "b": "The boat departs at noon.", "c": "A ship sails at midday."}


@pytest.fixture
def judge():
    with MockEstimator() as judge:
        yield judge


def liking(word):
    return lambda segments: [[float(word in text) for text in each["candidates"]] for each in segments]


def total(results):
    return sum(quality(segment.source, result.text) for segment, result in zip(SEGMENTS, results, strict=True))


@pytest.mark.parametrize("mode", ["select", "word"])
def test_an_entry_point_a_service_and_a_pool_give_the_same_better_results(judge, tmp_path, monkeypatch, mode):
    install(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    profile = trusting(mode=mode)
    installed = list(Combiner(profile, scorers=["judge=knowing"]).combine_all(SEGMENTS))
    assert total(installed) > total(Combiner(Profile(mode=mode)).combine_all(SEGMENTS))
    assert list(Combiner(profile, scorers=[judge.place], jobs=2).combine_all(SEGMENTS)) == installed
    judge.calls.clear()
    with running_pool("--scorer", judge.place) as pool:
        for _ in range(2):
            with Combiner(profile, lm_pool=[pool.address]) as combiner:
                assert list(combiner.combine_all(SEGMENTS)) == installed
    assert len(judge.rated()) == len(set(judge.rated())) > 0, "the second client's texts were known"


def test_it_is_shown_the_source_the_texts_and_the_languages_and_gets_the_key(judge, monkeypatch):
    monkeypatch.setenv("SYSCOMB_SCORER_KEY", "secret\n")
    judge.estimate = liking("ship")
    combiner = Combiner(trusting(mode="select", source_lang="de"), scorers=[judge.place])
    assert combiner.combine(FERRY, "Die Fähre fährt mittags.", target_lang="en").text == FERRY["c"]
    ((shown,),) = judge.calls
    assert sorted(shown.pop("candidates")) == shown.pop("texts") == sorted(FERRY.values())
    assert shown == {"source": "Die Fähre fährt mittags.", "source_lang": "de", "target_lang": "en"}
    assert judge.keys == {"Bearer secret"}


def test_only_close_candidates_are_scored(judge):
    judge.estimate = liking("ship")
    near = Combiner(trusting(mode="select", margin=0.1), scorers=[judge.place])
    assert near.combine(["The same."] * 3).text == "The same." and not judge.calls
    assert near.combine(FERRY).text != FERRY["c"]
    assert {text for _, text in judge.rated()} == {FERRY["a"], FERRY["b"]}


@pytest.mark.parametrize(
    ("liked", "options"),
    [
        ("The ferry does leave at 9.", {}),  # the vote on meaning
        ("The ferry does not leave at 6.", {}),  # a check
        ("The ship does not leave at 9.", {"forbidden": ["ship"]}),
    ],
)
def test_no_score_outweighs_a_vote_a_check_or_a_term(judge, liked, options):
    judge.estimate = liking(liked)
    outputs = [liked, "The ferry is not leaving at 9.", "The boat will not depart at 9."]
    combiner = Combiner(trusting(mode="select", weight=1e6), scorers=[judge.place])
    assert combiner.combine(outputs, "Die Fähre fährt nicht um 9.", **options).text != liked


@pytest.mark.parametrize("name", ["knowing", "support.estimators:knowing", "URL", "judge=URL", "."])
def test_a_profile_alone_loads_no_code_and_sends_no_text(judge, tmp_path, monkeypatch, name):
    install(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(SyscombError, match="say where it is with --scorer"):
        Combiner(trusting(name.replace("URL", judge.url)))
    assert not judge.keys


def test_the_profile_has_a_name_and_a_fingerprint_but_no_address(judge, tmp_path):
    judge.version = "2"
    _, (plate,) = open_for_tuning(Profile(), (), None, [judge.url + "?token=secret"])
    profile = trusting("estimator", "2")
    assert plate[:2] == ("estimator", profile.scorers[0].fingerprint)
    save_profile(profile, tmp_path / "p.json")
    assert load_profile(tmp_path / "p.json").hash == profile.hash != Profile().hash


def test_another_version_is_noticed_at_the_start_and_later(judge):
    combiner = Combiner(trusting(), scorers=[judge.place])
    judge.version = "2"
    with pytest.raises(LmUnavailableError, match="another version"):
        combiner.combine(FERRY, "x")
    with pytest.raises(SyscombError, match="not the one that the profile was tuned with"):
        Combiner(trusting(), scorers=[judge.place])
    assert Combiner(trusting(version="2"), scorers=[judge.place]).combine(FERRY, "x").status == "ok"


@pytest.mark.parametrize(
    "answer", [None, [], [[1.0]], [[1, 2, "x"]], [[1, 2, float("nan")]], [[1, 2, None]], [1, 2, 3]]
)
def test_an_answer_of_the_wrong_shape_is_an_error(judge, answer):
    judge.estimate = lambda _: answer
    with pytest.raises(ScorerFailedError, match="a number for each candidate"):
        Combiner(trusting(mode="select"), scorers=[judge.place]).combine(FERRY)


@pytest.mark.parametrize("status", [302, 401, 503])
def test_a_services_trouble_may_pass_and_a_redirect_is_not_followed(judge, status):
    combiner = Combiner(trusting(), scorers=[judge.place])
    judge.status = status
    with pytest.raises(LmUnavailableError, match=f"judge answered {status}"):
        combiner.combine(FERRY, "x")
    assert len(judge.calls) == 1
    judge.status = 200
    assert combiner.combine(FERRY, "x").status == "ok"


def test_what_is_no_scorer_is_named_with_the_choices():
    with pytest.raises(SyscombError, match="os:system: is no scorer; give an encoder's folder"):
        Combiner(trusting(), scorers=["os:system"])


def test_a_pool_says_what_it_holds_and_keeps_a_live_deadline(judge):
    with running_pool("--scorer", judge.place) as pool:
        scorer, plates = open_for_tuning(Profile(), [pool.address], None, ["judge"])
        assert [(plate.name, list(plate.features)) for plate in plates] == [("judge", ["score"])]
        scorer.close()
        with pytest.raises(SyscombError, match=r"other: the LM pool at .* does not hold"):
            Combiner(trusting("other"), lm_pool=[pool.address])
        with Combiner(trusting(), lm_pool=[pool.address]) as combiner, pytest.raises(ScorerFailedError, match="422"):
            combiner.combine(FERRY, "poison")
        judge.awake.clear()
        with closing(open_models(trusting(), [pool.address], None, 0.2)) as scorer:
            (late,) = Decoder(trusting(), scorer).decode(SEGMENTS[:1], lm_optional=True)
        assert late.degraded == ("scorer",) and late.paths[0].text == Combiner().combine(SEGMENTS[0].outputs).text


def test_the_server_uses_a_scorer_and_goes_on_when_it_is_late(judge, tmp_path):
    save_profile(trusting(mode="select"), tmp_path / "p.json")
    judge.estimate = liking("ship")
    arguments = "--profile", tmp_path / "p.json", "--scorer", judge.place, "--lm-timeout", 2
    with closing(Server(tmp_path, *arguments)) as server:
        assert server.call("/v1/combine", {"outputs": FERRY}).body["text"] == FERRY["c"]
        judge.estimate = knowing
        judge.awake.clear()
        late = server.call("/v1/combine", {"outputs": FERRY, "source": "Die Fähre fährt mittags."}).body
    assert late["text"] in (FERRY["a"], FERRY["b"]) and (late["status"], late["degraded"]) == ("degraded", ["scorer"])


def test_a_stored_profile_still_finds_its_scorer(judge):
    judge.version, judge.estimate = "2", liking("boat")
    combiner = Combiner(Path(__file__).parents[1] / "golden/profile-v1-scorers.json", scorers=[judge.place])
    result = combiner.combine({"alder": FERRY["a"], "birch": FERRY["b"]})
    assert (result.text, result.profile_hash) == (FERRY["b"], "4d0aeacd4a2d4cd4")
