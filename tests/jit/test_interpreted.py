import json
import os
import subprocess
import sys

from support.core_data import EXAMPLE_ENGINES, run_syscomb
from syscomb.project.segments import read_segments


def test_the_core_gives_the_same_texts_as_plain_python():
    segments = [{"outputs": segment.outputs} for segment in read_segments(list(map(str, EXAMPLE_ENGINES)))]
    request_options = [{}, {"preset": "fast"}, {"mode": "select"}, {"mode": "sentence"}, {"forbidden": ["ferry"]}]
    records = [
        {**segment, "options": request_options[number % len(request_options)]}
        for number, segment in enumerate(segments)
    ]
    marked = {"a": "Pay <b>€5</b> “now”.", "b": "Pay <b>€5</b> today.", "c": "Give <b>€5</b> “now”."}
    records.append({"source": "Zahl <b>5 €</b>.", "outputs": marked})
    records.append({"outputs": {f"e{number}": f"Pier {'ABA'[number % 3]} is shut" for number in range(64)}})
    lines = "\n".join(map(json.dumps, records))
    command = [sys.executable, "-W", "error", "-m", "syscomb", "combine", "-"]
    plain = subprocess.run(
        command, input=lines, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, capture_output=True, text=True, timeout=200
    )
    compiled = run_syscomb("combine", "-", stdin=lines)
    assert (plain.stdout, plain.stderr) == (compiled.stdout, compiled.stderr)
    assert len(plain.stdout.splitlines()) == len(records)
