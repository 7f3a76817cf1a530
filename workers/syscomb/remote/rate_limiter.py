"""When an engine may be called: its concurrency, its rate, the pauses that it asks for, and its rest."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

from aiolimiter import AsyncLimiter

from syscomb.remote.contract import Connector
from syscomb.remote.errors import EngineError, LockedOutError, TransientError, UnavailableError

_log = logging.getLogger(__name__)

OUTAGES_BEFORE_REST = 5  # calls in a row, each after its retries
REST_SECONDS = 30.0
LOCKED_OUT_SECONDS = 900.0
_LONGEST_PAUSE = 120.0  # seconds; asked to wait longer, the engine rests instead
_LEAST_PAUSE = 0.25  # seconds, after an overload that names none
_LONGEST_GAP = 1.0  # seconds between the calls that follow an overload
_QUOTA_SECONDS = 70  # services count their rates by the minute at most
_GROWTH = 0.25  # calls in flight that each answer wins back after an overload
_SAFE_SHARE, _CAUTIOUS_SECONDS = 0.95, 30  # of the calls in flight at an overload, which are not passed for so long


class RateLimiter:
    def __init__(self, name: str, connector: Connector) -> None:
        self._name = name
        self._timeout = connector.timeout
        self._call_seconds = connector.call_seconds
        self._most = connector.concurrency
        self._room = float(connector.concurrency)  # halved by an overload
        self._taken = self._overloaded_at = 0
        self._latency = self._next_start = 0.0  # seconds
        self._door, self._freed = asyncio.Lock(), asyncio.Event()
        self._limiter = AsyncLimiter(1, 1 / connector.rate) if connector.rate else None
        self._timers: list[asyncio.Timeout] = []  # of the calls in flight, oldest first
        self._paused_until = self._rests_until = self._last_answer = self._last_halved = self._rest_began = 0.0
        self._outages = 0
        self._rest: tuple[EngineError, float] | None = None  # why, and the seconds between trials

    def refusal(self) -> EngineError | None:
        """Why the engine rests, if it does."""
        return self._rest[0] if self._rest and monotonic() < self._rests_until else None

    def is_only_busy(self, error: BaseException | None) -> bool:
        """Whether this is the rate limit of an engine that has answered lately, and so will again."""
        is_overload = isinstance(error, TransientError) and error.is_overload
        return is_overload and 0 < self._last_answer > monotonic() - _QUOTA_SECONDS

    async def enter(self) -> None:
        """Wait for a turn, which `turn` or `leave` gives back."""
        async with self._door:
            while self._taken >= int(self._room):
                self._freed.clear()
                await self._freed.wait()
            while not self.refusal() and (pause := self._paused_until - monotonic()) > 0:
                await asyncio.sleep(pause)
            if self._limiter and not self.refusal():
                await self._limiter.acquire()
            elif self._room < self._most and not self.refusal():  # a burst would meet the service's limit again
                await asyncio.sleep(self._next_start - monotonic())
                self._next_start = monotonic() + min(_LONGEST_GAP, 0.9 * self._latency / self._room)
            self._taken += 1

    def leave(self) -> None:
        self._taken -= 1
        self._freed.set()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Use the turn that is in hand."""
        try:
            yield
        finally:
            self.leave()

    @asynccontextmanager
    async def call(self) -> AsyncIterator[None]:
        """Time one attempt, and learn from how it ends."""
        if refusal := self.refusal():
            raise type(refusal)(str(refusal))
        started, timer = monotonic(), asyncio.timeout(self._call_seconds())
        if self._rest:  # this is a trial, and the others wait for its outcome
            self._rests_until = started + self._rest[1]
        self._timers.append(timer)
        try:
            async with timer:
                yield
            self._answered(timer, started)
        except TimeoutError:
            raise TransientError(f"no answer within {self._timeout:g} s") from None
        except LockedOutError as error:
            self._begin_rest(str(error), LOCKED_OUT_SECONDS)
            raise
        except TransientError as error:
            self._slow_down(error, started)
            raise
        finally:
            self._timers.remove(timer)

    def gave_up(self, error: EngineError, started: float) -> None:
        """A call has failed for good. If others were answered meanwhile, its texts are the likelier cause."""
        if error.is_outage and self._last_answer < started:
            self._outages += 1
            if self._outages >= OUTAGES_BEFORE_REST:
                # A crash's cause may quote the user's text, and this goes to the log.
                cause, kind = (
                    (error, UnavailableError) if isinstance(error, TransientError) else ("it crashes", EngineError)
                )
                self._begin_rest(f"{OUTAGES_BEFORE_REST} calls in a row have failed ({cause})", REST_SECONDS, kind)

    def _answered(self, timer: asyncio.Timeout, started: float) -> None:
        if started < self._rest_began:
            return  # it was under way before, say, the quota ran out
        if self._rest:
            _log.info("%s answers again", self._name)
        self._rest, self._outages, self._last_answer = None, 0, monotonic()
        is_cautious = monotonic() < self._last_halved + _CAUTIOUS_SECONDS
        most = max(self._room, _SAFE_SHARE * self._overloaded_at) if is_cautious else self._most
        self._room, self._latency = min(most, self._room + _GROWTH), monotonic() - started
        # A small server takes calls one by one, so a call's time starts again when one ahead of it is answered.
        limit = asyncio.get_running_loop().time() + self._timeout
        for later in self._timers[self._timers.index(timer) + 1 :]:
            if not later.expired() and (later.when() or limit) < limit - self._timeout / 10:
                later.reschedule(limit)

    def _slow_down(self, error: TransientError, started: float) -> None:
        if error.retry_after > _LONGEST_PAUSE:
            self._begin_rest(f"{error}, and asks for a pause of {error.retry_after:.0f} s", error.retry_after)
        else:
            pause = error.retry_after or _LEAST_PAUSE * error.is_overload
            self._paused_until = max(self._paused_until, monotonic() + pause)
        if error.is_overload and started > self._last_halved:
            self._overloaded_at = min(int(self._room), self._taken)
            self._room, self._last_halved = max(1.0, self._overloaded_at / 2), monotonic()

    def _begin_rest(self, cause: str, seconds: float, kind: type[EngineError] = UnavailableError) -> None:
        if not self._rest:
            _log.warning("%s is left out: %s", self._name, cause)
            self._rest_began = monotonic()
        self._rest, self._rests_until = (kind(cause), seconds), monotonic() + seconds
