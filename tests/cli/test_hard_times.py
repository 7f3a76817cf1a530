"""A hang-up and a full disk each end in order."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support.cluster import wait_until

COMBINE = [sys.executable, "-m", "syscomb", "combine"]


@pytest.fixture
def text(tmp_path):
    (tmp_path / "a.txt").write_text("Low tide.\n")
    return tmp_path / "a.txt"


def test_a_hang_up_leaves_no_draft(tmp_path):
    def hear_hangups():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    command = [*COMBINE, "-", "-o", tmp_path / "out.txt"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, preexec_fn=hear_hangups) as combine:
        combine.stdin.write(b'{"outputs": {"a": "Low tide."}}\n' * 1000)
        combine.stdin.flush()
        wait_until(lambda: list(tmp_path.iterdir()), "the draft")
        combine.send_signal(signal.SIGHUP)
        assert combine.wait(60) == 128 + signal.SIGHUP
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_reported_with_the_files_name(text):
    done = subprocess.run([*COMBINE, text, "-o", "/dev/full"], capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.startswith("syscomb: /dev/full: cannot be written (No space left")


@pytest.mark.parametrize("flags", [[], ["--review", "review.xlsx"]])
def test_a_disk_that_fills_up_leaves_the_old_file_whole_and_no_backup(text, flags):
    text.write_text(before := "".join(f"The tide is at  {number}.\n" for number in range(3000)))
    limit = 200 if flags else 20  # blocks of 512 bytes
    command = ["sh", "-c", f'ulimit -f {limit}; exec "$@"', "sh", *COMBINE, text, "-o", text, *flags]
    done = subprocess.run(command, capture_output=True, text=True, cwd=text.parent)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "make room" in done.stderr
    assert (list(text.parent.iterdir()), text.read_text()) == ([text], before)
