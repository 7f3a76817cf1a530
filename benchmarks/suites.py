"""Reads a folder of suites, and runs the peers on them. docs/figures.md describes the layout."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sacrebleu.metrics import BLEU, CHRF

from syscomb import Combiner, Options, Segment
from syscomb.profile import Profile
from syscomb.text.files import read_lines
from syscomb.tuning.statistics import References, default_tokenizer

PEER_ENGINES = 8  # the peers get the engines that score best on the tune half


@dataclass(frozen=True)
class Half:
    """The tune or the test half of a suite."""

    outputs: dict[str, list[str]]  # by engine
    sources: list[str]
    references: list[list[str]]  # by translator

    @property
    def tokenize(self) -> str:
        return default_tokenizer(self.references[0])

    def segments(self, **options: object) -> list[Segment]:
        wishes = [Options(**options)] if options else []
        rows = zip(self.sources, *self.outputs.values(), strict=True)
        return [Segment(dict(zip(self.outputs, texts, strict=True)), source, None, *wishes) for source, *texts in rows]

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
        return BLEU(tokenize=self.tokenize, force=True).corpus_score(texts, self.references).score

    def chrf(self, texts: Sequence[str]) -> float:
        return CHRF().corpus_score(texts, self.references).score

    def ranked_engines(self) -> list[str]:
        """Best BLEU first."""
        metric = BLEU(tokenize=self.tokenize, force=True, references=self.references)
        return sorted(self.outputs, key=lambda name: -metric.corpus_score(self.outputs[name], None).score)

    def combined(self, profile: Profile | None = None, **options: object) -> list[str]:
        with Combiner(profile) as combiner:
            return [result.text for result in combiner.combine_all(self.segments(**options))]


def load_half(folder: Path) -> Half:
    return Half(
        {path.stem: list(read_lines(path)) for path in sorted(folder.glob("engines/*.txt"))},
        list(read_lines(folder / "source.txt")),
        [list(read_lines(path)) for path in sorted(folder.glob("ref.*.txt"))],
    )


def suite_folders(root: Path, names: Sequence[str] = ()) -> list[Path]:
    return [root / name for name in names] or sorted(path.parent for path in root.glob("*/tune"))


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
    return consensus_batch(lists)


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least of several runs, which is the one that other work disturbed least."""
    spent = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        spent.append(time.process_time() - start)
    return min(spent)
