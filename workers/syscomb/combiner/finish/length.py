"""Length adaptation: shifts the word-count weight until results are as long, against their sources, as in tuning."""

from collections import deque
from collections.abc import Iterable, Sequence

import numpy as np

from syscomb.core.limits import CHUNK_SEGMENTS, MAX_LENGTH_OFFSET
from syscomb.core.records import Candidate, Candidates

MIN_SEGMENTS = 100  # fewer say more about their own content than about the weight
_GRID = 1024  # offsets are whole multiples of 1 / _GRID, which every format stores exactly
_REFRESH = 50  # live segments between solutions

_Choices = tuple[int, list[tuple[float, int]]]  # the source's length, and each path's score and length


def choose_path(candidates: Candidates, offset: float) -> Candidate:
    if offset == 0:
        return candidates.paths[0]
    return max(candidates.paths, key=lambda path: path.score + offset * path.length)


def _choices(decoded: Iterable[Candidates]) -> list[_Choices]:
    return [
        (candidates.source_length, [(path.score, path.length) for path in candidates.paths])
        for candidates in decoded
        if candidates.source_length and candidates.paths and candidates.paths[0].length
    ]


def solve_offset(decoded: Iterable[Candidates], ratio: float | None) -> float:
    """The offset nearest to zero at which these segments reach the ratio, within the clamp."""
    return _solve(_choices(decoded), ratio)


def _solve(choices: Sequence[_Choices], ratio: float | None) -> float:
    if ratio is None or len(choices) < MIN_SEGMENTS:
        return 0.0
    table = np.full((len(choices), max(len(paths) for _, paths in choices), 2), (-np.inf, 0))
    for row, (_, paths) in zip(table, choices, strict=True):
        row[: len(paths)] = paths
    scores, lengths = table[..., 0], table[..., 1]
    wanted = ratio * sum(source_length for source_length, _ in choices)

    def shortfall(step: int) -> float:
        chosen = (scores + step / _GRID * lengths).argmax(axis=1)
        return wanted - lengths[np.arange(len(chosen)), chosen].sum()

    sign = 1 if shortfall(0) > 0 else -1
    low, high = 0, int(MAX_LENGTH_OFFSET * _GRID)
    # The length never falls as the offset rises, so bisection finds the first step that gets as near as any does.
    reachable = max(sign * shortfall(sign * high), 0.5)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if sign * shortfall(sign * middle) <= reachable else (middle + 1, high)
    return sign * low / _GRID


class RecentLengths:
    """Follows live traffic, through a window of one chunk."""

    def __init__(self, ratio: float | None) -> None:
        self.offset = 0.0
        self._ratio = ratio
        self._window: deque[_Choices] = deque(maxlen=CHUNK_SEGMENTS)
        self._unsolved = 0

    def observe(self, decoded: Sequence[Candidates]) -> None:
        choices = _choices(decoded)
        self._window += choices
        self._unsolved += len(choices)
        if self._unsolved >= _REFRESH:
            self.offset, self._unsolved = _solve(self._window, self._ratio), 0
