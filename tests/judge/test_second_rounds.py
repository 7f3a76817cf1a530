"""Asking again, asking the next tier, repair, and the money that they cost."""

import json

import pytest

from support.judges import marking
from support.services import chat_reply
from syscomb import Combiner, Options, Segment, SyscombError, Translator

SOURCE, FLOOD, EBB = "Die Ebbe kommt um sechs Uhr.", "The flood comes at six o'clock.", "The ebb comes at six o'clock."


def saying(answers, asked=None, **settings):
    def engine(texts):
        asked is None or asked.extend(texts)
        return [answers.get(text, text.upper()) for text in texts]

    return {"kind": "python", "function": engine, **settings}


def test_an_llm_whose_text_fails_a_check_is_told_the_fault_once(mock):
    answers = iter(["Pier 31 is shut.", "Pier 13 is shut."])
    service = mock("openai", lambda text: next(answers))
    with Translator({"llm": service.settings()}) as translator:
        assert translator.translate("Pier 13 ist zu.", target_lang="en").text == "Pier 13 is shut."
        assert translator.usage["llm"].retried == 1
    told = service.calls[1].body["messages"][0]["content"]
    assert "Pier 31 is shut." in told and "number" in told


def test_the_next_tier_gets_only_what_is_left_with_a_major_error(judge):
    asked, fine = [], {"Der Wind dreht.": "The wind turns."}
    engines = {
        "a": saying({SOURCE: FLOOD} | fine),
        "b": saying({SOURCE: FLOOD.replace("comes", "arrives"), "Der Wind dreht.": "The wind shifts."}),
        "costly": saying({SOURCE: EBB}, asked, tier=2),
    }
    with Translator(
        {"engines": engines, "judge": judge(marking(flood="major", shifts="minor")).settings()}
    ) as translator:
        results = list(translator.translate_all([SOURCE, *fine]))
    assert [(each.text, each.status) for each in results] == [(EBB, "ok"), ("The wind turns.", "ok")] and asked == [
        SOURCE
    ]


def test_with_no_judge_the_next_tier_settles_a_disagreement_on_meaning():
    asked, safe, wind = [], "Es ist nicht sicher.", "Der Wind dreht."
    engines = {
        "a": saying({safe: "It is safe.", wind: "The wind turns."}),
        "b": saying({safe: "It is not safe.", wind: "The wind turns."}),
        "costly": saying({safe: "It is not safe."}, asked, tier=2),
    }
    with Translator(engines) as translator:
        texts = [each.text for each in translator.translate_all([safe, wind], target_lang="en")]
    assert texts == ["It is not safe.", "The wind turns."] and asked == [safe]


def repaired(judge, correction, verdicts=None, **settings):
    mock = judge(verdicts or marking(flood="major"), lambda segment: correction)
    with Combiner(engines={"judge": mock.settings(**settings)}) as combiner:
        return combiner.combine({"a": FLOOD, "b": FLOOD.replace("comes", "arrives")}, SOURCE), mock


def test_a_repair_is_marked_and_its_new_words_name_the_judge(judge):
    result, mock = repaired(judge, fixed := EBB.replace("comes", "arrives"))
    assert (result.text, result.degraded, result.verdict) == (fixed, ("repaired",), ())
    assert [word.text for word in result.words if "judge" in word.engines] == ["ebb"]
    assert mock.segments[1]["errors"] == [{"span": "flood", "note": "flood is wrong"}]
    assert mock.segments[2].keys() == {"id", "source", "candidates"}


@pytest.mark.parametrize(
    ("correction", "verdicts"),
    [
        ("The ebb arrives at six o'clock. See https://example.com", None),
        ("Low water is expected around six this evening.", None),
        ("The tide arrives at six o'clock.", marking(flood="major", tide="major", ide="minor")),
    ],
    ids=["fails a check", "rewrites", "loses"],
)
def test_a_repair_that_is_not_surely_better_is_dropped(judge, correction, verdicts):
    result, _ = repaired(judge, correction, verdicts)
    assert "flood" in result.text and result.degraded == ("major_error",) and result.verdict[0].note == "flood is wrong"


