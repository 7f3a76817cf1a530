"""`worker all` and `up` on a real broker."""

import shutil
from contextlib import closing

import psutil
import pytest
from prometheus_client import CollectorRegistry

import syscomb
from support.cluster import Cluster, await_ready, free_port, http_get, wait_until
from support.queue_profiles import ENGINES
from support.traffic import Feed, Tap, made_up_outputs, write_inputs
from syscomb.kafka.client.dead_letters import read_dead_letters, replay
from syscomb.kafka.health import serve_health
from syscomb.kafka.transport.reader import Reader
from syscomb.kafka.transport.topics import describe_topics

SEGMENTS = made_up_outputs(20, ENGINES)


@pytest.fixture(scope="module")
def cluster(kafka, profiles, tmp_path_factory):
    """Its profile lies in a folder with a space in its name, and is given by variable."""
    folder = tmp_path_factory.mktemp("fused")
    profile = shutil.copytree(profiles.full.parent, folder / "my models") / "full.json"
    with Cluster(kafka.bootstrap, folder, profile=f"{profile} {profiles.plain}", lm_timeout=5) as cluster:
        cluster.up = cluster.start("up")
        await_ready(cluster.up)
        cluster.up.port = int(cluster.up.log.split("all INFO metrics on 127.0.0.1:")[1].split()[0])
        yield cluster


def records_in(cluster, *names):
    topics = describe_topics(cluster.broker, names).values()
    readers = [cluster.enter_context(closing(Reader(cluster.broker, topic))) for topic in topics]
    return [record for reader in readers for record in reader.read_to_end()]


def test_requests_and_jobs_pass_no_topic_between_the_stages_and_give_what_combine_does(cluster, profiles, tmp_path):
    combiner = syscomb.Combiner(profiles.full)
    with syscomb.Client(cluster.broker.bootstrap, prefix=cluster.broker.prefix) as client:
        ids = [client.request(source, deadline=60, metadata={"source": source}) for source, _ in SEGMENTS]
        for request, (_, outputs) in zip(ids, SEGMENTS, strict=True):
            for engine, text in outputs.items():
                client.send_output(request, engine, text)
        for request, (source, outputs) in zip(ids, SEGMENTS, strict=True):
            result, expected = client.result(request), combiner.combine(outputs, source)
            assert (result.text, result.words, result.metadata) == (expected.text, expected.words, {"source": source})
        assert client.result(client.request("Ebbe", deadline=0.1)).set_aside == dict.fromkeys(ENGINES, "no_answer")
    job = [*write_inputs(tmp_path, 100), "--profile", profiles.full, "--format", "jsonl"]
    assert cluster.run("submit", *job).stdout == cluster.run("combine", *job).stdout
    assert records_in(cluster, "segments", "candidates", "job-candidates") == []
    for stage in "join", "combine", "finish":
        assert cluster.up.metric("syscomb_ready", stage=stage, lane="live") == 1
        assert cluster.up.metric("syscomb_records_total", stage=stage, lane="live") > len(SEGMENTS)


def test_a_failure_between_the_stages_leaves_a_segment_to_replay(cluster, feed, tap):
    results = tap("results")
    feed.output("bad", "east", "Ebb", engines=["east"], profile="klingon")
    assert "klingon" in results.first("bad")["error"]
    (letter,) = wait_until(lambda: list(read_dead_letters(cluster.broker)), "the dead letter")
    assert [refusal for _, refusal in replay(cluster.broker, [letter])] == [None]
    wait_until(lambda: len(results.messages["bad"]) == 2, "the segment to be read from its topic")


def test_when_up_is_killed_its_children_stop(cluster):
    children = psutil.Process(cluster.up.popen.pid).children(recursive=True)
    assert len(children) >= 3  # the worker, the pool and its scorers
    cluster.up.popen.kill()
    try:
        wait_until(lambda: not any(map(is_running, children)), "the children to stop", 40)
    finally:
        for child in filter(is_running, children):
            child.kill()


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_deployment_changes_form_with_work_waiting_at_every_stage(kafka, profiles, tmp_path):
    with Cluster(kafka.bootstrap, tmp_path, profile=profiles.full, exactly_once=True) as cluster:
        feed = cluster.enter_context(closing(Feed(cluster.broker)))
        results = cluster.enter_context(closing(Tap(cluster.broker, "results")))
        join, combine = cluster.start_workers(stages=["join", "combine"]).values()
        job = [*write_inputs(tmp_path, 150), "--profile", profiles.full]
        job_id = cluster.run("submit", *job, "--detach").stdout.decode().strip()
        feed.send("segments", "segment", "decoded", outputs={"east": "Ebb", "west": "Ebb"})
        wait_until(lambda: combine.metric("syscomb_segments_total") == 151, "the candidates")
        assert combine.stop() == 0
        for request, engines in ("joined", ["east", "west"]), ("open", ["east"]):
            times = feed.request(request, ["east", "west"], 300)
            for engine in engines:
                feed.output(request, engine, "Ebb", **times)
        wait_until(lambda: join.metric("syscomb_records_total") == 5, "the outputs")
        assert join.stop() == 0

        await_ready(cluster.start("worker", "all"))
        feed.output("open", "west", "Ebb", **times)
        for request in "decoded", "joined", "open":
            assert results.first(request)["engines"] == ["east", "west"]
        assert cluster.run("collect", job_id).stdout == cluster.run("combine", *job).stdout
        assert len(results.all()) == 3


def test_metrics_are_served_on_ipv6():
    try:
        port = free_port("::1")
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    server = serve_health(CollectorRegistry(), "::1", port, is_ready=lambda: True, is_live=lambda: True)
    try:
        assert http_get(port, "/readyz", "::1")[0] == 200
    finally:
        server.shutdown()
        server.server_close()
