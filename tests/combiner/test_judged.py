"""Choosing by a judge's verdict, and by a segment's own weights."""

from dataclasses import replace

import msgpack
import pytest

from support.verdicts import COMBINATION, judged, marked, remaining, result_of
from syscomb import Options, Segment
from syscomb.combiner.combination import Combination
from syscomb.core.profile import Engine, Profile
from syscomb.core.verdicts import JUDGE, UNJUDGED, Verdict
from syscomb.formats.results import fault_note, result_fields
from syscomb.kafka.wire import convert

SOURCE, RIGHT, WRONG = "Die Fähre fährt heute nicht.", "The ferry is not running today.", "The ferry is running today."
ALSO_WRONG = "The ferry runs today."


def dropped_negation(**options) -> Segment:
    outputs = {"a": (WRONG, "!is running"), "b": (WRONG, "!is running"), "c": (ALSO_WRONG, "!runs"), "d": (RIGHT,)}
    return judged(SOURCE, outputs, "d", **options)


def unread(segment: Segment) -> Segment:
    return replace(segment, verdict=None)


def with_repair(segment: Segment, text: str, *errors: str) -> Segment:
    errors = {**segment.verdict.errors, text: marked(text, *errors)}
    return replace(segment, verdict=segment.verdict._replace(errors=errors, repair=text))


def in_document(*segments: Segment) -> list:
    segments = [replace(each, options=replace(each.options, document="d", target_lang="de")) for each in segments]
    return COMBINATION.finish(COMBINATION.decode(segments, documents=True))


@pytest.mark.parametrize("mode", [None, "select", "sentence", "word"])
def test_the_lowest_penalty_wins_against_the_majority(mode):
    result = result_of(dropped_negation(mode=mode))
    assert (result.text, result.verdict, result.status, result.mode) == (RIGHT, (), "ok", mode or "sentence")
    assert result_of(unread(dropped_negation(mode=mode))).text != RIGHT


def test_a_text_that_the_majority_would_set_aside_can_win():
    long = "Please be so kind as to close the door behind you when you leave the room."
    outputs = {"a": (long, "!be so kind"), "b": (long, "!be so kind"), "c": ("Close the door.",)}
    segment = judged("Schließen Sie bitte die Tür hinter sich.", outputs)
    assert result_of(unread(segment)).set_aside == {"c": "too_short"}
    assert (result_of(segment).text, result_of(segment).set_aside) == ("Close the door.", {})


def test_an_engine_that_tuning_dropped_can_win():
    profile = Profile(engines={"a": Engine(), "b": Engine(), "c": Engine(), "d": Engine(agreement=(0, 0, 0, 0))})
    assert result_of(dropped_negation(), Combination(profile)).text == RIGHT


def test_best_breaks_a_tie_and_no_more():
    outputs = {"a": (WRONG, "ferry"), "b": (ALSO_WRONG, "ferry")}
    assert [result_of(judged(SOURCE, outputs, best)).text for best in "ab"] == [WRONG, ALSO_WRONG]
    assert result_of(judged(SOURCE, outputs | {"c": (RIGHT,)}, "a")).text == RIGHT


def test_agreement_and_then_weights_break_ties():
    segment = judged(SOURCE, {"a": (RIGHT,), "b": (ALSO_WRONG,), "c": (ALSO_WRONG,)})
    assert result_of(segment).text == ALSO_WRONG
    assert result_of(replace(segment, weights={"a": 100})).text == RIGHT
    assert result_of(replace(dropped_negation(), weights={"a": 1000})).text == RIGHT


@pytest.mark.parametrize("verdict", [None, Verdict({"Save it": [], "Store this file for me": []})])
def test_a_weight_decides_between_two_engines(verdict):
    outputs = {"a": "Save it", "b": "Store this file for me"}
    for name, text in outputs.items():
        assert result_of(Segment(outputs, verdict=verdict, weights={name: 1.1})).text == text


def test_weights_yield_to_the_profile_and_to_the_checks():
    outputs = {"a": "Save it", "b": "Store it"}
    tuned = Combination(Profile(engines={"a": Engine(agreement=(2, 2, 2, 2)), "b": Engine()}))
    assert result_of(Segment(outputs, weights={"b": 9}), tuned).text == "Save it"
    assert result_of(Segment({"b": "Save it", "new": "Store it"}, weights={"b": 9}), tuned).text == "Store it"
    segment = Segment({"a": "Pay 15 euros.", "b": "Pay 50 euros."}, "Zahle 15 Euro.", weights={"b": 9})
    assert result_of(segment).text == "Pay 15 euros."


@pytest.mark.parametrize(
    ("favoured", "options"),
    [
        ("Open the folder now", {}),
        ("Open the <b>directory</b> now", {"required": ["folder"]}),
        ("Open the <b>directory</b> now", {"forbidden": ["directory"]}),
        ("Open the <b>directory</b> now", {"glossary": [("Ordner", "folder")]}),
        ("Open the <b>directory</b> now", {"max_length": 25}),
    ],
)
@pytest.mark.parametrize("other", [("Open a <b>folder</b> now", "!Open a"), "Open a <b>folder</b> now"])
def test_the_guarantees_hold_whatever_the_judge_says(favoured, options, other):
    result = result_of(judged("Öffne jetzt den <b>Ordner</b>", {"a": (favoured,), "b": other}, "a", **options))
    assert result.text == "Open a <b>folder</b> now"
    assert result.degraded == (("unjudged",) if isinstance(other, str) else ("major_error",))


