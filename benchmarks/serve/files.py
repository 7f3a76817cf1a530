"""`syscomb translate` of a file, beside its slowest engine alone; the same bytes as `combine`; and the cache."""

import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.queue.setup import suite_parser, write_suite
from benchmarks.serve.setup import KINDS, LANGUAGE, distinct_segments, replaying, reporting_load
from support.services import write_engines
from syscomb import Options, Segment
from syscomb.connectors.engines_file import open_engines
from syscomb.core.profile import Profile
from syscomb.pipeline.engine_client import EngineClient

BATCHING_KINDS = "deepl", "google", "azure", "libretranslate"


def run(*arguments):
    """The command's output, and its seconds from start to end."""
    start = time.monotonic()
    command = [sys.executable, "-m", "syscomb", *arguments, "--target-lang", LANGUAGE, "--format", "jsonl"]
    return subprocess.run(command, capture_output=True, check=True).stdout, time.monotonic() - start


def only_asking(engines, segments):
    """Seconds for the calls alone, with no process to start and nothing to combine."""
    options = Options(target_lang=LANGUAGE)
    with closing(EngineClient(open_engines(engines), Profile())) as client:
        start = time.monotonic()
        list(client.ask_all(Segment({}, source, None, options) for source, _ in segments))
        return time.monotonic() - start


def measure(segments, kinds, folder):
    files = write_suite(segments, folder / "suite")
    combined, _ = run("combine", *files)  # which also compiles the kernels
    with replaying(segments, folder, kinds) as (tables, count_calls), reporting_load():
        slowest = write_engines(folder / "slowest.toml", dict(list(tables.items())[:1]))
        calls_alone, (_, command_alone) = (
            only_asking(slowest, segments),
            run("translate", files[1], "--engines", slowest, "--cache", folder / "alone"),
        )
        translate = "translate", files[1], "--engines", folder / "engines.toml", "--cache", folder / "cache"
        translated, seconds = run(*translate)
        calls = count_calls()
        again, cached_seconds = run(*translate)
        print(f"{', '.join(kinds)}: {seconds:.1f} s for {len(segments)} lines")
        print(
            f"  {seconds / command_alone:.2f} times `translate` with the slowest engine alone ({command_alone:.1f} s)"
        )
        print(f"  {seconds / calls_alone:.2f} times that engine's calls alone ({calls_alone:.1f} s)")
        print(f"  the same bytes as `combine`: {translated == again == combined}")
        print(f"  again from the cache: {count_calls() - calls} calls, {cached_seconds:.1f} s", flush=True)


def main():
    parser = suite_parser(__doc__)
    parser.add_argument("--lines", type=int, default=2000)
    arguments = parser.parse_args()
    segments = distinct_segments(arguments.suite, arguments.lines)
    for kinds in KINDS, BATCHING_KINDS:
        with tempfile.TemporaryDirectory() as folder:
            measure(segments, kinds, Path(folder))


if __name__ == "__main__":
    main()
