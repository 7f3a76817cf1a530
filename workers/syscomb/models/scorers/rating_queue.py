"""Runs one rater in a thread of its own, on batches that are gathered from all its callers."""

import math
import threading
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from syscomb.core.errors import LmUnavailableError, ScorerFailedError, SyscombError
from syscomb.models.scorers.contract import Rater, RerankRequest
from syscomb.models.scorers.remembering import Remembered

Pending = Future[NDArray[np.float64]]

_BATCH_CHARACTERS = 32_000
_REMEMBERED = 200_000  # candidates, at about 200 bytes each
_LIVE_SPELL = 10.0  # seconds after a live contest in which others go one by one, so that the next has little to wait


class _Waiting(NamedTuple):
    contest: RerankRequest
    expires: float
    outcome: Pending


class RatingQueue:
    """Live contests go first. One whose time is up is not begun."""

    def __init__(self, rater: Rater) -> None:
        self.plate = rater.plate
        self._rate = Remembered(rater.rate, _REMEMBERED)
        self._live: deque[_Waiting] = deque()
        self._others: deque[_Waiting] = deque()
        self._last_live = -math.inf
        self._lock = threading.Lock()
        self._is_running = False

    def __len__(self) -> int:
        return len(self._live) + len(self._others)

    def submit(self, contests: Sequence[RerankRequest], live: bool, seconds: float) -> list[Pending]:
        now = time.monotonic()
        waiting = [_Waiting(contest, now + seconds, Future()) for contest in contests]
        with self._lock:
            (self._live if live else self._others).extend(waiting)
            self._last_live = now if live else self._last_live
            if not self._is_running:  # it ends when idle, so nothing needs closing
                self._is_running = True
                threading.Thread(target=self._run, name="scorer", daemon=True).start()
        return [each.outcome for each in waiting]

    def too_slow(self) -> LmUnavailableError:
        return LmUnavailableError(f"the scorer {self.plate.name} did not answer in time")

    def _run(self) -> None:
        while batch := self._next_batch():
            self._answer(batch)

    def _next_batch(self) -> list[_Waiting]:
        batch: list[_Waiting] = []
        with self._lock:
            now = time.monotonic()
            for line in self._live, self._others:
                room = 1 if line is self._others and now - self._last_live < _LIVE_SPELL else _BATCH_CHARACTERS
                while line and room > 0:
                    if (waiting := line.popleft()).expires < now:
                        waiting.outcome.set_exception(self.too_slow())
                    else:
                        batch.append(waiting)
                        room -= sum(map(len, waiting.contest.all_texts()))
                if batch:
                    return batch
            self._is_running = False
        return batch

    def _answer(self, batch: list[_Waiting]) -> None:
        try:
            numbers = self._rate([each.contest for each in batch])
        except BaseException as error:  # a user's code may raise anything, and its callers must not wait for ever
            if not isinstance(error, SyscombError):
                error = ScorerFailedError(f"the scorer {self.plate.name} failed ({error!r:.200}); mend it")
            for each in batch:
                if len(batch) > 1 and not isinstance(error, LmUnavailableError):
                    self._answer([each])  # one caller's text must not fail another's
                else:
                    each.outcome.set_exception(error)
            return
        ends = np.cumsum([len(each.contest.candidates) for each in batch])
        for each, own in zip(batch, np.split(numbers, ends[:-1]), strict=True):
            each.outcome.set_result(own)
