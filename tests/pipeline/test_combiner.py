import json
from pathlib import Path

import pytest

import syscomb
from support.core_data import EXAMPLE_ENGINES, noisy_corpus
from syscomb import Combiner, Hypothesis, Segment, SyscombError, combine
from syscomb.combiner.analysis import Analyser
from syscomb.combiner.decoder import Decoder
from syscomb.combiner.finish.finisher import Finisher
from syscomb.combiner.finish.length import RecentLengths, solve_offset
from syscomb.core.limits import MAX_LENGTH_OFFSET
from syscomb.core.profile import Engine, Lists, Profile, Weights, load_profile, save_profile
from syscomb.models.loading import describe_file
from syscomb.project.segments import read_segments
from syscomb.tuning.tuner import length_ratio

GOLDEN = Path(__file__).parents[1] / "golden"
RATES = {"a": 0.2, "b": 0.25, "c": 0.3, "d": 0.3}


def test_the_public_names():
    assert sorted(syscomb.__all__) == [
        "Client",
        "Combiner",
        "Fault",
        "Hypothesis",
        "MarkedError",
        "Options",
        "Project",
        "Result",
        "Segment",
        "SyscombError",
        "Translator",
        "Word",
        "check_files",
        "combine",
        "translate_file",
    ]
    assert all(getattr(syscomb, name) for name in syscomb.__all__)


def test_words_carry_their_engines_and_confidence():
    result = combine(
        {"x": "The tide turns late.", "gone": None, "y": "The tide turns soon.", "z": "The wind turns soon."}
    )
    assert (result.text, result.engines, result.missing) == ("The tide turns soon.", ("x", "y", "z"), ("gone",))
    the, tide, _, soon, _ = result.words
    assert (the.engines, tide.engines, soon.engines) == (("x", "y", "z"), ("x", "y"), ("y", "z"))
    assert 0 < tide.confidence < the.confidence < 1
    assert result.confidence < combine(["The tide turns soon."] * 3).confidence


def test_an_nbest_list_shares_its_engines_weight():
    many = [f"The wind turns {when}." for when in ("late", "early", "daily", "often", "slowly")]
    assert combine([many, "The tide turns soon.", "The tide turns soon."], mode="word").text == "The tide turns soon."
    assert (
        combine(
            [["Go left now.", "Go north now."], ["Go right now.", "Go north now."], ["Go up now.", "Go north now."]]
        ).text
        == "Go north now."
    )


def test_scores_shift_the_weight_when_the_profile_says_so():
    outputs = [
        Hypothesis("Go left now.", 0.2),
        Hypothesis("Go left now.", 0.1),
        {"text": "Go right now.", "score": 0.9},
    ]
    assert combine(outputs).text == "Go left now."
    assert Combiner(Profile(lists=Lists(score_across_engines=3))).combine(outputs).text == "Go right now."


@pytest.mark.parametrize(
    ("engines", "size", "degraded"), [(64, 100, ()), (65, 1, ("too_large",)), (3, 101, ("too_large",))]
)
def test_limits_on_engines_and_lists(engines, size, degraded):
    result = combine([[f"Pier {rank} is shut today." for rank in range(size)]] * engines)
    assert (result.text, result.degraded) == ("Pier 0 is shut today.", degraded)


@pytest.mark.parametrize(
    ("outputs", "options", "cause"),
    [
        ("just text", {}, "list of texts"),
        ([1, 2], {}, "is not text"),
        (["é" * 140_000] * 2, {}, "over the limit"),
        (["a"], {"mode": "fuse"}, "no mode"),
        (["a"], {"required": "term"}, "list of texts"),
        (["a"], {"max_length": -1}, "whole number"),
    ],
)
def test_bad_input_names_its_cause(outputs, options, cause):
    with pytest.raises(SyscombError, match=cause):
        combine(outputs, **options)


def test_an_unknown_engine_is_an_error_here_but_not_for_the_decoder():
    profile = Profile(engines={"a": Engine(), "b": Engine()})
    with pytest.raises(SyscombError, match="only a, b"):
        Combiner(profile).combine({"c": "Hello."})
    assert Decoder(profile).decode([Segment({"c": "Hello."})])[0].paths[0].text == "Hello."


