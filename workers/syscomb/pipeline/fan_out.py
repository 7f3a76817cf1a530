"""Asks several engines at once, and joins their answers by deadline and quorum."""

import asyncio
from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from typing import NamedTuple

from syscomb.core.records import Segment
from syscomb.pipeline.join import Closed, Event, Fate, Join, JoinSettings, RefusedEventError
from syscomb.pipeline.state import SILENCES, EngineOutputs
from syscomb.remote.contract import Answer
from syscomb.remote.engine_queue import EngineQueue
from syscomb.remote.requests import Request

CountOutput = Callable[[str, Fate], None]  # hears what becomes of each engine's output

_NEVER_MS = 2**60


class Waiting(NamedTuple):
    deadline: float | None = None  # seconds
    quorum: int | None = None
    enough: float | None = None  # seconds after which one translation will do, since later steps need time too


class _Asked(NamedTuple):
    joined: asyncio.Future[EngineOutputs]
    waits: list[asyncio.Future[Answer] | asyncio.TimerHandle]


class FanOut:
    """Use it on one event loop."""

    def __init__(self, queues: Mapping[str, EngineQueue], count_output: CountOutput) -> None:
        self._queues = queues
        self._join = Join(JoinSettings(_NEVER_MS, horizon_ms=0), count=count_output)
        self._asked: dict[str, _Asked] = {}
        self._ids = map(str, count())

    def ask(self, requests: Mapping[str, Request], waiting: Waiting) -> asyncio.Future[EngineOutputs]:
        """`requests` are for one text, by engine. Cancel the future to withdraw them."""
        loop, request_id, now = asyncio.get_running_loop(), next(self._ids), _now()
        asked = self._asked[request_id] = _Asked(loop.create_future(), [])
        asked.joined.add_done_callback(partial(self._withdraw, request_id))
        source, due = next(iter(requests.values())).text, now + _NEVER_MS
        if waiting.deadline is not None:
            due = now + round(1000 * waiting.deadline)
            asked.waits.append(loop.call_at((due + 1) / 1000, self._advance, due + 1))
        if waiting.enough is not None:
            asked.waits.append(loop.call_later(waiting.enough, self._settle_for_one, request_id))
        fields = {"source": source, "engines": list(requests), "quorum": waiting.quorum, "deadline": due}
        self._join.accept(Event("request", request_id, now, fields))
        for name, request in requests.items():
            asked.waits.append(answer := self._queues[name].submit(request))
            answer.add_done_callback(partial(self._take, request_id, name))
        return asked.joined

    def hurry(self) -> None:
        """Go ahead with what has come for every request."""
        for request_id in list(self._asked):
            self._finish(self._join.close(request_id, "deadline"))

    def close(self) -> None:
        for asked in list(self._asked.values()):
            asked.joined.cancel()

    def _take(self, request_id: str, engine: str, future: asyncio.Future[Answer]) -> None:
        if request_id not in self._asked:
            return
        event, answer = Event("output", request_id, _now(), engine=engine), future.result()
        try:
            given = event._replace(output=answer) if isinstance(answer, str) else event._replace(error=str(answer))
            closed = self._join.accept(given)
        except RefusedEventError as error:
            closed = self._join.accept(event._replace(error=str(error)))
        if closed:
            self._finish(closed)

    def _settle_for_one(self, request_id: str) -> None:
        if (request := self._join.timetable.open[request_id]).outputs:
            self._finish(self._join.close(request_id, "deadline"))
        else:
            request.fields["quorum"] = 1

    def _advance(self, now: int) -> None:
        for closed in self._join.advance(now):
            self._finish(closed)

    def _withdraw(self, request_id: str, _: object) -> None:
        if request_id in self._asked:
            self._finish(self._join.close(request_id, "rejected"))

    def _finish(self, closed: Closed) -> None:
        request, outcome, engines = closed
        joined, waits = self._asked.pop(request.id)
        self._join.release(request.id)
        for wait in waits:
            wait.cancel()
        silence = SILENCES[outcome == "quorum"]
        errors = {name: request.errors.get(name, silence) for name in engines if name not in request.outputs}
        if not joined.done():
            outputs = {name: request.outputs.get(name, "") for name in engines}
            joined.set_result(EngineOutputs(Segment(outputs), errors, outcome))


def _now() -> int:
    return int(1000 * asyncio.get_running_loop().time())
