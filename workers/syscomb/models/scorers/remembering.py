"""Asks a rater about each candidate only once."""

import hashlib
import json
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from syscomb.models.scorers.contract import RerankRequest

Rate = Callable[[Sequence[RerankRequest]], NDArray[np.float64]]


class Remembered:
    """Keeps the numbers of the last `size` candidates, by digest. For one thread."""

    def __init__(self, rate: Rate, size: float) -> None:
        self._rate, self._size = rate, size
        self._known: dict[bytes, tuple[float, ...]] = {}

    def __call__(self, contests: Sequence[RerankRequest]) -> NDArray[np.float64]:
        keys = [_keys(contest) for contest in contests]
        asked, new = [], dict[bytes, None]()
        for contest, own in zip(contests, keys, strict=True):
            pairs = zip(own, contest.candidates, strict=True)
            if fresh := {key: text for key, text in pairs if key not in self._known and key not in new}:
                asked.append(contest._replace(candidates=list(fresh.values())))
                new |= dict.fromkeys(fresh)
        if asked:
            self._known.update(zip(new, map(tuple, self._rate(asked).tolist()), strict=True))
        numbers = np.array([self._known[key] for own in keys for key in own])
        if len(self._known) > self._size:
            self._known = dict(list(self._known.items())[len(self._known) // 2 :])
        return numbers


def _keys(contest: RerankRequest) -> list[bytes]:
    context = json.dumps(contest._replace(candidates=()))
    return [hashlib.blake2b(f"{context}{text!a}".encode(), digest_size=16).digest() for text in contest.candidates]
