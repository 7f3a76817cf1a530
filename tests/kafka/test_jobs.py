"""Batch jobs on a real broker."""

import json
import re
import signal
import subprocess
import sys
import threading
from contextlib import closing
from functools import partial
from pathlib import Path

import msgpack
import pytest

import syscomb
from kafka import TopicPartition
from support.cluster import await_ready, wait_until
from support.core_data import EXAMPLE_ENGINES
from support.queue_profiles import ENGINES
from support.traffic import Feed, Tap, made_up_outputs, write_inputs
from syscomb.combiner.decoder import Decoder
from syscomb.core.limits import CHUNK_SEGMENTS
from syscomb.core.profile import Profile, load_profile, save_profile
from syscomb.kafka.stages import job_finish
from syscomb.kafka.stages.finish import Finishers
from syscomb.kafka.stages.job_finish import JobFinish
from syscomb.kafka.stages.profiles import Profiles
from syscomb.kafka.stages.scorers import Scorers
from syscomb.kafka.transport.session import GroupSettings, Session
from syscomb.kafka.transport.topics import describe_topics
from syscomb.kafka.wire.convert import candidates_to_wire
from syscomb.models.loading import open_models


def detach(cluster, *arguments):
    return cluster.run("submit", *arguments, "--detach").stdout.decode().strip()


def test_a_job_with_models_and_two_finish_workers_gives_the_bytes_of_combine(cluster, profiles, tmp_path):
    cluster.environment["SYSCOMB_PROFILE"] = str(profiles.full)
    up, second = cluster.start("up", "--separate"), cluster.start("worker", "finish", "--lane", "job")
    await_ready(up, second)
    wait_until(lambda: second.metric("syscomb_rebalances_total"), "the second worker to get partitions")
    arguments = [*write_inputs(tmp_path, CHUNK_SEGMENTS + 300), "--profile", profiles.full, "--format", "jsonl"]
    expected = cluster.run("combine", *arguments).stdout
    assert len({json.loads(line)["length_offset"] for line in expected.splitlines()}) > 1
    # A chunk's partition follows from the job's random id, so it may take a few jobs to use both workers.
    for attempt in range(1, 30):
        assert cluster.run("submit", *arguments).stdout == expected
        if 0 < second.metric("syscomb_results_total") < attempt * len(expected.splitlines()):
            break
    else:
        pytest.fail("one worker finished everything")
    assert up.stop() == 0


