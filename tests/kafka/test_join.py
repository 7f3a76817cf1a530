"""The join as a stage, on records made here. No broker is needed."""

import random

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.queue_records import TOPICS, Log, sent
from syscomb.core.limits import MAX_SEGMENT_BYTES
from syscomb.kafka.stages import windows
from syscomb.kafka.stages.join import JoinStage
from syscomb.kafka.stages.windows import read_bookmark, write_bookmark
from syscomb.kafka.transport.cursors import commit_metadata, parse_commit_metadata
from syscomb.kafka.transport.outbox import Outbox
from syscomb.kafka.transport.topics import Topic
from syscomb.pipeline.claims import REUSED_ID
from syscomb.pipeline.join import JoinSettings

T0 = 1_700_000_000_000
ECHO = {"created": T0, "deadline": T0 + 1000}


def new_join(committed=0, bookmark="", quorum=None, engines=()):
    join = JoinStage(JoinSettings(deadline_ms=2000, horizon_ms=10_000, quorum=quorum), lambda *_: engines)
    return join, join.assign(0, committed, bookmark)


def run(log, until=0, **options):
    join, outbox = new_join(**options)[0], Outbox(TOPICS)
    join.handle(log.records, outbox)
    join.advance(0, until, outbox)
    return outbox


@pytest.fixture
def log():
    log = Log("inbox", T0)
    log.add("request", "r", engines=["a", "b", "c"], source="Ebbe", metadata={"row": 7}, **ECHO)
    log.add("output", "r", engine="a", text="Low tide", **ECHO)
    return log


def test_a_request_closes_when_all_have_answered_and_an_error_is_an_answer(log):
    log.add("output", "r", engine="b", text="Ebb", score=-1.5)
    assert sent(run(log), "segments") == []
    log.add("output", "r", engine="c", error="out of memory")
    (segment,) = sent(run(log), "segments")
    assert segment["outputs"] == {"a": "Low tide", "b": [{"text": "Ebb", "score": -1.5}]}
    assert (segment["errors"], segment["source"], segment["metadata"]) == ({"c": "out of memory"}, "Ebbe", {"row": 7})


def test_a_quorum_counts_translations_but_not_errors(log):
    log.add("output", "r", engine="b", error="busy")
    log.add("output", "r", engine="stranger", error="busy")
    assert sent(run(log, quorum=2), "segments") == []
    log.add("output", "r", engine="guest", text="Ebb")
    assert list(sent(run(log, quorum=2), "segments")[0]["outputs"]) == ["a", "guest"]


def test_the_deadline_follows_the_log_so_a_backlog_is_joined_whole(log):
    log.add("output", "r", engine="b", text="Ebb", at=T0 + 999)
    log.add("output", "r", engine="c", text="Too late", at=T0 + 1001)
    assert [list(segment["outputs"]) for segment in sent(run(log), "segments")] == [["a", "b"]]


def test_a_quiet_partition_closes_by_the_clock(log):
    assert sent(run(log, until=T0 + 1000), "segments") == []
    assert len(sent(run(log, until=T0 + 1001), "segments")) == 1


def test_outputs_alone_open_a_request_for_the_profiles_engines():
    log = Log("inbox", T0)
    log.add("output", "r", engine="a", text="One")
    log.add("output", "r", engine="b", text="Two", source="Eins")
    assert sent(run(log, engines=["a", "b"]), "segments")[0]["source"] == "Eins"


def test_a_request_that_comes_after_its_first_output_still_sets_the_deadline():
    log = Log("inbox", T0)
    log.add("output", "r", engine="a", text="One")
    log.add("request", "r", engines=["a", "b"], created=T0, deadline=T0 + 60_000)
    log.add("output", "r", engine="b", text="Two", at=T0 + 50_000)
    assert [len(segment["outputs"]) for segment in sent(run(log), "segments")] == [2]


