"""What the engines' benchmarks share: the layout of the data, and the commands that train and run the engines.

DATA has zh-en/ (train.NAME.zh.gz and .en.gz, engine-dev/, combination-dev/), english/news.txt.gz and suites/.
Everything made is kept in WORK, and is not made again.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from sacrebleu.metrics import BLEU

from syscomb.core.files import read_lines
from syscomb.smt.inputs import Inputs

PARSER = "zh_core_web_sm"
NBEST = 10
os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def syscomb(*arguments: object) -> dict[str, float]:
    """Run a command, and return its CPU seconds and its peak memory in MB."""
    process = subprocess.Popen([sys.executable, "-m", "syscomb", *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"syscomb {arguments[0]} failed")
    return {"seconds": usage.ru_utime + usage.ru_stime, "megabytes": usage.ru_maxrss / 1024}


def repeated(flag: str, paths: list[Path]) -> list[str]:
    return [f"{flag}={path}" for path in paths]


def reference_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("ref.*.txt"))


def bleu(texts: list[str], folder: Path, lowercase: bool = False) -> float:
    references = [list(read_lines(path)) for path in reference_files(folder)]
    return BLEU(lowercase=lowercase, force=True).corpus_score(texts, references).score


def print_table(header: list[str], rows: list[list[object]]) -> None:
    for row in header, ["---"] * len(header), *rows:
        print("| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row) + " |")
    print(flush=True)


class Bench:
    def __init__(self, description: str, **options: dict) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("data", type=Path)
        parser.add_argument("work", type=Path)
        for name, settings in options.items():
            parser.add_argument(f"--{name}", **settings)
        self.arguments = parser.parse_args()
        self.data, self.work = self.arguments.data, self.arguments.work
        self.work.mkdir(parents=True, exist_ok=True)
        self.models, self.lm = self.work / "models", self.work / "news.arpa"
        self.news = self.data / "english/news.txt.gz"
        self.sources, self.targets = (sorted(self.data.glob(f"zh-en/train.*.{side}.gz")) for side in ("zh", "en"))
        self.dev = self.data / "zh-en/engine-dev"
        self.sets = {
            "test": self.data / "suites/wmt21-zh-en/test",
            "news": self.data / "zh-en/combination-dev",
            "mixed": self.data / "suites/wmt22-zh-en/tune",
        }

    def inputs(self) -> Inputs:
        return Inputs(self.sources, self.targets, self.dev / "source.txt", reference_files(self.dev), self.lm, PARSER)

    def made(self, path: Path, *arguments: object) -> Path:
        """Run a command with `-o path`, unless that is there. Its cost is noted beside the file."""
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            path.with_suffix(".cost").write_text(json.dumps(syscomb(*arguments, "-o", path)))
        return path

    def train(self, names: list[str]) -> None:
        self.made(self.lm, "lm", "train", self.news, "--cutoffs=0,0,0,1")
        if missing := [name for name in names if not (self.models / name / "engine.json").exists()]:
            corpora = *repeated("--source", self.sources), *repeated("--target", self.targets)
            dev = f"--dev-source={self.dev / 'source.txt'}", *repeated("--dev-ref", reference_files(self.dev))
            print("Training:", syscomb("engine", "train", *missing, *corpora, *dev, "--lm", self.lm, "-o", self.models))

    def lists(self, name: str, part: str) -> Path:
        """An engine's n-best lists for one of the sets."""
        source = self.sets[part] / "source.txt"
        return self.made(
            self.work / part / f"{name}.jsonl", "engine", "translate", self.models / name, source, f"--nbest={NBEST}"
        )

    def best_texts(self, name: str, part: str = "test") -> list[str]:
        return [json.loads(line)["outputs"][name][0]["text"] for line in read_lines(self.lists(name, part))]
