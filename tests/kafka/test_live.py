"""Live requests through real workers on a real broker."""

import json
import time
import zlib
from contextlib import closing

import pytest

import syscomb
from support.cluster import await_ready, wait_until
from support.queue_profiles import ENGINES
from support.traffic import Feed
from syscomb import Hypothesis, Options, Segment
from syscomb.core.profile import load_profile, save_profile

OUTPUTS = dict(
    zip(ENGINES, ["The ferry waits at noon.", "A ferry leaves at noon.", "The ferry leaves by noon."], strict=True)
)


@pytest.fixture
def cluster(pipeline):
    return pipeline


@pytest.fixture
def client(cluster):
    with syscomb.Client(cluster.broker.bootstrap, prefix=cluster.broker.prefix) as client:
        yield client


def combined(client, segment, **settings):
    return client.result(client.send_segment(segment, **settings))


def in_process(profile, segment):
    return syscomb.Combiner(profile).combine(segment.outputs, segment.source)


def test_a_request_gets_what_combine_gives_with_its_metadata_and_headers(client, tap, profiles):
    results, metadata = tap("results"), {"row": 7, "tags": ["größe"]}
    request = client.request("Fähre.", deadline=30, profile="full", metadata=metadata, headers={"traceparent": "00-1"})
    for engine, text in OUTPUTS.items():
        client.send_output(request, engine, text)
    result, expected = client.result(request), in_process(profiles.full, Segment(OUTPUTS, "Fähre.", request))
    assert (result.status, result.text.lower(), result.metadata) == ("ok", "the ferry leaves at noon.", metadata)
    assert (result.text, result.words, result.profile_hash) == (expected.text, expected.words, expected.profile_hash)
    assert results.first(request)["headers"] == [("traceparent", b"00-1")]


def test_options_and_nbest_lists_reach_the_decoder(client):
    request = client.request("Fähre", deadline=30, options=Options(required=("waits",)))
    for engine, text in OUTPUTS.items():
        client.send_output(request, engine, [Hypothesis(text, -1.0), Hypothesis("Noon.", -9.0)])
    assert "waits" in client.result(request).text


def test_at_its_deadline_a_result_names_what_is_missing(client):
    started = time.monotonic()
    request = client.request("Fähre", engines=[*ENGINES, "guest"], deadline=2)
    client.send_output(request, ENGINES[0], "The ferry.")
    client.send_output(request, ENGINES[1], error="out of memory")
    with pytest.raises(TimeoutError):
        client.result(request, timeout=0.01)
    result = client.result(request)
    assert (result.text, result.missing) == ("The ferry.", sorted([*ENGINES[1:], "guest"]))
    assert time.monotonic() - started >= 1.99


def test_a_request_that_no_engine_answers_fails(client):
    result = client.result(client.request("Fähre", deadline=0.1))
    assert (result.status, result.error) == ("failed", "no engine answered by the deadline")
    assert result.missing == sorted(ENGINES)


def test_a_quorum_does_not_wait_for_the_deadline(client):
    request = client.request("Fähre", deadline=600, quorum=2)
    for engine in ENGINES[:2]:
        client.send_output(request, engine, "The ferry.")
    assert client.result(request).missing == [ENGINES[2]]


def test_the_client_refuses_a_mistake_at_once_and_goes_on(client):
    with pytest.raises(syscomb.SyscombError, match="msgpack"):
        client.request("Fähre", metadata={"when": object()})
    with pytest.raises(syscomb.SyscombError, match=r"request\.engines"):
        client.request("Fähre", engines="one")
    with pytest.raises(syscomb.SyscombError, match="limit of 512"):
        client.request("x" * 9_000_000)
    assert combined(client, Segment(OUTPUTS)).status == "ok"


@pytest.mark.parametrize("codec", ["gzip", "lz4", "snappy", "zstd"])
def test_outputs_from_a_producer_with_librdkafkas_partitioner_and_any_codec_are_joined(cluster, tap, codec):
    results, join = tap("results"), cluster.workers["join"]
    before = join.metric("syscomb_misrouted_total", engine=ENGINES[0])
    ids = [f"{codec}-{number}" for number in range(12)]
    with closing(Feed(cluster.broker, compression_type=codec)) as feed:
        for request in ids:
            times = feed.request(request, ENGINES)
            for engine, text in OUTPUTS.items():
                feed.output(request, engine, text, partition=zlib.crc32(request.encode()) % 3, **times)
    assert [results.first(request)["missing"] for request in ids] == [[]] * 12
    assert join.metric("syscomb_misrouted_total", engine=ENGINES[0]) > before