def test_a_text_that_was_not_read_loses_to_one_that_was():
    assert result_of(judged(SOURCE, {"a": WRONG, "b": WRONG, "c": (RIGHT, "!ferry")})).text == RIGHT


def test_without_a_usable_answer_the_engines_vote():
    voted, result = (result_of(replace(dropped_negation(), verdict=verdict)) for verdict in (None, UNJUDGED))
    assert (result.text, result.words, result.verdict) == (voted.text, voted.words, None)
    assert (result.degraded, voted.degraded) == (("unjudged",), ())


def test_a_batch_gives_each_segment_what_it_gets_alone():
    segments = [dropped_negation(), unread(dropped_negation()), replace(dropped_negation(), verdict=UNJUDGED)] * 2
    segments.append(Segment({"a": "", "b": " "}, "", verdict=Verdict({"": [], " ": []})))
    assert COMBINATION.combine(segments) == [result_of(segment) for segment in segments]


def test_remaining_errors_are_shown_with_their_notes():
    segment = judged(SOURCE, {"a": (WRONG, "ferry", "!"), "b": (ALSO_WRONG, "!runs", "!ferry")})
    result = result_of(segment)
    assert (result.status, result.degraded) == ("degraded", ("major_error",))
    assert result_fields(result)["verdict"][0] == {
        "span": [4, 9],
        "text": "ferry",
        "severity": "minor",
        "note": "not ferry",
    }
    assert fault_note(result) == 'major_error (omission: not); minor_error ("ferry": not ferry)'
    assert result_fields(result_of(unread(segment)))["verdict"] is None
    assert fault_note(result_of(judged(SOURCE, {"a": (RIGHT, "ferry"), "b": (WRONG, "!is")}))) == ""


def test_a_repair_names_the_judge_for_its_new_words_only():
    segment = judged(SOURCE, {"a": (WRONG, "!is running"), "b": (ALSO_WRONG, "!runs", "ferry")})
    result = result_of(with_repair(segment, RIGHT, "today"))
    assert (result.text, result.degraded, remaining(result)) == (RIGHT, ("repaired",), ["today"])
    engines = {word.text: word.engines for word in result.words}
    assert (engines["not"], engines["running"], engines["ferry"]) == ((JUDGE,), ("a",), ("a", "b"))


def test_a_repair_clears_the_fault_that_every_engine_had():
    segment = Segment({"a": "Open it", "b": "Open this"}, "Öffne %s", verdict=UNJUDGED)
    assert "markup" in result_of(segment).degraded
    result = result_of(with_repair(segment, "Open %s"))
    assert (result.text, result.degraded, result.faults, result.verdict) == ("Open %s", ("repaired",), (), ())


POLITE = [
    Segment({"a": text, "b": text}, source)
    for source, text in [("Do you want tea?", "Möchten Sie Tee?"), ("Are you there?", "Sind Sie da?")]
]


@pytest.mark.parametrize(("errors", "expected"), [((), "Haben Sie Zeit?"), (("Zeit",), "Hast du Zeit?")])
def test_a_document_takes_only_texts_that_add_no_error(errors, expected):
    segment = judged("Do you have time?", {"a": ("Hast du Zeit?",), "b": ("Haben Sie Zeit?", *errors)}, "a")
    assert in_document(*POLITE, segment)[-1].text == expected


@pytest.mark.parametrize(("errors", "expected"), [((), 'Er sagte "nein".'), (('"nein"',), "Er sagte „nein“.")])
def test_a_document_does_not_bring_back_marked_quotation_marks(errors, expected):
    others = [Segment({"a": f'Wähle "{word}".'}, f'Pick "{word}".') for word in ("Start", "Stop")]
    segment = judged('He said "no".', {"a": ("Er sagte „nein“.",), "b": ('Er meinte "nein".', "meinte", *errors)})
    assert in_document(*others, segment)[-1].text == expected


def test_a_repeat_does_not_take_a_text_that_its_judge_marked():
    voted = Segment({"a": "Die Flut kommt."}, "The ebb comes.")
    segment = judged("The ebb comes.", {"a": ("Die Flut kommt.", "!Flut"), "b": ("Die Ebbe kommt.",)})
    assert [result.text for result in in_document(voted, voted, segment)] == ["Die Ebbe kommt."] * 3
    contrary = judged("The ebb comes.", {"a": ("Die Flut kommt.",), "b": ("Die Ebbe kommt.", "!Ebbe")})
    assert [result.text for result in in_document(contrary, segment)] == ["Die Flut kommt.", "Die Ebbe kommt."]


def test_verdicts_survive_the_queue():
    def sent(wire):
        return msgpack.unpackb(msgpack.packb(wire))

    outputs = {"a": ("Hast du Zeit?", "!Zeit"), "b": ("Haben Sie Zeit?", "!Zeit")}
    segments = [replace(each, options=Options(document="d", target_lang="de")) for each in POLITE]
    segments.append(judged("Do you have time?", outputs, "a", document="d", target_lang="de"))
    decoded = COMBINATION.decode(segments, documents=True)
    received = [convert.candidates_from_wire(sent(convert.candidates_to_wire(each, 0))) for each in decoded]
    results = [convert.result_from_wire(sent(convert.result_to_wire(each))) for each in COMBINATION.finish(received)]
    expected = COMBINATION.finish(decoded)
    assert [(each.text, each.verdict, each.risk) for each in results] == [(e.text, e.verdict, e.risk) for e in expected]
    assert (results[-1].text, remaining(results[-1])) == ("Haben Sie Zeit?", ["!Zeit"])
