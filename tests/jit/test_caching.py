"""The cache, on a copy of the package with two small kernels in files of their own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import syscomb

CALLEE = "from syscomb.jit import inner_kernel\nSTEP = {}\n@inner_kernel\ndef step(x):\n    return x + STEP\n"
CALLER = "from syscomb.callee import step\nfrom syscomb.jit import kernel\n@kernel\ndef run(x):\n    return step(x)\n"
SCRIPT = "from syscomb.caller import run; print(run(10), sum(run.dispatcher.stats.cache_hits.values()))"


@pytest.fixture
def package(tmp_path):
    shutil.copytree(Path(syscomb.__file__).parent, tmp_path / "syscomb", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "syscomb/callee.py").write_text(CALLEE.format(1))
    (tmp_path / "syscomb/caller.py").write_text(CALLER)
    return tmp_path / "syscomb"


def result_and_hits(package, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")} | variables
    done = subprocess.run(
        [sys.executable, "-B", "-c", SCRIPT], cwd=package.parent, env=environment, capture_output=True, text=True
    )
    assert not done.stderr
    return done.stdout.split()


def test_a_change_to_a_callee_in_another_file_replaces_the_cached_kernel(package):
    assert result_and_hits(package) == ["11", "0"]
    assert result_and_hits(package) == ["11", "1"]
    (package / "callee.py").write_text(CALLEE.format(2))
    assert result_and_hits(package) == ["12", "0"]
    assert len(list(package.glob("__pycache__/*.nbi"))) == 1


def test_kernels_run_with_no_folder_to_cache_them_in(package):
    blocked = package / "__pycache__"
    blocked.touch()  # no folder can be made at or under a file, even by root
    assert result_and_hits(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == ["11", "0"]
