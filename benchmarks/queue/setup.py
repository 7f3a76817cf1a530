"""What the queue's benchmarks share. They drive real processes with the tests' own harness."""

import argparse
import resource
import tempfile
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import psutil

from support.chaos import FUSED, SEPARATE, Havoc, Traffic
from support.cluster import Cluster, LocalKafka, await_ready, wait_until
from support.queue_profiles import make_profiles
from support.traffic import ENGINES, Feed, Tap, made_up_outputs
from syscomb.core.files import read_in_step

__all__ = ["ENGINES", "Cluster", "Feed", "Havoc", "Tap", "Traffic"]
__all__ += ["await_ready", "made_up_outputs", "make_profiles", "wait_until"]

FORMS = {"fused": FUSED, "separate": SEPARATE}


def cpu_seconds(workers):
    return {stage: sum(psutil.Process(worker.popen.pid).cpu_times()[:2]) for stage, worker in workers.items()}


def timed_run(cluster, *arguments):
    """The command's output and its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = cluster.run(*arguments).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def suite_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("suite", type=Path, help="a folder with source.txt and engines/NAME.txt")
    return parser


def read_suite(folder: Path, count: int) -> list[tuple[str, dict[str, str]]]:
    """`count` pairs of a source and its outputs by engine, going round the suite as often as it takes."""
    paths = sorted((folder / "engines").glob("*.txt"))
    rows = read_in_step([folder / "source.txt", *paths])
    segments = [(source, {path.stem: text for path, text in zip(paths, texts, strict=True)}) for source, *texts in rows]
    return list(islice(cycle(segments), count))


def write_suite(segments: list[tuple[str, dict[str, str]]], folder: Path) -> list[str]:
    """Returns the arguments with which `combine` and `submit` read it."""
    folder.mkdir()
    columns = {"source": [source for source, _ in segments]}
    columns |= {engine: [outputs[engine] for _, outputs in segments] for engine in segments[0][1]}
    for name, lines in columns.items():
        (folder / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return ["--source", *(str(folder / f"{name}.txt") for name in columns)]


@contextmanager
def scratch_kafka():
    """A broker, and a folder for logs and files."""
    with tempfile.TemporaryDirectory() as folder, LocalKafka(Path(folder, "kafka")) as kafka:
        yield kafka, Path(folder)