@pytest.mark.parametrize("profile", [Profile(), Profile(preset="fast"), Profile(mode="select")])
def test_results_do_not_depend_on_batches_threads_or_lengths_kept(profile):
    segments = noisy_corpus(RATES, 200)[0] + noisy_corpus({"a": 0.3, "b": 0.3}, 200)[0]  # two engines often tie
    combiner = Combiner(profile, jobs=2)
    together = [result.text for result in combiner.combine_all(segments)]
    assert together == [combiner.combine(segment.outputs, segment.source).text for segment in segments]
    assert together == [result.text for result in Finisher(profile).finish(Decoder(profile).decode(segments))]


def test_input_is_read_as_results_are_taken():
    def endless():
        for count in range(10**9):
            assert count < 5000
            yield ["a b c", "a b d", "a b c"]

    assert next(Combiner(jobs=2).combine_all(endless())).text == "a b c"


@pytest.mark.parametrize("push", [-1.0, 1.0])
def test_length_adaptation_undoes_a_wrong_word_weight(push):
    segments, _ = noisy_corpus(RATES, 300)
    ratio = length_ratio(Profile(), segments, None)
    pushed = Profile(weights=Weights(words=Weights().words + push), length_ratio=ratio)

    def tokens(profile, adapt):
        return sum(len(result.words) for result in Combiner(profile, adapt_length=adapt).combine_all(segments))

    right = tokens(Profile(), False)
    assert abs(tokens(pushed, True) - right) <= 3 < 30 < abs(tokens(pushed, False) - right)
    decoded = Decoder(pushed).decode(segments)
    recent = RecentLengths(ratio)
    recent.observe(decoded)
    assert recent.offset == solve_offset(decoded, ratio) == pytest.approx(-push, abs=0.3)


def test_the_offset_is_clamped_and_needs_sources_and_enough_segments():
    segments, _ = noisy_corpus(RATES, 120)
    decoded = Decoder(Profile()).decode(segments)
    assert 1 < solve_offset(decoded, 5.0) <= MAX_LENGTH_OFFSET
    assert solve_offset(decoded[:50], 5.0) == solve_offset(decoded, None) == 0
    assert solve_offset(Decoder(Profile()).decode([Segment(segment.outputs) for segment in segments]), 5.0) == 0


def test_the_golden_profile_opens_whole_with_its_models(tmp_path):
    profile = load_profile(GOLDEN / "profile-v1.json")
    save_profile(profile, tmp_path / "copy.json")
    assert load_profile(tmp_path / "copy.json") == profile
    stored = json.loads((GOLDEN / "profile-v1.json").read_text())
    assert (
        profile.model_dump(mode="json", include={"weights", "engines", "curve", "word_bias"}).items() <= stored.items()
    )
    assert profile.hash == "c5068611061e4f82"
    segments = read_segments([str(path) for path in EXAMPLE_ENGINES])
    assert next(Combiner(profile).combine_all(segments)).text.startswith("The ferry to the island leaves at 7:30")


def test_a_lexicon_aligns_words_that_translate_the_same_source_word():
    def shares_a_slot(profile, text):
        aligned = Analyser(profile).align([Segment({"a": text, "b": text, "c": "the ship sank"}, "旧轮船沉了")], "best")
        first = {row["bit"]: row["first"] for row in aligned.hyps}
        slots = aligned.network.arcs["slot"][aligned.network.arc_of]
        return slots[first[0] + text.split().index("vessel")] == slots[first[2] + 1]

    texts = ["the old vessel sank", "the vessel finally sank"]
    assert not all(shares_a_slot(Profile(), text) for text in texts)
    assert all(shares_a_slot(Profile(lexicon=describe_file(GOLDEN / "lexicon-v1.tsv")), text) for text in texts)


def test_a_case_model_restores_lower_cased_engines_and_leaves_selection_alone():
    combiner = Combiner(Profile(case_model=describe_file(GOLDEN / "case-v1.case")))
    outputs = ["we met ola at {place}."] * 3
    assert combiner.combine(outputs).text == "We met Ola at {place}."
    assert combiner.combine(outputs, mode="select").text == outputs[0]
    assert combiner.combine(["we met OLA there."] * 3).text == "we met OLA there."


def test_large_segments_are_decoded_in_several_batches():
    texts = [" ".join(f"w{number}x{word}" for word in range(20_000)) for number in range(4)]
    assert [result.text for result in Combiner().combine_all([text, text] for text in texts)] == texts