def test_repair_can_be_turned_off_and_a_major_error_raises_the_risk(judge):
    result, mock = repaired(judge, EBB, repair=False)
    assert len(mock.calls) == 1 and result.risk > 2 * repaired(judge, EBB, marking())[0].risk


@pytest.mark.parametrize("approves", [True, False])
def test_a_mix_of_words_stands_only_if_the_judge_has_read_and_prefers_it(judge, approves):
    mix = "The ferry leaves the harbour, and the pilot waits."
    outputs = {"a": mix.replace("ferry", "fairy"), "b": mix.replace("pilot", "pirate")}
    usual = marking(fairy="minor", pirate="minor")
    mock = judge(usual if approves else marking(fairy="minor", pirate="minor", **{mix: "major"}))
    with Combiner(engines={"judge": mock.settings(repair=False)}) as combiner:
        result = combiner.combine(outputs, "Die Fähre verlässt den Hafen, und der Lotse wartet.", mode="word")
    assert mix in mock.segments[-1]["candidates"].values() and (result.text == mix) == approves


def test_an_llm_gets_batches_by_id_with_what_a_translator_would_be_told(mock):
    service = mock("openai")
    told = [
        Options(target_lang="de", key=key, note=note, instructions="Be brief.")
        for key, note in (("buy", "a verb"), ("shelf", "a noun"))
    ]
    with Translator({"llm": service.settings()}) as translator:
        assert [each.text for each in translator.translate_all(Segment({}, "Book", None, each) for each in told)] == [
            "BOOK"
        ] * 2
    system, user = (message["content"] for message in service.calls[0].body["messages"])
    assert len(service.calls) == 1 and "Be brief." in system
    assert json.loads(user) == {
        "about": {"1": {"note": "a verb"}, "2": {"note": "a noun"}},
        "texts": {"1:buy": "Book", "2:shelf": "Book"},
    }


def test_a_reply_that_does_not_match_is_halved_down_to_the_plain_form(mock):
    service = mock("openai")
    service.script.append((200, chat_reply('{"texts": {"1": "EBB"}}')))
    with Translator({"llm": service.settings()}) as translator:
        assert [each.text for each in translator.translate_all(["ebb", "flood"], target_lang="de")] == ["EBB", "FLOOD"]
    assert [call.ids for call in service.calls] == [["1", "2"], None, None]


def test_a_new_neighbour_costs_nothing_but_a_new_note_does(mock, tmp_path):
    service = mock("openai")
    for options in {"neighbours": ["a"]}, {"neighbours": ["b"]}, {"note": "a verb"}:
        with Translator({"llm": service.settings()}, cache=tmp_path) as translator:
            translator.translate("Book", target_lang="de", **options)
    assert len(service.calls) == 2


def test_deepl_gets_context_and_formality(mock):
    service = mock("deepl")
    with Translator({"deepl": service.settings()}) as translator:
        translator.translate("Book", target_lang="de", note="a verb", style=["familiar"])
    assert "a verb" in service.calls[0].body["context"] and service.calls[0].body["formality"] == "prefer_less"


def test_a_budget_is_never_passed_and_needs_every_price(mock):
    service, texts = (
        mock("deepl", lambda text: f"die Flut an Pier {text[-3:]} kommt"),
        [f"the tide turns at pier {number}" for number in range(100, 400)],
    )
    with Translator({"deepl": service.settings(character_price=1000)}, budget=3) as translator:
        assert translator.estimate(texts, target_lang="de")["deepl"].cost == pytest.approx(7.8) and not service.calls
        results = list(translator.translate_all(texts, target_lang="de"))
        assert 2.5 < translator.usage["deepl"].cost == len("".join(service.texts)) / 1000 <= 3
    assert {each.degraded for each in results} == {(), ("over_budget",)}
    with pytest.raises(SyscombError, match="needs the price of llm"):
        Translator({"llm": mock("openai").settings()}, budget=1)
