"""Reads suites that people scored. benchmarks/README.md describes the layout."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks.suites import Half, load_half
from syscomb import Hypothesis, Options, Segment
from syscomb.core.files import read_lines
from syscomb.tuning.folds import document_numbers
from syscomb.tuning.ratings import Ratings, read_ratings

RESAMPLES = 1000


@dataclass(frozen=True)
class RatedHalf:
    half: Half
    documents: list[str]
    errors: np.ndarray  # [segments, engines]: the MQM penalty, or 100 less ESA
    major: np.ndarray  # [segments, engines]
    estimates: np.ndarray | None  # [segments, engines] of XCOMET-QE

    def lines(self, numbers: Sequence[int]) -> "RatedHalf":
        estimates = None if self.estimates is None else self.estimates[numbers]
        documents = [self.documents[number] for number in numbers]
        return RatedHalf(self.half.lines(numbers), documents, self.errors[numbers], self.major[numbers], estimates)

    @cached_property
    def segments(self) -> list[Segment]:
        pairs = zip(self.half.segments(), self.documents, strict=True)
        return [replace(segment, options=Options(document=document)) for segment, document in pairs]

    @cached_property
    def estimated_segments(self) -> list[Segment]:
        """Their outputs come with the estimator's scores."""
        return [
            replace(each, outputs={name: [Hypothesis(each.outputs[name], own)] for name, own in zip(each.outputs, row)})  # noqa: B905
            for each, row in zip(self.segments, self.estimates.tolist(), strict=True)
        ]

    def ratings(self, scores: np.ndarray, segments: Sequence[Segment] = ()) -> Ratings:
        return Ratings(segments or self.segments, list(self.half.outputs), scores)

    def of_texts(self, table: np.ndarray, texts: Sequence[str]) -> np.ndarray:
        """Each text's mean over the engines that wrote it, or NaN if none did."""
        values, weights = self.ratings(table).tally(texts).T
        return np.where(weights > 0, values, np.nan)

    def resamples(self, random: np.random.Generator) -> np.ndarray:
        """[RESAMPLES, segments]: how often each is drawn, by whole documents."""
        numbers = document_numbers(self.segments)
        count = numbers.max() + 1
        return random.multinomial(count, np.full(count, 1 / count), RESAMPLES)[:, numbers]


def load_rated(folder: Path) -> RatedHalf:
    half = load_half(folder)
    half = half.only(sorted(half.outputs))

    def table(name: str) -> np.ndarray:
        return read_ratings(folder / name, half.segments(), print).scores

    is_esa = "esa" in folder.parent.name.split("-")
    errors = 100 * is_esa - table("human")
    estimates = table("xcomet") if (folder / "xcomet").is_dir() else None
    return RatedHalf(half, list(read_lines(folder / "docs.txt")), errors, errors >= (25 if is_esa else 5), estimates)
