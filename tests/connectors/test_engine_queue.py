"""What all kinds share: batching, pace, retries and rest. Clocks are only ever checked for their lower bounds."""

import time
from email.utils import formatdate
from itertools import pairwise

import pytest
from tenacity import wait_fixed

from support.cluster import wait_until
from support.services import REFUSALS
from syscomb.remote import rate_limiter as limiter
from syscomb.remote import service_queue
from syscomb.remote.rate_limiter import OUTAGES_BEFORE_REST

TEXTS = [f"t{number}" for number in range(12)]
LOUD = [text.upper() for text in TEXTS]


def test_as_many_calls_are_in_flight_as_concurrency_allows(mock, engine):
    service = mock("openai", delay=lambda texts: 0.15)
    assert engine(service.settings(concurrency=5))(*TEXTS) == LOUD and service.most_in_flight == 5


def test_texts_that_wait_for_a_turn_share_a_call_and_none_is_sent_twice(mock, engine):
    service = mock("deepl", delay=lambda texts: 0.3 * (texts == ["first"]))
    ask = engine(service.settings(concurrency=1))
    started = [ask.start("first")]
    wait_until(lambda: service.calls, "the first call")
    started += [ask.start(text) for text in ("a", "first", "b", "a", " ")]
    assert [future.result()[0].segment.outputs["it"] for future in started] == ["FIRST", "A", "FIRST", "B", "A", " "]
    assert [call.texts for call in service.calls] == [["first"], ["a", "b"]]
    assert (ask.usage.texts, ask.usage.characters, ask.usage.calls) == (3, 7, 2) and ask.usage.seconds >= 0.3


def test_a_rate_spaces_the_calls(mock, engine):
    service, started = mock("openai"), time.monotonic()
    engine(service.settings(rate=25))(*TEXTS)
    assert service.calls[-1].at - started >= 11 / 25


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_holds_all_calls_back(mock, engine, as_date):
    service = mock("openai")
    pause = formatdate(time.time() + 1.8, usegmt=True) if as_date else "0.5"
    service.script.append((*REFUSALS["openai"]["rate"], {"Retry-After": pause}))
    started = time.monotonic()
    assert engine(service.settings(concurrency=1))("a", "b") == ["A", "B"]
    assert service.calls[1].at - started >= 0.5


def test_a_pause_of_an_hour_is_a_rest_and_no_wait(mock, engine):
    service = mock("deepl")
    service.script.append((429, {}, {"Retry-After": "3600"}))
    assert "pause of 3600 s" in engine(service.settings())("a")[0] and len(service.calls) == 1


def test_retries_back_off(mock, engine, monkeypatch):
    monkeypatch.undo()
    service = mock("deepl")
    service.script += [(502, {})] * 2
    assert engine(service.settings(key_env=None, retries=1))("a") == ["HTTP 502"]
    assert [later.at - earlier.at >= 0.25 for earlier, later in pairwise(service.calls)] == [True]


def test_a_rate_limit_narrows_the_calls_in_flight(mock, engine):
    service = mock("openai", delay=lambda texts: 0.2)
    service.script += [(429, {})] * 4
    ask = engine(service.settings(concurrency=8, retries=0))
    ask(*TEXTS[:8])
    service.most_in_flight = 0
    assert ask(*TEXTS[:8]) == LOUD[:8] and service.most_in_flight < 8


def test_after_a_rate_limit_calls_are_spaced_out_and_stay_below_its_level(mock, engine):
    service = mock("openai", delay=lambda texts: 0.2)
    service.script += [(429, {})] * 4
    ask = engine(service.settings(concurrency=8, retries=0, batch_texts=1))
    ask(*TEXTS[:8])
    ask("first")
    service.most_in_flight = 0
    ask(*map(str, range(60)))
    assert service.most_in_flight < 8 and service.calls[12].at - service.calls[9].at > 0.06


def test_the_rate_limit_of_an_engine_that_works_gets_more_retries(mock, engine):
    service = mock("openai")
    ask = engine(service.settings(retries=1))
    service.script += [(429, {})] * 2
    assert ask("a") + ask("b") == ["HTTP 429", "B"]
    service.script += [(429, {})] * 4
    assert ask("c") == ["C"]