def test_bad_records_become_dead_letters_and_failed_results_while_their_neighbours_go_on(cluster, feed, tap):
    results = tap("results")
    bad = {
        "malformed": {"outputs": ["secret"]},
        "version": {"v": 2, "outputs": OUTPUTS},
        "oversize": {"outputs": {"a": "secret " * 100_000}},
        "profile": {"outputs": OUTPUTS, "profile": "klingon"},
        "stage": {"outputs": OUTPUTS, "options": {"protect": ["(secret"]}},
    }
    for reason, fields in bad.items():
        feed.send("segments", "segment", f"bad {reason}", partition=0, metadata={"n": 1}, **fields)
        feed.send("segments", "segment", f"after {reason}", partition=0, outputs=OUTPUTS)
    feed.send_bytes("segments", "bad bytes", b"\x1b[2J", partition=0)
    assert results.first("bad bytes")["status"] == "failed"
    for reason in bad:
        assert (results.first(f"bad {reason}")["status"], results.first(f"bad {reason}")["metadata"]) == (
            "failed",
            {"n": 1},
        )
        assert results.first(f"after {reason}")["status"] == "ok"
    listed = map(json.loads, cluster.run("dead-letters", "list", "--format", "jsonl").stdout.splitlines())
    letters = {letter["key"]: letter for letter in listed}
    assert [letters[f"bad {reason}"]["reason"] for reason in bad] == list(bad)
    assert "secret" not in cluster.workers["combine"].log

    assert cluster.run("dead-letters", "replay", "0:999999", check=False).returncode == 1
    assert cluster.run("dead-letters", "replay", letters["bad profile"]["name"]).stderr == "replayed 1\n"
    first, second = wait_until(lambda: len(both := results.messages["bad profile"]) == 2 and both, "the replay")
    assert first["error"] == second["error"] and "klingon" in second["error"]


def test_a_changed_profile_is_taken_up_and_a_damaged_one_is_not(cluster, client):
    combine, changed = cluster.workers["combine"], load_profile(cluster.changing).but(length_ratio=1.25)
    assert combined(client, Segment(OUTPUTS), profile="changing").profile_hash != changed.hash
    save_profile(changed, cluster.changing)
    expected = load_profile(cluster.changing).hash
    wait_until(lambda: combined(client, Segment(OUTPUTS), profile="changing").profile_hash == expected, "the change")
    cluster.changing.write_text("{")
    wait_until(lambda: combine.metric("syscomb_profile_stale", profile="changing"), "the refusal")
    assert combined(client, Segment(OUTPUTS), profile="changing").profile_hash == expected


def test_without_the_pool_live_results_are_marked_and_a_job_waits(cluster, client, profiles, tmp_path):
    for engine, text in OUTPUTS.items():
        (tmp_path / f"{engine}.txt").write_text(f"{text}\n")
    arguments = [*(tmp_path / f"{engine}.txt" for engine in ENGINES), "--profile", profiles.full]
    cluster.pool.kill()
    try:
        job = cluster.run("submit", *arguments, "--detach").stdout.decode().strip()
        result = combined(client, Segment(OUTPUTS), profile="full")
        assert (result.status, result.degraded) == ("degraded", ["lm"]) and "ferry" in result.text
        wait_until(lambda: cluster.workers["combine"].metric("syscomb_lm_waits_total"), "the job to be put back")
        assert "no results for" in cluster.run("collect", job, "--timeout", 0.5, check=False).stderr
    finally:
        cluster.pool = cluster.start_pool(profiles.models)
        await_ready(cluster.pool)
    assert cluster.run("collect", job).stdout == cluster.run("combine", *arguments).stdout
    wait_until(lambda: combined(client, Segment(OUTPUTS), profile="full").status == "ok", "the LM to be used again")
