"""Workers that judge, a gateway that drives tiers, and reply topics."""

import time
from contextlib import closing

import pytest

from support.cluster import await_ready, wait_until
from support.judges import marking
from support.services import KEY, write_engines
from support.serving import Server
from support.traffic import write_inputs
from syscomb import Client, Segment
from syscomb.kafka.transport import replies, topics
from syscomb.kafka.transport.outbox import Outgoing

SOURCE, EBB, FLOOD = "Die Ebbe kommt.", "The ebb comes.", "The flood comes."
OUTPUTS = {"a": FLOOD, "b": FLOOD, "c": EBB}


@pytest.fixture
def judging(cluster, judge):
    """Starts a worker, whose judge takes a minute over anything slow."""
    mock = judge(
        marking(flood="major", storm="major", tide="minor"),
        delay=lambda texts: 60 * ("slow" in texts[0] and not mock.is_quick),
    )
    mock.is_quick, cluster.environment["MOCK_KEY"] = False, KEY
    mock.file = write_engines(cluster.folder / "judge.toml", {}, mock.settings(repair=False, retries=0))
    mock.start_worker = lambda *flags: cluster.start(
        "worker", "all", "--engines", mock.file, "--session-timeout=6", *flags
    )
    return mock


@pytest.fixture
def connect(cluster, stack):
    return lambda **settings: stack.enter_context(
        Client(cluster.broker.bootstrap, prefix=cluster.broker.prefix, **settings)
    )


def topic_names(cluster):
    with closing(cluster.broker.admin()) as admin:
        return {
            name.removeprefix(cluster.broker.prefix)
            for name in admin.list_topics()
            if name.startswith(cluster.broker.prefix)
        }


def test_a_slow_verdict_holds_up_no_other_keeps_its_deadline_and_outlives_its_worker(judging, connect, tap):
    await_ready(worker := judging.start_worker("--exactly-once", "--lane=live"))
    client, results = connect(), tap("results")
    patient, hasty = (client.send_segment(Segment(OUTPUTS, f"{SOURCE} slow"), deadline=seconds) for seconds in (120, 1))
    assert [client.result(client.send_segment(Segment(OUTPUTS, SOURCE))).text for _ in range(6)] == [EBB] * 6
    assert "unjudged" in client.result(hasty).degraded and patient not in results.messages
    assert worker.metric("syscomb_marks_total", mark="unjudged") == 1
    worker.kill()
    judging.is_quick = True
    judging.start_worker("--exactly-once", "--lane=live")
    assert client.result(patient, 100).text == EBB
    results.first(patient)
    assert len(results.all()) == 8 and all(len(call.texts[0].split('"source"')) == 2 for call in judging.calls)


def test_a_job_waits_for_a_judge_that_is_down_and_gives_what_combine_gives(judging, cluster):
    inputs, judging.is_quick = write_inputs(cluster.folder, 150), True
    expected = cluster.run("combine", *inputs, "--engines", judging.file, "--no-cache").stdout
    assert expected != cluster.run("combine", *inputs).stdout
    await_ready(judging.start_worker("--lane=job"))
    judging.is_down, calls = True, len(judging.calls)
    job = cluster.run("submit", *inputs, "--detach").stdout.decode().strip()
    wait_until(lambda: len(judging.calls) > calls, "a call that fails")
    judging.is_down = False
    assert cluster.run("collect", job).stdout == expected


def test_a_gateway_asks_the_next_tier_only_for_a_major_error_and_no_engine_twice(judging, cluster, mock, stack):
    cheap = mock("deepl", lambda text: FLOOD if text == SOURCE else "The wind turns.")
    costly = mock("deepl", lambda text: EBB)
    engines = write_engines(cluster.folder / "e.toml", {"cheap": cheap.settings(), "costly": costly.settings(tier=2)})
    await_ready(judging.start_worker("--lane=live"), cluster.start("engine", "run", "--engines", engines))
    server = stack.enter_context(closing(Server(cluster.folder, "--engines", engines, environment=cluster.environment)))
    reply = server.call(
        "/v1/translate", {"text": [SOURCE, "Der Wind dreht."], "deadline": 60, "options": {"target_lang": "en"}}
    )
    assert [each["text"] for each in reply.body] == [EBB, "The wind turns."]
    assert sorted(cheap.texts) == ["Der Wind dreht.", SOURCE] and costly.texts == [SOURCE]


def test_each_client_reads_only_its_own_results_and_the_results_topic_has_all(cluster, connect, feed, tap):
    cluster.start_workers("--lane=live", stages=["all"])
    results, named, other = tap("results"), connect(reply_to="shop"), connect()
    feed.send("segments", "segment", "stray", outputs=OUTPUTS, reply_to="nobody")
    request = named.send_segment(Segment(OUTPUTS))
    assert named.result(request).text == results.first(request)["text"] == results.first("stray")["text"]
    assert named.bytes_read > 0 == other.bytes_read
    answered = named.request(SOURCE, engines=["c"], deadline=30)
    other.send_output(answered, "c", EBB)
    assert other.result(answered).text == named.result(answered).text == EBB
    assert other.result(other.send_segment(Segment(OUTPUTS))).text == FLOOD
    other.close()
    wait_until(lambda: {name for name in topic_names(cluster) if "replies" in name} == {"replies.shop"}, "the deletion")
    replies.delete_topics(cluster.broker, [f"{cluster.broker.prefix}replies.shop"])
    feed.send("segments", "segment", "late", outputs=OUTPUTS, reply_to="shop")
    last = connect()
    assert results.first("late") and last.result(last.send_segment(Segment(OUTPUTS))).text == FLOOD


def test_a_deleted_reply_topic_is_forgotten_and_not_asked_for_without_end(cluster):
    topic = topics.create_reply_topic(cluster.broker, "brief").name
    with closing(replies.ReplySender(cluster.broker)) as sender:
        sender.send_all([Outgoing(topic, 0, b"", b"", ())])
        assert sender.wait(30)
        replies.delete_topics(cluster.broker, [topic])
        metadata = sender.producer._metadata
        wait_until(lambda: metadata.request_update() and topic not in metadata._topics, "the producer to forget it")
        assert not sender.producer._accumulator.ready(metadata)[2]


def test_topics_create_deletes_only_the_temporary_topics_that_have_been_silent_for_a_day(cluster, feed):
    long_ago = int(time.time()) - 2 * 86_400
    kept = [replies.temporary_name(), f"tmp-{long_ago}-b", "shop"]
    for name in *kept, f"tmp-{long_ago}-a":
        topics.create_reply_topic(cluster.broker, name)
    feed.send_bytes(f"replies.{kept[1]}", None, b"still here").get(30)
    assert "deleted 1 " in cluster.run("topics", "create").stderr
    wanted = {f"replies.{name}" for name in kept}
    wait_until(lambda: {name for name in topic_names(cluster) if "replies" in name} == wanted, "the deletion")
