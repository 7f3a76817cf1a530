"""The join's rules, on events and a clock alone."""

import subprocess
import sys

import pytest

from syscomb.core.limits import MAX_SEGMENT_BYTES
from syscomb.core.records import Hypothesis
from syscomb.pipeline.join import Event, Join, JoinSettings, RefusedEventError


@pytest.fixture
def fates():
    return []


@pytest.fixture
def join(fates):
    settings = JoinSettings(deadline_ms=1000, horizon_ms=5000)
    return Join(settings, {None: [], "tuned": ["x", "y"]}.get, lambda engine, fate: fates.append((engine, fate)))


def ask(join, id="r", at=100, **fields):
    return join.accept(Event("request", id, at, {"engines": list("abc"), **fields}))


def answer(join, engine, output="Ebb", error=None, at=200, **fields):
    return join.accept(Event("output", "r", at, fields, engine, output, error))


def test_it_closes_when_all_have_answered_and_an_error_is_an_answer(join, fates):
    assert not ask(join, source="Ebbe", row=7)
    assert not answer(join, "a") and not answer(join, "b", [Hypothesis("Low tide", -1.0)])
    request, outcome, expected = answer(join, "c", error="busy")
    assert (outcome, expected, request.errors, request.fields["row"]) == ("complete", list("abc"), {"c": "busy"}, 7)
    assert request.outputs == {"a": "Ebb", "b": [Hypothesis("Low tide", -1.0)]}
    assert fates == [("a", "used"), ("b", "used"), ("c", "error")]


def test_a_quorum_counts_each_engines_first_translation_only(join, fates):
    ask(join, quorum=2, engines=list("abcd"))
    assert not answer(join, "a") and not answer(join, "a", "Again") and not answer(join, "b", error="busy")
    closed = answer(join, "c")
    assert (closed.outcome, closed.request.outputs) == ("quorum", {"a": "Ebb", "c": "Ebb"})
    assert ("a", "duplicate") in fates and fates[-1] == ("d", "missing")


def test_requests_close_in_the_order_of_their_deadlines_once_the_clock_has_passed_them(join):
    ask(join)
    ask(join, "early", deadline=500)
    ask(join, "slow", deadline=9000)
    answer(join, "a")
    assert list(join.advance(500)) == []
    closed = [(request.id, outcome) for request, outcome, _ in join.advance(1101)]
    assert closed == [("early", "unanswered"), ("r", "deadline")]
    assert join.timetable.next_deadline() == 9000


def test_a_request_outranks_an_echo_that_came_first(join):
    answer(join, "x", deadline=300, profile="tuned")
    ask(join, deadline=4000, source="Ebbe", engines=None)
    assert list(join.advance(3000)) == []
    request, _, expected = answer(join, "y", deadline=500)
    assert (request.fields["deadline"], expected) == (4000, ["x", "y"])


def test_outputs_after_the_close_are_counted_and_never_open_it_again(join, fates):
    ask(join, created=100)
    answer(join, "a", created=100)
    list(join.advance(2000))
    fates.clear()
    assert not answer(join, "a", at=2000) and not answer(join, "b", at=2000)
    list(join.advance(6101))
    join.forget()
    assert not join.remembers("r") and not answer(join, "c", at=6101, created=100)
    assert fates == [("a", "duplicate"), ("b", "late"), ("c", "expired")] and not join.timetable.open


def test_what_is_too_large_or_too_old_is_refused(join):
    ask(join, source="x")
    with pytest.raises(RefusedEventError, match="512 KiB"):
        answer(join, "a", "x" * MAX_SEGMENT_BYTES)
    list(join.advance(10**6))
    with pytest.raises(RefusedEventError, match="long after its deadline"):
        ask(join, "old", at=10**6, created=1)


def test_it_imports_nothing_of_the_queue():
    script = "import sys, syscomb.pipeline.join; print({'kafka', 'msgpack', 'prometheus_client'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
