"""Asks several engines at once, and joins their answers by deadline and quorum."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from syscomb.core.options import Options
from syscomb.core.records import Result, Segment
from syscomb.pipeline.join import Closed, Event, Fate, Join, JoinSettings, Outcome, RefusedEventError
from syscomb.pipeline.routing import params_for
from syscomb.remote.cache import open_cache
from syscomb.remote.checked_cache import CheckedCache
from syscomb.remote.contract import Answer, Connector
from syscomb.remote.engine_queue import EngineQueue

_NEVER_MS = 2**60
_SILENCES = "no answer before the deadline", "no answer before the quorum"


class EngineOutputs(NamedTuple):
    """What the engines made of one source."""

    segment: Segment  # with an empty output for each engine that gave none
    errors: dict[str, str]  # why not, by engine
    outcome: Outcome

    def with_answer(self, engine: str, answer: Answer) -> "EngineOutputs":
        outputs = {**self.segment.outputs, engine: answer if isinstance(answer, str) else ""}
        errors = self.errors if isinstance(answer, str) else {**self.errors, engine: str(answer)}
        outcome = "unanswered" if errors.keys() == outputs.keys() else self.outcome
        return EngineOutputs(replace(self.segment, outputs=outputs), errors, outcome)

    def mark(self, result: Result) -> Result:
        """Say in the segment's result why engines are missing. With none left, it has failed."""
        if self.errors:
            reasons = {engine: "no_answer" if cause in _SILENCES else "error" for engine, cause in self.errors.items()}
            result.set_aside = {**result.set_aside, **reasons}
        if self.outcome == "unanswered":
            causes = "; ".join(f"{engine}: {cause}" for engine, cause in self.errors.items())
            result.status, result.error = "failed", f"no engine gave a translation ({causes})"
            result.risk = 1.0
        return result


class _Asked(NamedTuple):
    segment: Segment
    heard: asyncio.Future[EngineOutputs]
    waits: list[asyncio.Future[Answer] | asyncio.TimerHandle]


class FanOut:
    """Use it on one event loop. `count_output` hears what becomes of each engine's output."""

    def __init__(
        self,
        connectors: Mapping[str, Connector],
        cache: Path | None = None,
        count_output: Callable[[str, Fate], None] = lambda engine, fate: None,
    ) -> None:
        self._cache = CheckedCache(store) if cache and (store := open_cache(cache)) else None
        self.queues = {name: EngineQueue(name, connector, self._cache) for name, connector in connectors.items()}
        self._join = Join(JoinSettings(_NEVER_MS, horizon_ms=0), count=count_output)
        self._asked: dict[str, _Asked] = {}
        self._ids = map(str, count())

    def ask(
        self,
        segment: Segment,
        engines: Sequence[str],
        told: Options,
        deadline: float | None = None,
        quorum: int | None = None,
    ) -> asyncio.Future[EngineOutputs]:
        """`engines` must serve the languages in `told`. `deadline` is in seconds. Cancel the future to withdraw."""
        loop, request_id, source = asyncio.get_running_loop(), next(self._ids), segment.source or ""
        asked = self._asked[request_id] = _Asked(segment, loop.create_future(), [])
        asked.heard.add_done_callback(partial(self._withdraw, request_id))
        now = _now()
        fields = {"source": source, "engines": engines, "quorum": quorum, "deadline": now + _NEVER_MS}
        if deadline is not None:
            fields["deadline"] = due = now + round(1000 * deadline)
            asked.waits.append(loop.call_at((due + 1) / 1000, self._advance, due + 1))
        self._join.accept(Event("request", request_id, now, fields))
        for name in engines:
            queue = self.queues[name]
            params = params_for(queue.connector, source, told)
            assert params
            asked.waits.append(answer := queue.submit(source, params))
            answer.add_done_callback(partial(self._hear, request_id, name))
        return asked.heard

    def hurry(self) -> None:
        """Go ahead with what has come for every request."""
        for request_id in list(self._asked):
            self._finish(self._join.close(request_id, "deadline"))

    async def close(self) -> None:
        for asked in list(self._asked.values()):
            asked.heard.cancel()
        await asyncio.gather(*(queue.close() for queue in self.queues.values()))
        if self._cache:
            await self._cache.close()

    def _hear(self, request_id: str, engine: str, future: asyncio.Future[Answer]) -> None:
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

    def _advance(self, now: int) -> None:
        for closed in self._join.advance(now):
            self._finish(closed)

    def _withdraw(self, request_id: str, _: object) -> None:
        if request_id in self._asked:
            self._finish(self._join.close(request_id, "rejected"))

    def _finish(self, closed: Closed) -> None:
        request, outcome, engines = closed
        segment, heard, waits = self._asked.pop(request.id)
        self._join.release(request.id)
        for wait in waits:
            wait.cancel()
        silence = _SILENCES[outcome == "quorum"]
        errors = {name: request.errors.get(name, silence) for name in engines if name not in request.outputs}
        if not heard.done():
            outputs = {name: request.outputs.get(name, "") for name in engines}
            heard.set_result(EngineOutputs(replace(segment, outputs=outputs), errors, outcome))


def _now() -> int:
    return int(1000 * asyncio.get_running_loop().time())
