"""People's scores, or a metric's, for some of the engines' outputs."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_lines
from syscomb.core.records import Segment, first_text
from syscomb.jit import Array

_UNRATED = "", "none", "nan", "na", "n/a", "null"  # as tools write a missing number
_LARGEST = 1e12
_RESAMPLES = 1000


class Ratings:
    """scores: [segments, engines] in the order of `engines`. Higher is better, and NaN is unrated."""

    def __init__(self, segments: Sequence[Segment], engines: Sequence[str], scores: Array) -> None:
        self.segments, self.engines, self.scores = segments, list(engines), scores
        self.texts = [[first_text(each.outputs.get(name, "")) for name in engines] for each in segments]

    @property
    def digits(self) -> int:
        """The decimals that are worth showing of a mean."""
        return max(2, 2 - math.floor(math.log10(np.nanstd(self.scores) or 1)))

    def part(self, numbers: Sequence[int] | Array) -> "Ratings":
        return Ratings([self.segments[number] for number in numbers], self.engines, self.scores[numbers])

    def rated_lines(self) -> Array:
        return np.flatnonzero(~np.isnan(self.scores).all(axis=1))

    def tally(self, texts: Sequence[str]) -> Array:
        """[segments, 2]: each text's weighted score, and its weight. `mean_score` reads a sum of these.

        Raters differ, so a text gets the mean of all its copies' scores. The weight is the share of its copies that are
        rated, or else texts that many engines write would be the likeliest to count.
        """
        copies = np.array([[own == text for own in row] for row, text in zip(self.texts, texts, strict=True)])
        rated = copies & ~np.isnan(self.scores)
        totals = np.column_stack([np.where(rated, self.scores, 0).sum(axis=1), rated.sum(axis=1)])
        return totals / np.maximum(copies.sum(axis=1, keepdims=True), 1)

    def engine_tallies(self) -> dict[str, Array]:
        """Of the engines that have a score."""
        return {
            name: self.tally([row[column] for row in self.texts])
            for column, name in enumerate(self.engines)
            if not np.isnan(self.scores[:, column]).all()
        }


def mean_score(tallies: Array) -> Array:
    """Of [..., segments, 2]. NaN if none of the texts is rated."""
    totals = tallies.sum(axis=-2)
    with np.errstate(invalid="ignore"):
        return totals[..., 0] / totals[..., 1]


def resampled_means(tallies: Sequence[Array], documents: Array, seed: int) -> list[Array]:
    """For each of the tallies, its mean score in the same draws of whole documents."""
    _, documents = np.unique(documents, return_inverse=True)
    count = documents.max() + 1
    draws = np.random.default_rng(seed).integers(count, size=(_RESAMPLES, count))
    return [mean_score(np.column_stack([np.bincount(documents, each) for each in tally.T])[draws]) for tally in tallies]


def read_ratings(folder: Path, segments: Sequence[Segment], warn: Callable[[str], None]) -> Ratings:
    """The folder has ENGINE.txt for each engine that was rated."""
    engines = sorted({name for segment in segments for name in segment.outputs})
    if not folder.is_dir():
        raise SyscombError(f"{folder}: is no folder; give one with ENGINE.txt for each engine, a score a line")
    files = {path.stem: path for path in sorted(folder.glob("*.txt"))}
    if not files.keys() & engines:
        raise SyscombError(f"{folder}: has no file named for an engine; name them {', '.join(engines)}, with .txt")
    scores = np.full((len(segments), len(engines)), math.nan)
    for column, name in enumerate(engines):
        if name in files:
            scores[:, column] = _read_scores(files[name], len(segments))
        else:
            warn(f"{folder} has no {name}.txt, so that engine is unrated")
    if len(np.unique(scores[~np.isnan(scores)])) < 2:
        raise SyscombError(f"{folder}: has no two scores that differ, so there is nothing to learn; rate more lines")
    return Ratings(segments, engines, scores)


def _read_scores(path: Path, count: int) -> list[float]:
    lines = [line.strip() for line in read_lines(path)]
    if len(lines) < count or any(lines[count:]):
        raise SyscombError(
            f"{path}: has {len(lines)} lines, but the outputs have {count}; "
            "give one line per segment, and leave it blank if it is unrated"
        )
    return [_score(line, f"{path}: line {number}") for number, line in enumerate(lines[:count], 1)]


def _score(line: str, where: str) -> float:
    if line.lower() in _UNRATED:
        return math.nan
    try:
        if abs(score := float(line.replace("−", "-"))) < _LARGEST:
            return score
    except ValueError:
        pass
    raise SyscombError(f"{where} has {line[:40]!r}; write one number alone, as -0.5, or nothing if it is unrated")
