"""The wire format: schemas/ against the code, and what is refused."""

import json
from dataclasses import fields

import jsonschema
import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.cluster import ROOT
from support.queue_records import TOPICS, sent
from syscomb.core.options import Options
from syscomb.core.records import PACKED_TOKEN, Candidate, Candidates, Hypothesis, Result, Segment, Word
from syscomb.kafka.transport.outbox import Outbox
from syscomb.kafka.transport.topics import Topic
from syscomb.kafka.wire import convert, messages
from syscomb.kafka.wire.messages import MESSAGE_TYPES, BadRecordError, decode, encode, json_schema

TOKENS = PACKED_TOKEN.pack(0, 3, 0.75, 0, 0b11) + PACKED_TOKEN.pack(4, 8, 0.5, 0, 0b10)
OPTIONS = Options(mode="word", preset="best", required=("tide",), forbidden=("ebb",), max_length=40, protect=(r"#\d+",))
SEGMENT = Segment({"a": "Low tide", "b": [Hypothesis("Low water", -1.5), Hypothesis("Ebb")]}, "退潮", "r-1", OPTIONS)
SHARED = {"engines": ["a", "b"], "missing": ["c"], "degraded": ["lm"], "profile_hash": "0f3a", "id": "r-1"}
CANDIDATES = Candidates(
    [Candidate("Low tide", -2.5, 2, 0.625, TOKENS, [])], agreement=[1.0, 0.5], source_length=2, **SHARED
)
RESULT = Result(
    text="Low tide", status="degraded", confidence=0.625, length_offset=0.25, risk=1.0, _tokens=TOKENS, **SHARED
)


def golden(kind):
    return (ROOT / "schemas" / f"{kind}.msgpack").read_bytes()


@pytest.mark.parametrize("kind", MESSAGE_TYPES)
def test_the_published_schema_is_the_codes(kind):
    published = json.loads((ROOT / "schemas" / f"{kind}.schema.json").read_text())
    assert published == json_schema(kind), "run schemas/generate.py"


@pytest.mark.parametrize("kind", MESSAGE_TYPES)
def test_the_golden_bytes_meet_the_schema_and_lose_nothing_when_read(kind):
    plain = msgpack.unpackb(golden(kind))
    jsonschema.validate(json.loads(json.dumps(plain, default=bytes.hex)), json_schema(kind))
    assert msgpack.unpackb(encode(kind, decode(golden(kind), kind))) == plain


def test_the_golden_bytes_mean_what_they_meant():
    assert convert.segment_from_wire(decode(golden("segment"), "segment")) == SEGMENT
    assert convert.candidates_from_wire(decode(golden("candidates"), "candidates")["items"][0]) == CANDIDATES
    result = convert.result_from_wire(decode(golden("result"), "result") | {"metadata": None})
    assert result == convert.result_from_wire(decode(golden("result_batch"), "result_batch")["results"][0]) == RESULT
    assert result.words == [Word("Low", 0, 3, 0.75, ("a", "b")), Word("tide", 4, 8, 0.5, ("b",))]


def test_records_survive_the_wire():
    segment = decode(encode("segment", convert.segment_to_wire(SEGMENT)), "segment")
    candidates = decode(encode("candidates", {"items": [convert.candidates_to_wire(CANDIDATES, 0)]}), "candidates")
    assert convert.segment_from_wire(segment) == SEGMENT
    assert convert.candidates_from_wire(candidates["items"][0]) == CANDIDATES
    assert convert.result_from_wire(decode(encode("result", convert.result_to_wire(RESULT)), "result")) == RESULT


def test_every_option_travels():
    assert set(messages.RequestOptions.__annotations__) == {field.name for field in fields(Options)}


def test_unknown_fields_are_ignored():
    assert decode(encode("request", {"id": "r", "colour": "red"}), "request") == {"v": 1, "type": "request", "id": "r"}


@pytest.mark.parametrize(
    ("value", "reason", "cause"),
    [
        (None, "malformed", "not one msgpack map"),
        (b'{"v": 1}', "malformed", "not one msgpack map"),
        (b"\x81\xa1v\xa2\xff\xfe", "malformed", "UTF-8"),
        (b"\x91" * 5000, "malformed", "not one msgpack map"),
        (b"\xdd\xff\xff\xff\xff", "malformed", "not one msgpack map"),
        (msgpack.packb({"v": 2, "type": "output"}), "version", "'v' must be 1"),
        (encode("result", {}), "malformed", "'type' must be output"),
        (encode("output", {"id": "r", "text": "private"}), "malformed", "output.engine: Field required"),
        (encode("output", {"id": "r", "engine": "a"}), "malformed", "exactly one of"),
        (encode("output", {"id": "r", "engine": "a", "nbest": "private"}), "malformed", "output.nbest"),
        (encode("output", {"id": "r", "engine": "a", "text": "", "score": float("nan")}), "malformed", "finite"),
    ],
)
def test_a_bad_record_is_refused_with_its_cause_but_not_its_text(value, reason, cause):
    with pytest.raises(BadRecordError, match=cause) as caught:
        decode(value, "output")
    assert caught.value.reason == reason and "private" not in str(caught.value)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(list(MESSAGE_TYPES)), st.integers(0, 10_000), st.binary(max_size=3))
def test_damaged_bytes_are_read_or_refused(kind, place, damage):
    value = golden(kind)
    place %= len(value)
    try:
        assert decode(value[:place] + damage + value[place + len(damage) :], kind)["type"] == kind
    except BadRecordError as error:
        assert error.reason in ("malformed", "version")


def test_keys_go_where_javas_client_puts_them():
    assert [Topic("t", 12, 0).partition_of(key) for key in (b"req-1", b"req-2", b"req-3")] == [11, 5, 8]


def test_rows_are_split_to_fit_and_only_a_row_that_cannot_is_left_out():
    outbox = Outbox(TOPICS | {"results": Topic("results", 1, 300)})
    rows = [f"{number:020}" for number in range(230)]
    misfits = outbox.add_rows("results", "k", "rows", [*rows[:7], "x" * 300, *rows[7:]], lambda part: {"rows": part})
    assert [row for row, _ in misfits] == ["x" * 300]
    assert [row for message in sent(outbox, "results") for row in message["rows"]] == rows
