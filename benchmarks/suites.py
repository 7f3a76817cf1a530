"""Reads a folder of suites, and runs the peers on them. benchmarks/README.md describes the layout."""

import os
import re
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from sacrebleu.metrics import CHRF

from syscomb import Combiner, Options, Result, Segment
from syscomb.core.files import read_lines
from syscomb.core.profile import Profile, load_profile, save_profile
from syscomb.models.loading import open_models
from syscomb.tuning.fitting import Recipe
from syscomb.tuning.metrics import bleu
from syscomb.tuning.statistics import References, default_tokenizer
from syscomb.tuning.tuner import tune

_CHARACTERS = re.compile(r"[!-~]+|\S")
PEER_ENGINES = 8  # the peers get the engines that score best on the tune half


@dataclass(frozen=True)
class Half:
    """The tune or the test half of a suite."""

    outputs: dict[str, list[str]]  # by engine
    sources: list[str]
    references: list[list[str]]  # by translator

    @cached_property
    def tokenize(self) -> str:
        return default_tokenizer(self.references[0])

    def segments(self, source: bool = True, **options: object) -> list[Segment]:
        request_options = [Options(**options)] if options else []
        rows = zip(self.sources if source else [None] * len(self.sources), *self.outputs.values(), strict=True)
        return [
            Segment(dict(zip(self.outputs, texts, strict=True)), source, None, *request_options)
            for source, *texts in rows
        ]

    @cached_property
    def by_segment(self) -> References:
        return References(list(zip(*self.references, strict=True)), self.tokenize)

    def only(self, engines: Sequence[str]) -> "Half":
        return replace(self, outputs={name: self.outputs[name] for name in engines})

    def lines(self, numbers: Sequence[int]) -> "Half":
        def pick(texts: list[str]) -> list[str]:
            return [texts[number] for number in numbers]

        return Half(
            {name: pick(texts) for name, texts in self.outputs.items()},
            pick(self.sources),
            [*map(pick, self.references)],
        )

    def bleu(self, texts: Sequence[str]) -> float:
        """By tuning's statistics, which equal sacreBLEU's and take a tenth of the time."""
        return float(bleu(self.by_segment.bleu(range(len(texts)), texts).sum(axis=0)))

    def bleu_draws(self, texts: Sequence[str], seed: int = 0) -> np.ndarray:
        """BLEU, and then BLEU on each of 1,000 resamples of the segments, which the seed alone decides."""
        count, random = len(texts), np.random.default_rng(seed)
        draws = np.vstack([np.ones(count), random.multinomial(count, np.full(count, 1 / count), 1000)])
        return bleu(draws @ self.by_segment.bleu(range(count), texts))

    def gain_draws(self, texts: Sequence[str], baseline: Sequence[str], seed: int = 0) -> np.ndarray:
        return self.bleu_draws(texts, seed) - self.bleu_draws(baseline, seed)

    def chrf(self, texts: Sequence[str]) -> float:
        return CHRF().corpus_score(texts, self.references).score

    def ranked_engines(self) -> list[str]:
        """Best BLEU first."""
        return sorted(self.outputs, key=lambda name: -self.bleu(self.outputs[name]))

    def results(self, profile: Profile | None = None, **options: object) -> list[Result]:
        with Combiner(profile) as combiner:
            return list(combiner.combine_all(self.segments(**options)))

    def combined(self, profile: Profile | None = None, **options: object) -> list[str]:
        return [result.text for result in self.results(profile, **options)]

    def tuned(self, base: Profile | None = None, recipe: Recipe | None = None) -> Profile:
        base = base or Profile()
        return tune(base, self.segments(), self.by_segment, recipe or Recipe(), open_models(base))[0]


def load_half(folder: Path) -> Half:
    return Half(
        {path.stem: list(read_lines(path)) for path in sorted(folder.glob("engines/*.txt"))},
        list(read_lines(folder / "source.txt")),
        [list(read_lines(path)) for path in sorted(folder.glob("ref.*.txt"))],
    )