@pytest.mark.parametrize("echo", [ECHO, {"created": T0}])
@pytest.mark.parametrize("lateness", [1500, 10_999, 11_500, 12_001, 3_000_000])
def test_late_and_repeated_outputs_never_make_a_second_segment(log, lateness, echo):
    join, outbox = new_join()[0], Outbox(TOPICS)
    join.handle(log.records, outbox)
    join.advance(0, T0 + lateness, outbox)
    late = [log.add("output", "r", engine=engine, text="Late", at=T0 + lateness, **echo) for engine in "abc"]
    join.handle(late, outbox)
    join.advance(0, T0 + 10**7, outbox)
    assert [segment["outputs"] for segment in sent(outbox, "segments")] == [{"a": "Low tide"}]
    assert read_bookmark(join.bookmark(0, 5)) == ([5], None)  # and it has been forgotten


def test_an_output_past_the_size_limit_is_its_engines_error(log):
    log.add("output", "r", engine="b", text="x" * MAX_SEGMENT_BYTES)
    log.add("output", "r", engine="c", text="Ebb")
    outbox = run(log)
    assert list(sent(outbox, "segments")[0]["errors"]) == ["b"]
    assert [letter["reason"] for letter in sent(outbox, "dead-letters")] == ["oversize"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"engines": "a"}, "request.engines"),
        ({"v": 2}, "'v' must be 1"),
        ({"deadline": T0 * 1000}, "milliseconds"),
        ({"metadata": {"blob": "x" * 20_000}}, "16 KiB"),
    ],
)
def test_a_bad_request_fails_at_once_and_only_once(fields, cause):
    log = Log("inbox", T0)
    log.add("request", "r", **fields)
    log.add("output", "r", engine="a", text="One")
    outbox = run(log, until=T0 + 5000)
    ((segment,), (letter,)) = sent(outbox, "segments"), sent(outbox, "dead-letters")
    assert cause in segment["error"] and cause in letter["cause"]
    assert letter["value"] == log.records[0].value


def test_unreadable_bytes_do_not_spoil_the_request_that_has_their_key(log):
    log.add_bytes(b"r", b"\xc1")
    log.add("output", "r", engine="b", text="Ebb")
    (segment,) = sent(run(log, until=T0 + 5000), "segments")
    assert list(segment["outputs"]) == ["a", "b"] and "error" not in segment


