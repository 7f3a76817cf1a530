import subprocess
import sys
from pathlib import Path

import syscomb

ROOT = Path(__file__).parents[1]


def test_imports_run_one_way():
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_no_module_hides_a_public_name():
    modules = {path.stem for path in Path(syscomb.__file__).parent.iterdir()}
    assert not modules & set(syscomb.__all__)