@dataclass(frozen=True)
class Suite:
    folder: Path
    profiles: Path | None = None  # where tuned profiles are kept between runs
    held_out: str = "test"  # the half to measure on; "tune" while choosing settings

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def pair(self) -> tuple[str, str]:
        """The languages, from a name such as wmt22-de-en."""
        *_, source, target = self.name.split("-")
        return source, target

    @cached_property
    def tune(self) -> Half:
        return load_half(self.folder / "tune")

    @cached_property
    def test(self) -> Half:
        return load_half(self.folder / self.held_out)

    @cached_property
    def ranking(self) -> list[str]:
        return self.tune.ranked_engines()

    def profile(self, label: str = "best", base: Profile | None = None, recipe: Recipe | None = None) -> Profile:
        """Tuned on the tune half, as `syscomb tune` does it. The label names the kept file."""
        kept = self.profiles / f"{self.name}.{label}.json" if self.profiles else None
        if kept and kept.exists():
            return load_profile(kept)
        profile = self.tune.tuned(base, recipe)
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            save_profile(profile, kept)
        return profile


def suite_folders(root: Path, names: Sequence[str] = ()) -> list[Path]:
    return [root / name for name in names] or sorted(path.parent for path in root.glob("*/tune"))


def parse_suites(parser: ArgumentParser) -> tuple[list[Suite], Namespace]:
    """Add the arguments that the combiner's benchmarks share, and parse the command line."""
    parser.add_argument("suites", type=Path, help="a folder of suites")
    parser.add_argument("--only", nargs="+", default=(), metavar="SUITE")
    parser.add_argument("--profiles", type=Path, help="keep tuned profiles in this folder, and reuse them")
    parser.add_argument("--half", choices=["test", "tune"], default="test", help="the half to measure on")
    given = parser.parse_args()
    folders = suite_folders(given.suites, given.only)
    if not folders or not all((folder / "tune").is_dir() for folder in folders):
        parser.error(f"{given.suites} lacks SUITE/tune and SUITE/test; see benchmarks/README.md")
    return [Suite(folder, given.profiles, given.half) for folder in folders], given


def print_row(*cells: object, header: bool = False) -> None:
    """One row of a Markdown table."""
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
    if header:
        print("|---" * len(cells) + "|")


def with_interval(draws: np.ndarray, form: str = "") -> str:
    """draws: a figure, and then its value on each resample. Without a format, it is a gain in BLEU."""
    low, high = (format(end, form or "+.1f") for end in np.nanpercentile(draws[1:], [2.5, 97.5]))
    return f"{draws[0]:{form or '+.2f'}} ({low} to {high})"


def fastchrf_mbr(half: Half) -> list[str]:
    os.environ["RAYON_NUM_THREADS"] = "1"
    from fastchrf import pairwise_chrf

    lists = [list(texts) for texts in zip(*half.outputs.values(), strict=True)]
    return [
        max(zip(texts, map(sum, matrix), strict=True), key=lambda pair: pair[1])[0]
        for texts, matrix in zip(lists, pairwise_chrf(lists, lists), strict=True)
    ]


def unisson_vote(half: Half) -> list[str]:
    os.environ["RAYON_NUM_THREADS"] = "1"
    from unisson import consensus_batch

    lists = [list(texts) for texts in zip(*half.outputs.values(), strict=True)]
    # Exact gap counts are not its default, but score better at the same speed.
    return consensus_batch(lists, None if half.tokenize == "13a" else _CHARACTERS.findall, exact_gap_counts=True)


def least_seconds(clock: Callable[[], float], work: Callable[[], object], repeats: int = 3) -> float:
    """The least of several runs, which is the one that other work disturbed least."""
    spent = []
    for _ in range(repeats):
        start = clock()
        work()
        spent.append(clock() - start)
    return min(spent)


cpu_seconds = partial(least_seconds, time.process_time)
wall_seconds = partial(least_seconds, time.perf_counter)
