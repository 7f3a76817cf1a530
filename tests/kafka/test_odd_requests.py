"""Requests that reuse an id, are oddly written or are costly, through real workers on a real broker."""

import time

import msgpack
import psutil
import pytest

import syscomb
from support.queue_profiles import ENGINES
from syscomb import Options, Segment
from syscomb.core.limits import MAX_ENGINES, MAX_TERMS
from syscomb.pipeline.claims import REUSED_ID


@pytest.fixture
def cluster(pipeline):
    return pipeline


@pytest.fixture
def connect(cluster, stack):
    return lambda: stack.enter_context(syscomb.Client(cluster.broker.bootstrap, prefix=cluster.broker.prefix))


def test_of_two_callers_with_one_id_the_first_gets_its_result_and_the_second_a_failure(connect, tap):
    first, second, inbox = connect(), connect(), tap("inbox")
    first.request("Ebbe", id="shared", deadline=60, metadata={"from": 1})
    inbox.first("shared")
    with pytest.raises(syscomb.SyscombError, match="still awaits"):
        first.request("Flut", id="shared")
    second.request("Flut", id="shared", deadline=60, metadata={"from": 2})
    for engine in ENGINES:
        second.send_output("shared", engine, "High tide")
    refused = second.result("shared")
    assert (refused.status, refused.error, refused.metadata) == ("failed", REUSED_ID, {"from": 2})
    for engine in ENGINES:
        first.send_output("shared", engine, "Low tide")
    result = first.result("shared")
    assert (result.status, result.text, result.metadata) == ("ok", "Low tide", {"from": 1})
    assert first.result(first.request("Ebbe", id="shared")).error == REUSED_ID  # though it has closed


def test_two_callers_segments_with_one_id_each_get_their_own_result(connect):
    clients = {text: connect() for text in ("Low tide", "High tide")}
    for text, client in clients.items():
        client.send_segment(Segment({"east": text}, id="1"))
    assert [client.result("1").text for client in clients.values()] == list(clients)


def test_a_client_does_not_take_the_result_of_a_caller_without_a_token(connect, feed, tap):
    client, results = connect(), tap("results")
    client.request("Ebbe", id="tokenless", engines=["east"], deadline=60)
    feed.send("segments", "segment", "tokenless", outputs={"east": "High tide"})
    assert results.first("tokenless")["text"] == "High tide"
    client.send_output("tokenless", "east", "Low tide")
    assert client.result("tokenless").text == "Low tide"


class RawName(str):
    def encode(self, *_):
        return b"\xff\xfe"


def test_a_header_name_that_is_not_utf8_blocks_nothing(feed, tap):
    results = tap("results")
    feed.send("inbox", "output", "odd name", engine="a", text="Ebb", engines=["a"], headers=[(RawName("xx"), b"1")])
    result = results.first("odd name")
    assert (result["text"], result["headers"]) == ("Ebb", [("\ufffd\ufffd", b"1")])


@pytest.mark.parametrize("odd", [{7: "x", "metadata": {"n": 1}}, {"metadata": {7: "x"}}, {"metadata": {"n": {7: 1}}}])
def test_an_integer_key_fails_its_request_at_once_with_a_result_that_can_be_read(feed, tap, odd):
    results, request = tap("results"), f"integer key {odd}"
    fields = {"v": 1, "type": "request", "id": request, "token": "t", "deadline": int(1000 * time.time()) + 600_000}
    feed.send_bytes("inbox", request, msgpack.packb(fields | odd))
    result = results.first(request)
    assert (result["status"], result["token"]) == ("failed", "t") and "not a string" in result["error"]
    assert result["metadata"] == ({"n": 1} if 7 in odd else None)


def test_each_of_too_many_engines_is_accounted_for(connect):
    client, outputs = connect(), {f"e{number}": "Low tide" for number in range(MAX_ENGINES + 1)}
    result = client.result(client.send_segment(Segment(outputs)))
    assert sorted([*result.engines, *result.missing]) == sorted(outputs)


def test_a_text_past_every_limit_is_told_the_limit_of_a_segment(connect):
    client, text = connect(), "x" * 10_000_000
    for send in (
        lambda: client.send_segment(Segment({"a": text})),
        lambda: client.request(text),
        lambda: client.send_output("r", "a", text),
    ):
        with pytest.raises(syscomb.SyscombError, match="limit of 512"):
            send()


COSTLY = {
    "terms": (Options(forbidden=tuple(f"word{n} tide" for n in range(MAX_TERMS))), 2000, ""),
    "required terms": (Options(required=tuple(f"tidea word{n}" for n in range(MAX_TERMS))), 2000, "required_term"),
    "a glossary": (Options(glossary=tuple((f"w{n}", f"tide{n}") for n in range(MAX_TERMS))), 2000, "too_large"),
    "patterns": (Options(protect=tuple(rf"\w+-{n}\b" for n in range(MAX_TERMS))), 10, ""),
    "patterns on a long text": (Options(protect=tuple(rf"\w+={n}\b" for n in range(MAX_TERMS))), 2000, "too_large"),
    "endless backtracking": (Options(protect=(r"(?:\w+\s?|\w)+\d",)), 200, "took too long"),
    "much backtracking": (
        Options(protect=tuple(rf"(?:.{{1,9}}){{1,4}}[0-{n % 10}]{n}?\d" for n in range(300))),
        40,
        "took too long",
    ),
}


@pytest.mark.parametrize("kind", COSTLY)
def test_no_request_within_the_limits_takes_much_of_a_workers_time(cluster, connect, kind):
    """By CPU time and with a wide margin: unbounded, each of these takes from ten seconds to minutes."""
    (options, words, mark), client = COSTLY[kind], connect()
    outputs = {f"e{n}": " ".join(f"tide{chr(97 + (n * at) % 7)}" for at in range(1, words)) for n in range(8)}
    worker = psutil.Process(cluster.workers["combine"].popen.pid)
    before = sum(worker.cpu_times()[:2])
    neighbours = [Segment({"east": "Noon."})] * 30
    ids = [client.send_segment(each) for each in [*neighbours, Segment(outputs, options=options), *neighbours]]
    results = [client.result(request) for request in ids]
    costly = results.pop(len(neighbours))
    assert mark in f"{costly.error} {costly.degraded}" and (costly.status == "failed") == (mark == "took too long")
    assert {result.text for result in results} == {"Noon."}
    assert sum(worker.cpu_times()[:2]) - before < 2


def test_terms_are_limited_in_length_as_well_as_in_number(feed, tap):
    results, terms = tap("results"), ["tide " * 1000] * 21
    for name, value in ("forbidden", terms), ("glossary", [["Flut", term] for term in terms]):
        feed.send("segments", "segment", f"long {name}", outputs={"a": "Ebb"}, options={name: value})
        assert "limit of 100000 characters" in results.first(f"long {name}")["error"]
