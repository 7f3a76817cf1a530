"""Asks the judge about segments, until it has answered or their time is up."""

import asyncio
from collections.abc import Sequence
from time import monotonic
from typing import NamedTuple

from syscomb.core.verdicts import Verdict
from syscomb.judge.prompt import comparison_request, shuffled
from syscomb.judge.repair import Problem, changes_only_the_errors, repair_request
from syscomb.judge.service import LeftOutError
from syscomb.judge.verdicts import stored_verdict
from syscomb.remote.contract import Answer
from syscomb.remote.errors import CrashError, EngineError, LockedOutError, TransientError, UnavailableError
from syscomb.remote.requests import Request, RequestParams
from syscomb.remote.service_queue import ServiceQueue

OUTAGE_SECONDS = 1.0  # between looks at a judge that is down
_TRIES_WHILE_UP = 5
_TOO_LATE = "no verdict before the deadline"


class Comparison(NamedTuple):
    source: str
    texts: Sequence[str]
    params: RequestParams

    def request(self) -> Request:
        return comparison_request(self.source, shuffled(self.source, self.texts), self.params)


class Repair(NamedTuple):
    source: str
    text: str
    problems: Sequence[Problem]
    params: RequestParams


class JudgeClient:
    """Use it on one event loop. `until` is a time by `monotonic`."""

    def __init__(self, queue: ServiceQueue) -> None:
        self.queue = queue
        self._awaited: set[asyncio.Future[Answer]] = set()
        self._is_hurried = False

    async def compare(self, comparisons: Sequence[Comparison], until: float | None) -> list[Verdict | EngineError]:
        requests = [each.request() for each in comparisons]
        answers = await self._ask(requests, until)
        # A reply that leaves segments out has settled others, so this ends. One with no verdict gets one more try.
        again = [index for index, each in enumerate(answers) if isinstance(each, LeftOutError | CrashError)]
        while again:
            self.queue.count_retries(len(again))
            for index, answer in zip(again, await self._ask([requests[each] for each in again], until), strict=True):
                answers[index] = answer
            again = [index for index in again if isinstance(answers[index], LeftOutError)]
        return [
            stored_verdict(answer, shuffled(each.source, each.texts)) if isinstance(answer, str) else answer
            for each, answer in zip(comparisons, answers, strict=True)
        ]

    async def correct(self, repairs: Sequence[Repair], until: float | None) -> list[str | None]:
        """None where it gave no correction, or changed more than it was asked to."""
        answers = await self._ask([repair_request(*each) for each in repairs], until)
        return [
            answer if isinstance(answer, str) and changes_only_the_errors(*each[:3], answer) else None
            for each, answer in zip(repairs, answers, strict=True)
        ]

    def hurry(self) -> None:
        """Go without verdicts from now on."""
        self._is_hurried = True
        for future in self._awaited:
            future.cancel()

    async def _ask(self, requests: Sequence[Request], until: float | None) -> list[Answer]:
        answers, tries = await self._ask_once(requests, until), _TRIES_WHILE_UP
        while tries and (again := [at for at, each in enumerate(answers) if _awaits_recovery(requests[at], each)]):
            answered = self.queue.usage.texts
            await asyncio.sleep(OUTAGE_SECONDS)
            for at, answer in zip(again, await self._ask_once([requests[at] for at in again], until), strict=True):
                answers[at] = answer
            tries -= self.queue.usage.texts > answered  # it is up, so the texts are the likelier cause
        return answers

    async def _ask_once(self, requests: Sequence[Request], until: float | None) -> list[Answer]:
        if not requests or self._is_hurried or (until is not None and until <= monotonic()):
            return [self.queue.cached(request) or EngineError(_TOO_LATE) for request in requests]
        futures = list(map(self.queue.submit, requests))
        self._awaited.update(futures)
        try:
            await asyncio.wait(futures, timeout=None if until is None else until - monotonic())
        finally:
            self._awaited.difference_update(futures)
            for future in futures:
                future.cancel()
        return [EngineError(_TOO_LATE) if future.cancelled() else future.result() for future in futures]


def _awaits_recovery(request: Request, answer: Answer) -> bool:
    is_down = isinstance(answer, TransientError | LockedOutError | UnavailableError)
    return is_down and request.params.caller.outlasts_outages