def test_a_call_that_hangs_times_out_but_one_that_waits_in_line_does_not(mock, engine):
    service = mock("openai", delay=lambda texts: 60 if texts == ["hang"] else 0.2 * len(service.calls))
    assert engine(service.settings(timeout=0.8, retries=0))(*TEXTS[:6], "hang") == [*LOUD[:6], "no answer within 0.8 s"]


def test_an_engine_that_keeps_failing_rests_and_is_then_tried_again(mock, engine, monkeypatch, caplog):
    monkeypatch.setattr(limiter, "REST_SECONDS", 0.5)
    service = mock("openai")
    service.script += [(500, {})] * (2 * OUTAGES_BEFORE_REST + 1)
    ask = engine(service.settings(concurrency=1, retries=1))
    errors = [ask(text)[0] for text in TEXTS]
    assert errors[0] == "HTTP 500" and "in a row" in errors[-1] and len(service.calls) == 2 * OUTAGES_BEFORE_REST
    wait_until(lambda: ask("tide") == ["TIDE"], "the engine's return")
    assert len(service.calls) == 2 * OUTAGES_BEFORE_REST + 2 and ask(*TEXTS) == LOUD
    assert [record.levelname for record in caplog.records].count("WARNING") == 1


def test_an_outage_gets_no_more_texts_than_can_be_in_flight(mock, engine, monkeypatch):
    monkeypatch.setattr(service_queue, "BACK_OFF", wait_fixed(0.3))
    service = mock("openai")
    service.script += [(500, {})] * 1000
    engine(service.settings(concurrency=8, retries=1))(*map(str, range(300)))
    assert len(set(service.texts)) <= 8 + OUTAGES_BEFORE_REST


def test_one_text_that_crashes_an_engine_costs_no_other(engine):
    ask = engine(lambda texts: [str(1 // len(text.strip("!"))) for text in texts])
    answers = ask(*"abc!def")
    assert answers.pop(3).startswith("ZeroDivisionError") and answers == ["1"] * 6
    assert (ask.usage.failures, ask.usage.was_left_out) == (1, False)


def test_translations_that_could_have_shifted_are_not_used(engine):
    assert engine(lambda texts: [text for text in texts if text != "b"])(*"abc") == [
        "a",
        "gave 0 translations for 1 texts",
        "c",
    ]


def test_past_its_deadline_a_text_is_neither_sent_nor_tried_again(mock, engine):
    service = mock("openai", delay=lambda texts: 0.6 * (texts == ["slow"]))
    service.script.append((500, {}))
    ask = engine(service.settings(concurrency=1))
    assert ask("slow", "queued", deadline=0.3) == ["no answer before the deadline"] * 2
    assert ask("next") == ["NEXT"] and service.texts == ["slow", "next"]


def test_a_text_with_nothing_to_translate_is_not_paid_for(engine):
    same = "{{count}}", "%1$s / %2$d", "https://example.org/a?b=1", "#ff0000", "#FFF", "<b>{name}</b>", "a@b.org", "→"
    asked = "1,000.5", "12/31/2025", "%d/%m", "{n}%", "#decade", "#123", "<no name>", "{n, plural, other {# days}}"
    ask = engine(lambda texts: [f"({text})" for text in texts])
    assert ask(*same) == list(same) and not ask.usage.calls
    assert ask(*asked) == [f"({text})" for text in asked]


def test_retried_texts_are_counted_and_an_engine_with_no_translation_has_failed(mock, engine):
    service = mock("deepl")
    service.script += [(500, {})] * 3
    ask = engine(service.settings(retries=1))
    assert ask("low") == ["HTTP 500"] and ask.usage.failed
    assert ask("tide", "quay") == ["TIDE", "QUAY"] and not ask.usage.failed
    assert (ask.usage.texts, ask.usage.retried, ask.usage.characters) == (2, 3, len("".join(service.texts)))
