"""The way to one service, be it an engine or the judge: the cache, batches, retries, and the count of what was used."""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import nullcontext
from functools import cached_property, partial
from time import monotonic

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, wait_random_exponential

from syscomb.core.halving import Halving
from syscomb.remote.budget import Budget
from syscomb.remote.cache import cache_key
from syscomb.remote.checked_cache import CheckedCache
from syscomb.remote.contract import Answer, Connector
from syscomb.remote.errors import BatchError, CrashError, EngineError, LockedOutError, OverBudgetError, TransientError
from syscomb.remote.rate_limiter import RateLimiter
from syscomb.remote.requests import Request
from syscomb.remote.usage import Price, Usage, total_usage

BACK_OFF = wait_random_exponential(multiplier=1, min=0.25, max=30)  # seconds
_RETRIES_WHILE_BUSY = 4  # times the retries, while a working service holds to its rate limit


class ServiceQueue:
    """Use it on one event loop."""

    def __init__(
        self, name: str, connector: Connector, cache: CheckedCache | None = None, budget: Budget | None = None
    ) -> None:
        self.name, self.connector, self.usage = name, connector, connector.usage
        self.limiter = RateLimiter(name, connector)
        self._cache, self._budget = cache, budget
        # A folder that the user named keeps the keys that it has always had.
        local_state = connector.local_state() if cache and cache.store.is_shared else {}
        self._identity = cache_key(name, connector.identity() | local_state).hex()
        self._waiters: dict[Request, set[asyncio.Future[Answer]]] = {}  # of the requests queued or in a call
        self._sent: set[Request] = set()  # of those
        self._queues: dict[Hashable, dict[Request, None]] = {}  # by what a batch must share
        self._dispatcher: asyncio.Task[None] | None = None
        self._calls: set[asyncio.Task[None]] = set()
        self._places = asyncio.Semaphore(connector.concurrency)  # kept while backing off, so that an outage is spared
        self._counted_until = 0.0

    @cached_property
    def price(self) -> Price | None:
        return self.connector.price()

    def submit(self, request: Request) -> asyncio.Future[Answer]:
        """Cancel the future to withdraw the request. A call that has begun still ends, and fills the cache."""
        future: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        if self._cache:
            self._cache.look_up(self._key(request), request, partial(self._take_or_queue, future, request))
        else:
            self._take_or_queue(future, request, None)
        return future

    def count_retries(self, texts: int) -> None:
        """For texts that a step submits once more, because of what was answered."""
        self.usage.retried += texts

    def cached(self, request: Request) -> str | None:
        stored = self._cache and self._cache.store.get(self._key(request))
        return stored.text if stored else None

    def estimate(self, requests: Iterable[Request]) -> Usage:
        """What submitting these together would use, if no call failed."""
        parts = []
        queues: dict[Hashable, dict[Request, None]] = {}
        for request in dict.fromkeys(requests):
            if self.cached(request) is None:
                queues.setdefault(self.connector.batch_key(request), {})[request] = None
            else:
                parts.append(Usage(cached=1))
        for queue in queues.values():
            while queue:
                parts.append(self.connector.estimate(self._take_batch(queue)))
        total = total_usage(parts)
        total.cost = self._cost(total)
        return total

    async def close(self) -> None:
        tasks = [*self._calls, *filter(None, [self._dispatcher])]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self.connector.close()

    def _key(self, request: Request, *more: str) -> bytes:
        return cache_key(self._identity, request.params.identity(), request.text, *more)

    def _cost(self, usage: Usage) -> float | None:
        if not usage.calls:
            return 0.0
        return None if self.price is None else self.price.of(usage)

    def _take_or_queue(self, future: asyncio.Future[Answer], request: Request, kept: str | None) -> None:
        if future.done():
            return
        if kept is not None:
            self.usage.cached += 1
            future.set_result(kept)
        elif refusal := self.limiter.refusal():
            self._settle(future, refusal)
        else:
            if not self._waiters:
                self._counted_until = monotonic()
            if request not in self._waiters:
                self._queue(request)
            self._waiters.setdefault(request, set()).add(future)
            future.add_done_callback(partial(self._withdraw, request))

    def _settle(self, future: asyncio.Future[Answer], answer: Answer) -> None:
        if isinstance(answer, EngineError) and not isinstance(answer, OverBudgetError):
            self.usage.failures += 1
            self.usage.first_error = self.usage.first_error or str(answer)
            self.usage.was_left_out |= self.limiter.refusal() is not None
            self.usage.was_locked_out |= isinstance(answer, LockedOutError)
        future.set_result(answer)

    def _withdraw(self, request: Request, future: asyncio.Future[Answer]) -> None:
        if not future.cancelled() or (waiters := self._waiters.get(request)) is None:
            return
        waiters.discard(future)
        if not waiters and request in self._queues.get(key := self.connector.batch_key(request), ()):
            del self._waiters[request], self._queues[key][request]
            self._sent.discard(request)
            if not self._queues[key]:
                del self._queues[key]

    def _queue(self, request: Request) -> None:
        self._queues.setdefault(self.connector.batch_key(request), {})[request] = None
        if not self._dispatcher or self._dispatcher.done():
            self._dispatcher = asyncio.create_task(self._dispatch())

    async def _dispatch(self) -> None:
        """No text waits for company: a batch is whatever has queued up by the time that a turn comes."""
        while self._queues:
            await self._places.acquire()
            await self.limiter.enter()
            if not self._queues:
                self.limiter.leave()
                self._places.release()
                return
            queue = self._queues.pop(key := next(iter(self._queues)))
            call = asyncio.create_task(self._serve(self._take_batch(queue)))
            if queue:
                self._queues[key] = queue  # at the back, so that one language pair cannot starve another
            self._calls.add(call)
            call.add_done_callback(self._calls.discard)
            call.add_done_callback(lambda _: self._places.release())

    def _batch_size(self, first: Request) -> int:
        return self.connector.batch_size(first.params)

    def _take_batch(self, queue: dict[Request, None]) -> list[Request]:
        batch: list[Request] = []
        room, most = self.connector.batch_characters, self._batch_size(next(iter(queue)))
        for request in queue:
            room -= len(request.text)
            if batch and (room < 0 or len(batch) == most):
                break
            batch.append(request)
        for request in batch:
            del queue[request]
        return batch

    async def _serve(self, batch: Sequence[Request]) -> None:
        """Begins with a turn in hand."""
        for part in (parts := Halving(batch)):
            if part is not batch:
                if len(part) > self._batch_size(part[0]):  # the service has turned out to take only smaller ones
                    for request in part:
                        self._queue(request)
                    continue
                await self.limiter.enter()
            started = monotonic()
            try:
                await self._answer(part)
            except EngineError as error:
                if not (isinstance(error, BatchError) and parts.split()):
                    self.limiter.gave_up(error, started)
                    self._deliver(dict.fromkeys(part, error))

    async def _answer(self, batch: Sequence[Request]) -> None:
        self._deliver(dict(zip(batch, await self._call(batch), strict=True)))

    async def _call(self, batch: Sequence[Request], is_repeat: bool = False) -> Sequence[Answer]:
        """With retries, for as long as someone waits."""
        return await self._retrying(lambda: is_repeat or any(map(self._waiters.get, batch)))(
            self._attempt, batch, is_repeat
        )

    def _retrying(self, is_wanted: Callable[[], bool]) -> AsyncRetrying:
        def stop(state: RetryCallState) -> bool:
            is_busy = self.limiter.is_only_busy(state.outcome.exception() if state.outcome else None)
            retries = self.connector.retries * (_RETRIES_WHILE_BUSY if is_busy else 1)
            return state.attempt_number > retries or not is_wanted()

        async def sleep(seconds: float) -> None:
            await asyncio.sleep(seconds)
            await self.limiter.enter()

        transient = retry_if_exception_type(TransientError)
        return AsyncRetrying(sleep, stop=stop, wait=BACK_OFF, retry=transient, reraise=True)

    async def _attempt(self, batch: Sequence[Request], is_repeat: bool) -> Sequence[Answer]:
        holding = self._budget and self._budget.hold(self._cost(self.connector.estimate(batch)) or 0.0)
        async with self.limiter.turn(), holding or nullcontext(), self.limiter.call():
            self.usage.calls += 1
            self.usage.characters += sum(len(request.text) for request in batch)
            self.usage.retried += sum(is_repeat or request in self._sent for request in batch)
            self._sent.update(() if is_repeat else batch)
            try:
                answers = await self.connector.answer(batch)
            except EngineError:
                raise
            except Exception as error:
                raise CrashError(f"{type(error).__name__}: {error}") from None
            finally:
                self.usage.cost = self._cost(self.usage)
            if len(answers) != len(batch):
                raise CrashError(f"gave {len(answers)} translations for {len(batch)} texts")
        return answers

    def _deliver(self, answers: dict[Request, Answer]) -> None:
        self.usage.seconds += monotonic() - self._counted_until
        self._counted_until = monotonic()
        given = {request: answer for request, answer in answers.items() if isinstance(answer, str)}
        self.usage.texts += len(given)
        if self._cache:
            self._store(self._cache, given)
        for request, answer in answers.items():
            self._sent.discard(request)
            for future in self._waiters.pop(request):
                if not future.done():
                    self._settle(future, answer)

    def _store(self, cache: CheckedCache, answers: dict[Request, str]) -> None:
        cache.store.put(((self._key(request), answer) for request, answer in answers.items()), is_checked=True)