def test_an_interrupted_job_is_resumed_without_doing_its_finished_chunks_again(pipeline, tmp_path):
    lines = [json.dumps({"outputs": outputs}) + "\n" for _, outputs in made_up_outputs(CHUNK_SEGMENTS + 50, ENGINES)]
    (whole := tmp_path / "whole.jsonl").write_text("".join(lines))
    (other := tmp_path / "other.jsonl").write_text("".join(lines[::-1]))

    def finished():
        return pipeline.workers["finish"].metric("syscomb_results_total", lane="job")

    before, output = finished(), tmp_path / "out.txt"
    command = [sys.executable, "-m", "syscomb", "submit", "-", "-o", output]
    with subprocess.Popen(
        command, env=pipeline.environment, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as submit:
        print(*lines[: CHUNK_SEGMENTS + 1], sep="", end="", file=submit.stdin, flush=True)
        job = re.search(r"--resume (\S+)", submit.stderr.readline())[1]
        wait_until(lambda: finished() == before + CHUNK_SEGMENTS, "the first chunk")
        submit.send_signal(signal.SIGINT)
        assert submit.wait(60) != 0 and not output.exists()
    assert "not sent to its end" in pipeline.run("collect", job, check=False).stderr
    assert "had other input" in pipeline.run("submit", other, "--resume", job, check=False).stderr
    pipeline.run("submit", whole, "--resume", job, "-o", output)
    assert output.read_bytes() == pipeline.run("combine", whole).stdout == pipeline.run("collect", job).stdout
    assert finished() == before + len(lines)


def test_collecting_a_job_whose_start_has_expired_fails_and_writes_nothing(pipeline, tmp_path):
    job = detach(pipeline, *write_inputs(tmp_path, 3))
    assert pipeline.run("collect", job).stdout.count(b"\n") == 3
    topic = describe_topics(pipeline.broker, ["job-results"])["job-results"]
    partition = TopicPartition(topic.name, topic.partition_of(job.encode()))
    with pipeline.broker.admin() as admin, pipeline.broker.consumer() as consumer:
        admin.delete_records({partition: consumer.end_offsets([partition])[partition] - 1})
    done = pipeline.run("collect", job, "-o", tmp_path / "out.txt", check=False)
    assert done.returncode == 1 and "has expired" in done.stderr and not (tmp_path / "out.txt").exists()


def test_a_failed_segment_fails_the_job_unless_that_is_allowed(pipeline, tmp_path):
    lines = [{"outputs": {"a": "One."}}, {"outputs": {"a": "Two."}, "protect": ["("]}, {"outputs": {"a": "Three."}}]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    job = detach(pipeline, tmp_path / "in.jsonl")
    done = pipeline.run("collect", job, check=False)
    assert (done.returncode, done.stdout) == (1, b"") and "failed at segment 2" in done.stderr
    assert pipeline.run("collect", job, "--allow-failed").stdout == b"One.\n\nThree.\n"


def test_a_job_whose_profile_the_workers_lack_fails_and_is_resumed_once_they_have_it(pipeline, tmp_path):
    save_profile(Profile(mode="select"), tmp_path / "new.json")
    arguments = [*write_inputs(tmp_path, 5), "--profile", tmp_path / "new.json"]
    done = pipeline.run("submit", *arguments, check=False)
    assert done.returncode == 1 and "lacks the job's profile" in done.stderr
    save_profile(Profile(mode="select"), pipeline.changing)
    resumed = pipeline.run("submit", *arguments, "--resume", done.stderr.split()[-1])
    assert resumed.stdout == pipeline.run("combine", *arguments).stdout


def test_an_empty_job_and_a_job_of_blank_lines(pipeline, tmp_path):
    for text in "", "\n\n":
        (tmp_path / "a.txt").write_text(text)
        assert pipeline.run("submit", tmp_path / "a.txt").stdout.decode() == text


def test_live_requests_are_answered_while_a_large_job_is_under_way(pipeline, tmp_path):
    finish, size = pipeline.workers["finish"], 10 * CHUNK_SEGMENTS
    combine = pipeline.workers["combine"].popen
    with syscomb.Client(pipeline.broker.bootstrap, prefix=pipeline.broker.prefix) as client:
        before = finish.metric("syscomb_results_total", lane="job")
        combine.send_signal(signal.SIGSTOP)  # so that the whole job is queued ahead of the request
        try:
            detach(pipeline, *write_inputs(tmp_path, size))
            request = client.send_segment(syscomb.Segment({"east": "Noon."}))
        finally:
            combine.send_signal(signal.SIGCONT)
        assert client.result(request, timeout=90).text == "Noon."
        assert finish.metric("syscomb_results_total", lane="job") < before + size
    wait_until(lambda: finish.metric("syscomb_results_total", lane="job") >= before + size, "the job to end")


def test_a_stored_job_that_is_half_done_is_resumed(pipeline):
    """The golden file has the events of an interrupted `submit`, with its digest of this input."""
    with closing(Feed(pipeline.broker)) as feed:
        for event in msgpack.unpackb((Path(__file__).parents[1] / "golden" / "job-v1.msgpack").read_bytes()):
            feed.send_bytes("job-results", "job-half-done", event)
        feed.flush()
    resume = ["submit", *EXAMPLE_ENGINES, "--resume", "job-half-done", "--preset", "fast", "--max-length"]
    assert "other input" in pipeline.run(*resume, 501, check=False).stderr
    assert len(pipeline.run(*resume, 500).stdout.splitlines()) == 8


def test_chunks_for_which_a_worker_has_no_room_wait_in_the_log(cluster, feed, profiles, monkeypatch):
    monkeypatch.setattr(job_finish, "MAX_HELD_BYTES", 150_000)
    segments, profile = made_up_outputs(300, ENGINES), load_profile(profiles.full)
    decoder = Decoder(profile, open_models(profile))
    position = {"chunk_size": len(segments), "profile_hash": profile.hash, "adapt_length": True}
    for start in range(0, len(segments), 50):  # four jobs, interleaved in one partition
        decoded = decoder.decode([syscomb.Segment(outputs, source) for source, outputs in segments[start : start + 50]])
        items = [candidates_to_wire(candidates, index) for index, candidates in enumerate(decoded, start)]
        for job in "abcd":
            fields = {"job": {**position, "id": job, "index": start}, "items": items}
            feed.send("job-candidates", "candidates", job, partition=0, **fields)
    results = cluster.enter_context(closing(Tap(cluster.broker, "job-results")))
    finish = JobFinish(Profiles([str(profiles.full)], partial(Finishers, ["job"], Scorers("test", [], None, 1))), 60)
    held = []
    with closing(Session(cluster.broker, finish, GroupSettings(), threading.Event())) as session:

        def step():
            for record in session.poll():
                session.process([record])
                held.append(finish._held_bytes())
            return sum(len(batch.get("results", ())) for batch in results.all()) == 4 * len(segments)

        wait_until(step, "all results")
    expected = syscomb.Combiner(profile).combine_all(syscomb.Segment(outputs, source) for source, outputs in segments)
    wanted = {index: (result.text, result.length_offset) for index, result in enumerate(expected)}
    for batches in results.messages.values():
        assert {row["index"]: (row["text"], row["length_offset"]) for b in batches for row in b["results"]} == wanted
    assert 0 < max(held) <= 150_000 and wanted[0][1]
