"""The tutorial's commands, as they stand in it."""

import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir, closing

from support.cluster import ROOT
from support.programs import require
from support.serving import Server, plain_environment

TUTORIAL = (ROOT / "docs/quick-start.md").read_text()


def test_the_tutorial_runs_and_its_example_is_what_comes_out(tmp_path):
    require("apertium")
    folder = shutil.copytree(ROOT / "examples", tmp_path / "examples") / "tutorial"
    *steps, serve = re.findall(r"^(?:syscomb|cd|cat) .*", TUTORIAL, re.MULTILINE)
    script = "\n".join([f'syscomb() {{ {shlex.quote(sys.executable)} -m syscomb "$@"; }}', *steps])
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=plain_environment(), check=True)
    assert "{{name}}" in (tmp_path / "examples/app/locales/es.json").read_text()
    shown = dict(re.findall(r"^\| ([\w-]+) \| (Los .*) \|$", TUTORIAL, re.MULTILINE))
    files = {"result": folder / "dev.out"} | {path.stem: path for path in folder.glob("outputs/*")}
    assert shown == {name: path.read_text().splitlines()[4] for name, path in files.items()}
    with chdir(folder), closing(Server(folder, *serve.split()[2:])) as server:
        assert "hoy" in server.call("/v1/translate", re.search(r"-d '(.*)'", TUTORIAL)[1].encode()).body["text"]
