"""Rebalances, outages and crashes on a real broker."""

import time
from contextlib import closing

import psutil
import pytest
from kafka.errors import KafkaTimeoutError

from kafka import OffsetAndMetadata, TopicPartition
from support.chaos import FUSED, SEPARATE, Havoc, Traffic
from support.cluster import Cluster, await_ready, http_get, wait_until
from support.queue_profiles import ENGINES
from support.traffic import made_up_outputs
from syscomb.kafka.transport.internals import bound_transaction_waits
from syscomb.kafka.transport.outbox import MAX_UNACKNOWLEDGED_BYTES, Sender


def test_a_join_that_takes_over_neither_repeats_a_request_nor_cuts_one_short(cluster, feed, tap):
    segments, ids = tap("segments"), [f"r{number}" for number in range(30)]
    first = cluster.start_workers(stages=["join"])["join"]
    closed, still_open = ids[::2], ids[1::2]
    times = {request: feed.request(request, "ab", 120, quorum=1 if request in closed else 2) for request in ids}
    for request in ids:
        feed.output(request, "a", "early", **times[request])
    wait_until(lambda: len(segments.messages) == len(closed), "the quorums")

    second = cluster.start("worker", "join")
    await_ready(second)
    wait_until(lambda: second.metric("syscomb_open_requests"), "partitions to move")
    assert first.stop() == 0
    for request in ids:
        feed.output(request, "b", "late", **times[request])
    wait_until(lambda: second.metric("syscomb_engine_outputs_total", engine="b") == len(ids), "all outputs")
    wait_until(lambda: len(segments.messages) == len(ids), "all segments")
    sizes = {request: [len(segment["outputs"]) for segment in segments.messages[request]] for request in ids}
    assert sizes == dict.fromkeys(closed, [1]) | dict.fromkeys(still_open, [2])  # noqa: RUF024


def test_a_backlog_is_joined_whole_although_its_deadlines_have_passed(cluster, feed, tap):
    segments = tap("segments")
    times = [feed.request(f"r{number}", "ab", 3) for number in range(600)]  # more than one batch
    for engine in "ab":
        for number, echo in enumerate(times):
            feed.output(f"r{number}", engine, "in time", **echo)
    feed.flush()
    time.sleep(max(0, times[-1]["deadline"] / 1000 - time.time()))
    cluster.start("worker", "join")
    wait_until(lambda: len(segments.messages) == 600, "all segments")
    assert {len(segment["outputs"]) for segment in segments.all()} == {2}


def test_with_the_broker_frozen_a_worker_is_alive_but_not_ready_holds_little_and_stops_when_told(kafka, cluster, feed):
    # Each short request gets a long answer, so the output that cannot be delivered would soon fill memory.
    wordy = "while read -r line; do sleep 0.01; printf '%0400000d\\n' 0; done"
    for number in range(3000):
        feed.send("requests", "request", str(number), source="x")
    feed.flush()
    engine = cluster.start("engine", "run", "--name", "wordy", "--command", wordy)
    wait_until(lambda: engine.metric("syscomb_records_total"), "the first answer")
    with kafka.frozen():
        wait_until(lambda: engine.metric("syscomb_unacknowledged_bytes") > MAX_UNACKNOWLEDGED_BYTES, "the cap")
        handled = engine.metric("syscomb_records_total")
        wait_until(lambda: http_get(engine.port, "/readyz")[0] == 503, "the loss of readiness")
        assert http_get(engine.port, "/healthz")[0] == 200
        assert engine.metric("syscomb_records_total") == handled
        assert psutil.Process(engine.popen.pid).memory_info().rss < 300 * 2**20
        assert engine.stop() == 0


@pytest.mark.parametrize("step", ["offsets", "commit"])
def test_a_transaction_that_gets_no_answer_fails_and_does_not_hang(kafka, cluster, step):
    with closing(Sender(cluster.broker, transactional_id=f"unanswered-{step}")) as sender:
        sender.producer.init_transactions()
        sender.producer.begin_transaction()
        offsets = {TopicPartition(cluster.broker.prefix + "inbox", 0): OffsetAndMetadata(0, "", -1)}
        if step == "commit":
            sender.producer.send_offsets_to_transaction(offsets, "group")
        bound_transaction_waits(sender.producer, 300)
        with kafka.frozen(), pytest.raises(KafkaTimeoutError, match="coordinator"):
            if step == "offsets":
                sender.producer.send_offsets_to_transaction(offsets, "group")
            else:
                sender.producer.commit_transaction()


def test_chaos_loses_nothing_cuts_nothing_short_and_repeats_nothing(kafka, tmp_path, profiles):
    """Both forms of worker share the stream, so each takes over from the other."""
    with Cluster(kafka.bootstrap, tmp_path, partitions=4, exactly_once=True, session_timeout=3) as cluster:
        havoc = Havoc(kafka, cluster, SEPARATE + FUSED, profiles, seed=1)
        traffic = Traffic(cluster, made_up_outputs(900, ENGINES), ["full"])
        traffic.send_during(havoc.plan(resized=SEPARATE[:1]), 900)
        counts = traffic.count()
    assert [counts[name] for name in ("requests", "lost", "failed", "joined_short", "duplicates")] == [900, 0, 0, 0, 0]
