"""What the command, documents, single calls and long texts cost, each as a ratio of CPU times within this run."""

import gc
import os
import random
import subprocess
import sys
from argparse import ArgumentParser
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.scaling import by_length, drain, fast_preset
from benchmarks.suites import Half, cpu_seconds, fastchrf_mbr, least_seconds, parse_suites, print_row
from syscomb import Combiner, Options, Segment
from syscomb.core.profile import Profile

LINES = 50_000


def command_against_fastchrf(half: Half) -> float:
    """Only syscomb pays for starting and for its files."""
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"{name}.txt") for name in half.outputs]
        for file, texts in zip(files, half.outputs.values(), strict=True):
            file.write_text("".join(f"{text}\n" for text in islice(cycle(texts), LINES)), encoding="utf-8")
        command = [sys.executable, "-m", "syscomb", "combine", "--jobs=1", *files]
        own = least_seconds(lambda: sum(os.times()[2:4]), partial(subprocess.run, command, capture_output=True), 2)
    return cpu_seconds(partial(fastchrf_mbr, half), 1) / len(half.sources) / (own / LINES)


def numbers(count: int) -> Segment:
    """Four texts, of seven bytes a number."""
    draw = random.Random(0)
    source, other = (" ".join(str(draw.randrange(10**6)) for _ in range(count)) for _ in range(2))
    return Segment({"a": source, "b": other, "c": f"{source} 5"}, source)


def main() -> None:
    suites, _ = parse_suites(ArgumentParser(description=__doc__))
    gc.set_threshold(20_000)  # as the command does
    combiner = Combiner()
    combiner.combination.warm_up()

    def cost(segments: list[Segment], combiner: Combiner = combiner) -> float:
        return cpu_seconds(partial(drain, combiner, segments), 4)

    for suite in suites:
        half = suite.test.only(suite.ranking[:8])
        plain, sourced = half.segments(source=False), half.segments()
        print_row(suite.name, "Ratio", header=True)
        print_row("`best` through the command / fastchrf, segments a second", command_against_fastchrf(half))
        fast_preset(suite)
        print_row("`fast` / `best`, segments a second", cost(plain) / cost(plain, Combiner(Profile(preset="fast"))))
        in_document = [replace(each, options=Options(document="d")) for each in sourced]
        print_row("A segment of a document / a lone one", cost(in_document) / cost(sourced))
        singly = cpu_seconds(lambda plain=plain: [combiner.combine(each.outputs) for each in plain])
        print_row(f"One call ({1000 * singly / len(plain):.1f} ms) / a segment of a batch", singly / cost(plain))
        by_length(half)
    large = cost([numbers(15_600)])
    print_row(f"430 KB of numbers ({large:.1f} s) / a quarter of that", large / cost([numbers(3_900)]))


if __name__ == "__main__":
    main()
