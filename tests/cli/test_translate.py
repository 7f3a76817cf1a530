"""`syscomb translate`, as a process."""

import signal
import subprocess
import sys

import pytest

from support.cluster import wait_until
from support.services import KEY, write_engines
from support.serving import KINDS, RIGHT, SOURCE, plain_environment, translator_for

TRANSLATE = "translate", "in.de", "--engines", "e.toml", "--target-lang", "en-GB"


@pytest.fixture
def services(mock, tmp_path):
    services = {name: mock(kind, translator_for(name)) for name, kind in KINDS.items()}
    write_engines(tmp_path / "e.toml", {name: each.settings(retries=0) for name, each in services.items()})
    (tmp_path / "in.de").write_bytes(f"\ufeff{SOURCE}\r\n\r\nebbe\u2028und flut\r\n".encode())
    return services


@pytest.fixture
def start(tmp_path):
    def start(*arguments):
        pipes = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE)
        command = [sys.executable, "-m", "syscomb", *arguments]
        return subprocess.Popen(command, cwd=tmp_path, env=plain_environment(), encoding="utf-8", **pipes)

    return start


@pytest.fixture
def run(start):
    def run(*arguments, status=0):
        process = start(*arguments)
        output, notes = process.communicate(timeout=400)
        assert process.returncode == status and "Traceback" not in notes and KEY not in notes, notes
        return output, notes

    return run


def test_it_equals_combine_of_the_kept_outputs_even_with_an_engine_locked_out(run, services, mock, tmp_path):
    with (tmp_path / "e.toml").open("a") as file:
        file.write(
            write_engines(tmp_path / "more.toml", {"dogwood": mock("azure", key="other").settings()}).read_text()
        )
    output, notes = run(*TRANSLATE, "--keep-outputs", "kept", "--format", "jsonl", status=1)
    kept = sorted(str(path) for path in (tmp_path / "kept").iterdir())
    assert output == run("combine", *kept, "--source", "in.de", "--target-lang", "en-GB", "--format", "jsonl")[0]
    assert RIGHT in output and len(kept) == 4 and notes.count("key was refused") == 1
    rows = {line.split()[0]: line.split() for line in notes.splitlines()}
    assert rows["birch"][1:5] == ["2", "0", str(len(SOURCE) + 13), "1"] and rows["dogwood"][6] == "2"


def test_an_interrupted_run_leaves_no_file_and_goes_on_from_the_cache(run, start, services, tmp_path):
    engines = tmp_path / "e.toml"
    engines.write_text(engines.read_text().replace("[engines.alder]", "[engines.alder]\nbatch_texts = 1"))
    services["alder"].delay = lambda texts: 100 * (texts != [SOURCE])
    process = start(*TRANSLATE, "--cache", "cache", "-o", "out.en")
    log = tmp_path / "cache/outputs.sqlite-wal"
    outputs = b"The boat", b"the port", b"midday"
    wait_until(lambda: log.exists() and all(text in log.read_bytes() for text in outputs), "the outputs")
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=60)[1] and not list(tmp_path.glob("*out.en*"))
    services["alder"].delay = lambda texts: 0
    for service in services.values():
        service.calls.clear()
    assert run(*TRANSLATE, "--cache", "cache")[0] == f"{RIGHT}\n\nEBBE\u2028UND FLUT\n"
    assert [service.texts for service in services.values()] == [["ebbe\u2028und flut"], [], []]


def test_a_line_that_nobody_translates_fails_the_command_but_loses_no_other(run, tmp_path):
    write_engines(tmp_path / "e.toml", {"it": {"kind": "command", "command": "sed s/bad//"}})
    (tmp_path / "in.de").write_text("good\nbad\n")
    assert "1 segment(s), first 2, were left empty" in run(*TRANSLATE, "-o", "out.en", status=1)[1]
    (tmp_path / "in.de").write_text("bad\n")
    assert "no engine translated anything" in run(*TRANSLATE, "-o", "out.en", status=1)[1]
    assert (tmp_path / "out.en").read_text() == "good\n\n"


def test_a_fault_in_the_last_line_or_the_outputs_path_shows_before_anything_is_paid(run, services, tmp_path):
    assert "cannot be written" in run(*TRANSLATE, "-o", "no/such/folder", status=1)[1]
    (tmp_path / "in.de").write_bytes(b"tide\n" * 6000 + b"gr\xf6\xdfe\n")
    assert "line 6001 is not valid UTF-8" in run(*TRANSLATE, status=1)[1]
    assert not any(service.calls for service in services.values())
