"""A topic that is deleted and made again, or whose end lies before a group's commit."""

import random
from contextlib import closing
from types import SimpleNamespace

import pytest

from kafka import OffsetAndMetadata, TopicPartition
from support.cluster import Cluster, wait_until
from support.queue_records import Log
from support.traffic import Feed
from syscomb.kafka.stages.windows import read_bookmark
from syscomb.kafka.transport.cursors import Cursor, Mark, parse_commit_metadata
from syscomb.kafka.transport.partitions import Partitions
from syscomb.kafka.transport.topics import create_topics


@pytest.fixture
def cluster(kafka, tmp_path):
    with Cluster(kafka.bootstrap, tmp_path, partitions=1) as cluster:
        cluster.inbox, cluster.group = (
            TopicPartition(f"{cluster.broker.prefix}inbox", 0),
            f"{cluster.broker.prefix}join",
        )
        yield cluster


def send(cluster, name, count):
    ids = {f"{name}{number}" for number in range(count)}
    with closing(Feed(cluster.broker)) as feed:
        for request in ids:
            feed.output(request, "a", "Ebb", engines=["a"])
    return ids


def commit_of(cluster):
    with cluster.broker.consumer(group_id=cluster.group) as consumer:
        return consumer.committed(cluster.inbox, metadata=True)


def make_inbox_again(cluster):
    with cluster.broker.admin() as admin:
        admin.delete_topics([cluster.inbox.topic])
    wait_until(lambda: create_topics(cluster.broker, 1), "the deletion")


def await_all(segments, ids):
    wait_until(lambda: ids <= segments.messages.keys(), "all segments", 45)


def test_a_running_join_reads_a_new_inbox_from_its_start_whether_it_is_shorter_or_longer(cluster, tap):
    segments, ids = tap("segments"), send(cluster, "first", 20)
    join = cluster.start_workers(stages=["join"])["join"]
    await_all(segments, ids)
    for name, count in ("shorter", 5), ("longer", 30):
        with join.frozen():  # so that it never sees the topic missing, or its new log growing
            make_inbox_again(cluster)
            ids = send(cluster, name, count)
        await_all(segments, ids)
    assert {len(copies) for key, copies in segments.messages.items() if key.startswith("first")} == {1}


def test_a_join_that_starts_mends_a_commit_that_was_made_for_another_log(cluster, tap):
    segments, ids = tap("segments"), send(cluster, "first", 10)
    join = cluster.start_workers(stages=["join"])["join"]
    await_all(segments, ids)
    assert join.stop() == 0
    # One with a time, which the new log has outgrown, and one as a tool that resets offsets writes it.
    for name, stale in ("stamped", commit_of(cluster)), ("bare", OffsetAndMetadata(500, "")):
        make_inbox_again(cluster)
        ids = send(cluster, name, 15)
        with cluster.broker.consumer(group_id=cluster.group) as consumer:
            consumer.commit({cluster.inbox: stale})
        join = cluster.start("worker", "join")
        await_all(segments, ids)
        assert join.stop() == 0 and "has been cut short or made again" in join.log
    assert {len(copies) for copies in segments.messages.values()} == {1}


def test_thousands_of_open_requests_pass_to_the_next_join_in_a_commit_that_event_hubs_would_take(cluster, feed, tap):
    segments, draw = tap("segments"), random.Random(0)
    closed = {str(number) for number in range(4000) if draw.random() < 0.5}
    for request in map(str, range(4000)):
        for engine in "abc"[: 3 if request in closed else draw.randint(1, 2)]:
            feed.output(request, engine, "Ebb", engines=list("abc"))
    first = cluster.start("worker", "join", "--deadline", 600)
    wait_until(lambda: first.metric("syscomb_open_requests") == 4000 - len(closed), "all to be read")
    assert first.stop() == 0
    metadata = commit_of(cluster).metadata
    assert read_bookmark(parse_commit_metadata(metadata)[0])[1] and len(metadata) <= 1024
    cluster.start("worker", "join", "--deadline", 600)
    for request in map(str, range(4000)):
        for engine in "bc":
            feed.output(request, engine, "Ebb")
    await_all(segments, set(map(str, range(4000))))
    assert [len(segment["outputs"]) for segment in segments.all()] == [3] * 4000


def test_a_clock_that_was_set_back_leaves_the_newest_time_in_the_commit():
    """With an earlier one, the records before the step would pass for those of a new log, and be handled again."""
    partitions = Partitions("inbox", SimpleNamespace(bookmark=lambda *_: ""), None, None)
    partitions.owned[0], log = Cursor(0, 0, 0, Mark(0)), Log("inbox")
    records = [log.add_bytes(b"r", b"", at=at) for at in (1_700_000_000_900, 1_700_000_000_100)]
    partitions.note_handled([record._replace(has_brokers_time=True) for record in records])
    assert [commit[:2] for commit in partitions.progress().values()] == [(2, ",1700000000900")]