def test_a_request_with_times_in_seconds_is_a_dead_letter():
    log = Log("inbox", T0)
    log.add("request", "r", created=T0 // 1000)
    assert [letter["reason"] for letter in sent(run(log), "dead-letters")] == ["expired"]


def test_a_misrouted_output_is_forwarded_once_to_where_java_would_put_it():
    twelve = TOPICS | {"inbox": Topic("inbox", 12, 2**20)}
    log, outbox, join = Log("inbox", T0), Outbox(twelve), new_join()[0]
    join.handle([log.add("output", "req-1", engine="a", text="One")], outbox)
    (forwarded,) = outbox.records
    assert (forwarded.topic, forwarded.partition, forwarded.value) == ("inbox", 11, log.records[0].value)
    join.handle([log.add_bytes(forwarded.key, forwarded.value, forwarded.headers)], outbox)
    assert len(outbox.records) == 1


def test_the_oldest_requests_close_early_rather_than_outgrow_the_bookmark():
    log, draw = Log("inbox", T0), random.Random(1)
    for number in range(6000):
        log.add("request", f"r{number}", engines=["a"], **ECHO)
        log.next_offset += draw.randrange(200)
    join, outbox = new_join()[0], Outbox(TOPICS)
    join.handle(log.records, outbox)
    closed = [segment["id"] for segment in sent(outbox, "segments")]
    assert 0 < len(closed) < 4000 and closed == [f"r{number}" for number in range(len(closed))]
    assert len(join.bookmark(0, log.next_offset)) <= 1000


@pytest.mark.parametrize("proof", [None, (T0, 2**32 - 1)])
@pytest.mark.parametrize("count", range(1, 6))
def test_a_commit_gives_back_its_offsets_its_proof_and_its_time(count, proof):
    bookmark, time = parse_commit_metadata(commit_metadata(write_bookmark([5, *range(5, 5 + count)], 0, proof), T0))
    assert (read_bookmark(bookmark), time) == (([5, *range(5, 5 + count)], proof), T0)


@pytest.mark.parametrize("metadata", ["", "reset by hand", "reset, by hand"])
def test_a_commit_from_another_tool_has_no_bookmark(metadata):
    bookmark, time = parse_commit_metadata(metadata)
    assert (read_bookmark(bookmark), time) == (([], None), 0)


def random_traffic(draw):
    """Outputs that are missing, late, very late, repeated, or ahead of their request."""
    events = []
    for number in range(30):
        created = T0 + draw.randrange(20_000)
        fields = {"created": created, "deadline": created + draw.choice([300, 5000, 30_000]), "engines": list("abc")}
        events.append((created + 5, "request", f"r{number}", fields))
        for engine in draw.choices("abc", k=4):
            delay = draw.choice([1, 100, 200, 4000, 15_000, 50_000])
            events.append((created + delay, "output", f"r{number}", fields | {"engine": engine, "text": str(delay)}))
    log = Log("inbox", T0)
    for at, kind, request_id, fields in sorted(events, key=lambda event: event[0]):
        log.add(kind, request_id, at=at, **fields)
    return log


@pytest.fixture(params=["listed", "in a stretch"])
def either_bookmark(request, monkeypatch):
    if request.param == "in a stretch":
        monkeypatch.setattr(windows, "_ALWAYS_FITS", 1)
        monkeypatch.setattr(windows, "_MAX_LIST_LENGTH", 0)


@settings(max_examples=60)
@given(seed=st.integers())
def test_changing_owner_after_any_commit_changes_nothing(either_bookmark, seed):
    draw = random.Random(seed)
    log = random_traffic(draw)
    expected = sent(run(log, until=T0 + 10**6), "segments")
    join, outbox, position = new_join()[0], Outbox(TOPICS), 0
    for commit in sorted(draw.sample(range(1, len(log.records)), 25)):
        join.handle(log.records[position:commit], outbox)
        if draw.random() < 0.5:
            join.advance(0, log.records[commit].timestamp, outbox)
        join, position = new_join(commit, join.bookmark(0, commit))
    join.handle(log.records[position:], outbox)
    join.advance(0, T0 + 10**6, outbox)
    assert sorted(map(msgpack.packb, sent(outbox, "segments"))) == sorted(map(msgpack.packb, expected))
    assert len(expected) == 30


def test_an_owner_whose_settings_close_other_requests_loses_none(either_bookmark):
    log = Log("inbox", T0)
    for number in range(5):
        log.add("output", str(number), engine="a", text="One", engines=["a", "b"])
    first, outbox = new_join()[0], Outbox(TOPICS)
    first.handle(log.records, outbox)
    new_join(5, first.bookmark(0, 5), quorum=1)[0].handle(log.records, outbox)
    assert [segment["id"] for segment in sent(outbox, "segments")] == list("01234")


@pytest.mark.parametrize("echo", [{"source": "Flut"}, {"created": T0 + 1}, {}])
def test_without_tokens_outputs_of_another_source_are_never_joined(log, echo):
    log.add("request", "r", engines=["a", "b", "c"], source="Flut", metadata={"row": 8}, created=T0 + 1)
    log.add("output", "r", engine="b", text="High tide", **echo)
    log.add("output", "r", engine="b", text="Ebb", source="Ebbe")
    log.add("output", "r", engine="c", text="Low water", **ECHO)
    refused, joined = sent(run(log), "segments")
    assert (refused["error"], refused["metadata"], refused["token"]) == (REUSED_ID, {"row": 8}, "")
    assert (list(joined["outputs"].values()), joined["metadata"]) == (["Low tide", "Ebb", "Low water"], {"row": 7})


def test_a_retry_is_no_second_caller_and_a_second_caller_is_refused_only_once():
    log = Log("inbox", T0)
    for token in "first", "first", "second":
        log.add("request", "r", engines=["a"], source="Ebbe", token=token, **ECHO)
    log.add("output", "r", engine="a", text="Second's", token="second")
    first, outbox = new_join()[0], Outbox(TOPICS)
    first.handle(log.records, outbox)
    log.add("output", "r", engine="a", text="First's", token="first")
    log.add("request", "r", engines=["a"], source="Ebbe", token="first", **ECHO)
    new_join(4, first.bookmark(0, 4))[0].handle(log.records, outbox)
    outcomes = [(segment["token"], segment["outputs"]) for segment in sent(outbox, "segments")]
    assert outcomes == [("second", {}), ("first", {"a": "First's"})]
