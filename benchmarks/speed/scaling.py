"""How the cost scales with cores, engines, length and file size, and where the time goes. Every figure is a ratio."""

import cProfile
import json
import os
import pstats
import subprocess
import sys
from argparse import ArgumentParser
from collections import Counter
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.suites import (
    Half,
    Suite,
    cpu_seconds,
    least_seconds,
    parse_suites,
    print_row,
    unisson_vote,
    wall_seconds,
)
from syscomb import Combiner, Segment
from syscomb.core.profile import Profile

EXAMPLE = sorted(map(str, (Path(__file__).parents[2] / "examples/harbour/engines").glob("*.txt")))
LOAD_KERNELS = "from syscomb.combiner.decoder import Decoder, Profile; Decoder(Profile()).warm_up()"
UNISSON = """
import os, sys
os.environ["RAYON_NUM_THREADS"] = "1"
from unisson import consensus_batch
files = [open(name, encoding="utf-8", newline="\\n") for name in sys.argv[1:]]
lists = [[line.rstrip("\\n") for line in lines] for lines in zip(*files)]
print(*consensus_batch(lists, exact_gap_counts=True), sep="\\n")
"""


def drain(combiner: Combiner, segments: list[Segment]) -> None:
    for _ in combiner.combine_all(segments):
        pass


def fast_preset(suite: Suite) -> None:
    """The two take turns, so that other work disturbs both alike."""
    half = suite.test.only(suite.ranking[:8])
    ours = partial(drain, Combiner(Profile(preset="fast")), half.segments(source=False))
    pairs = [(cpu_seconds(ours, 1), cpu_seconds(partial(unisson_vote, half), 1)) for _ in range(15)]
    own, peers = map(min, zip(*pairs, strict=True))
    print_row(f"{suite.name}: fast preset / unisson, segments per CPU second", peers / own)


def fast_command(suite: Suite, lines: int = 50_000) -> None:
    """Files in, a file out, start-up included."""
    half = suite.test.only(suite.ranking[:8])
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"{name}.txt") for name in half.outputs]
        for file, texts in zip(files, half.outputs.values(), strict=True):
            file.write_text("".join(f"{text}\n" for text in islice(cycle(texts), lines)), encoding="utf-8")
        own, peers = (
            least_seconds(
                lambda: sum(os.times()[2:4]),
                partial(subprocess.run, [sys.executable, *arguments, *files], check=True, capture_output=True),
                2,
            )
            for arguments in (["-m", "syscomb", "combine", "--preset=fast", "--jobs=1"], ["-c", UNISSON])
        )
    print_row(f"{suite.name}: fast preset / unisson, from the command line, {lines:,} lines", peers / own)


def cores_and_latency(segments: list[Segment]) -> None:
    one, two = (wall_seconds(partial(drain, Combiner(jobs=jobs), segments * 8)) for jobs in (1, 2))
    print_row("Two threads / one, segments per second", one / two)
    combiner = Combiner()
    share = cpu_seconds(partial(drain, combiner, segments)) / len(segments)
    single = cpu_seconds(lambda: [combiner.combine(segment.outputs) for segment in segments]) / len(segments)
    fixed = cpu_seconds(lambda: [combiner.combine(["a", "a", "b"]) for _ in range(500)]) / 500
    print_row(
        f"One segment ({single * 1e6:.0f} µs) / (2 × its share, {share * 1e6:.0f} µs, + a fixed {fixed * 1e6:.0f} µs)",
        single / (2 * share + fixed),
    )
    example, loading = (
        wall_seconds(partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True), 3)
        for arguments in (["-m", "syscomb", "combine", *EXAMPLE], ["-c", LOAD_KERNELS])
    )
    print_row(f"The example ({example:.2f} s) / importing numba and loading the kernels", example / loading)


def by_length(half: Half) -> None:
    costs, combiner = {}, Combiner()
    sizes = [max(len(texts[number].split()) for texts in half.outputs.values()) for number in range(len(half.sources))]
    for words in (30, 300, 1600):  # with punctuation, the last is near the limit of 2,000 tokens
        groups, total = [[]], 0
        for number, size in enumerate(sizes):
            if total + size > words and groups[-1]:
                groups, total = [*groups, []], 0
            groups[-1].append(number)
            total += size
        segments = [
            Segment({name: " ".join(texts[number] for number in group) for name, texts in half.outputs.items()})
            for group in groups
        ]
        selected = sum(bool(result.degraded) for result in combiner.combine_all(segments))
        costs[words] = cpu_seconds(partial(drain, combiner, segments))
        print_row(
            f"Cost per word at {words} words / at 30 ({selected} of {len(segments)} fell back)",
            costs[words] / costs[30],
        )


def by_engines(suite: Suite) -> None:
    count = len(suite.ranking)
    # An even spread over the ranking, since poorer engines disagree more and so cost more.
    few = [suite.ranking[index * count // 8] for index in range(8)]
    small, large = (
        cpu_seconds(partial(drain, Combiner(), suite.test.only(names).segments(source=False)))
        for names in (few, suite.ranking)
    )
    print_row(f"{suite.name}: cost per engine with {count} / with 8", large / count / (small / 8))


def peak_memory(half: Half, count: int) -> int:
    lines = [json.dumps({"outputs": segment.outputs}).encode() + b"\n" for segment in half.segments()]
    command = [sys.executable, "-m", "syscomb", "combine", "-", "--jobs", "1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        process.stdin.writelines(islice(cycle(lines), count))
        # Not getrusage, whose peak a child inherits from this process.
        status = Path(f"/proc/{process.pid}/status").read_text()
    assert process.returncode == 0
    return int(status.partition("VmHWM:")[2].split()[0])


def time_by_part(segments: list[Segment]) -> None:
    profiler = cProfile.Profile()
    profiler.runcall(drain, Combiner(), segments * 5)
    spent: Counter[str] = Counter()
    for (file, _, _), (_, _, own, _, _) in pstats.Stats(profiler).stats.items():
        spent["/".join(Path(file).with_suffix("").parts[-2:]) if "syscomb" in file else "Python built-ins"] += own
    print("\nTime:", ", ".join(f"{part} {own / spent.total():.0%}" for part, own in spent.most_common(14)))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--segments", type=int, default=1_000_000, help="of the larger run for memory")
    suites, given = parse_suites(parser)
    first, segments = suites[0], suites[0].test.segments(source=False)
    drain(Combiner(), segments)
    print_row("Measure", "Ratio", header=True)
    for suite in suites:
        fast_preset(suite) if len(suite.ranking) <= 8 else by_engines(suite)
    fast_command(first)
    cores_and_latency(segments)
    by_length(first.test)
    if given.segments:
        small, large = (peak_memory(first.test, count) for count in (10_000, given.segments))
        print_row(f"Peak memory at {given.segments:,} segments ({large // 1024} MiB) / at 10,000", large / small)
    time_by_part(segments)


if __name__ == "__main__":
    main()
