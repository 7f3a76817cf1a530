"""Translators on the queue: any line-by-line program, and the Java example."""

import shutil
import subprocess
from contextlib import closing

import pytest

from support.cluster import ROOT, await_ready
from support.programs import MOODY_COMMAND, require
from syscomb.connectors.line_command import LineCommand
from syscomb.core.errors import SyscombError
from syscomb.kafka.wire.messages import now_ms


@pytest.mark.parametrize(
    ("line", "cause"),
    [("hang", "no line within"), ("die", "ended before"), ("chatter", "one line"), ("latin", "UTF-8")],
)
def test_a_command_that_misbehaves_fails_one_line_and_answers_the_next(line, cause):
    with closing(LineCommand(MOODY_COMMAND, timeout=2)) as command:
        with pytest.raises(SyscombError, match=cause):
            command.translate([line])
        assert command.translate(["größe"]) == ["GRÖSSE"]


def test_a_program_that_buffers_its_output_works_with_long_lines():
    with closing(LineCommand("tr a-z A-Z", timeout=10)) as command:
        assert command.translate(["one", "x" * 200_000]) == ["ONE", "X" * 200_000]


def test_a_command_that_does_not_exist_is_refused_at_the_start():
    with pytest.raises(SyscombError, match="status 127"):
        LineCommand("no-such-translator", timeout=1)


def test_engine_run_answers_the_requests_that_want_it_and_survives_its_command(cluster, feed, tap):
    inbox = tap("inbox")
    engine = cluster.start("engine", "run", "--name", "moody", "--command", MOODY_COMMAND, "--timeout", 2)
    feed.send("requests", "request", "stale", source="old", deadline=now_ms() - 1, partition=0)
    feed.send("requests", "request", "not mine", source="other", engines=["someone else"], partition=0)
    feed.send_bytes("requests", "junk", b"junk", partition=0)
    for source in "die", "hang", "low tide":
        feed.send("requests", "request", source, source=source, headers=[("traceparent", b"00-1")], partition=0)
    await_ready(engine)
    output = inbox.first("low tide")
    assert (output["engine"], output["text"], output["headers"]) == ("moody", "LOW TIDE", [("traceparent", b"00-1")])
    assert "ended" in inbox.first("die")["error"] and "no line within" in inbox.first("hang")["error"]
    assert set(inbox.messages) == {"die", "hang", "low tide"}
    assert engine.stop() == 0


def test_the_java_example_answers_in_the_partition_that_the_join_expects(cluster, feed, tap, tmp_path):
    require("javac")
    folder = shutil.copytree(ROOT / "examples/java-producer", tmp_path / "java")
    subprocess.run(["mvn", "--batch-mode", "-q", "dependency:copy-dependencies"], cwd=folder, check=True)
    java = ["java", "-XX:TieredStopAtLevel=1", "-cp", "target/dependency/*", "Engine.java", "java"]
    engine = cluster.enter_context(subprocess.Popen(java, cwd=folder, env=cluster.environment))
    cluster.callback(engine.kill)
    join = cluster.start("worker", "join")
    segments = tap("segments")
    for number in range(12):
        feed.send("requests", "request", f"größe {number}", source="größe", engines=["java"], metadata={"n": number})
    for number in range(12):
        segment = segments.first(f"größe {number}")
        assert (segment["outputs"], segment["metadata"]) == ({"java": "GRÖSSE"}, {"n": number})
    feed.send("requests", "request", "nil", source=None, engines=["java"], token="t")
    assert (segments.first("nil")["outputs"], segments.first("nil")["token"]) == ({"java": ""}, "t")
    assert join.metric("syscomb_misrouted_total") == 0
