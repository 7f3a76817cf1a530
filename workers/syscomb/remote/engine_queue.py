"""All that the kinds share on the way to one engine: the cache, batching, retries, and the count of what was used."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from time import monotonic

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, wait_random_exponential

from syscomb.remote.cache import cache_key
from syscomb.remote.checked_cache import CheckedCache
from syscomb.remote.contract import (
    Answer,
    BatchError,
    Connector,
    CrashError,
    EngineError,
    LockedOutError,
    RequestParams,
    TransientError,
)
from syscomb.remote.rate_limiter import RateLimiter
from syscomb.remote.untranslatable import has_nothing_to_translate
from syscomb.text.misalignment import is_answered_elsewhere, suspects_in_batch

_log = logging.getLogger(__name__)

BACK_OFF = wait_random_exponential(multiplier=1, min=0.25, max=30)  # seconds
MOST_PROBES = 2  # texts of a batch that are asked for alone, to see whether its order was kept
_PATIENCE = 4  # times the retries, while a working engine holds to its rate limit
_REMEMBERED_TEXTS = 20_000  # more than a stream has under way


@dataclass(slots=True)
class Usage:
    """What one engine has done."""

    texts: int = 0  # that it translated
    characters: int = 0  # that it was sent, retries included, since a service may bill them all
    cached: int = 0  # texts that the cache had
    calls: int = 0  # retries included
    seconds: float = 0.0  # during which it had work
    failures: int = 0  # texts without a translation
    first_error: str | None = None
    was_left_out: bool = False  # for a while, because of its key, its quota or many failures
    was_locked_out: bool = False  # by its key, its quota or its address
    retried: int = 0  # texts that it was sent once more

    @property
    def failed(self) -> bool:
        """Whether it failed for the whole run: it was locked out, or was asked and gave no translation."""
        return self.was_locked_out or (self.failures > 0 and not self.texts and not self.cached)


class EngineQueue:
    """Use it on one event loop."""

    def __init__(self, name: str, connector: Connector, cache: CheckedCache | None = None) -> None:
        self.connector = connector
        self.usage = Usage()
        self.limiter = RateLimiter(name, connector)
        self._cache = cache
        self._name = name
        # A folder that the user named keeps the keys that it has always had.
        local_state = connector.local_state() if cache and cache.store.is_shared else {}
        self._key = partial(cache_key, cache_key(name, connector.identity() | local_state).hex())
        self._keeps_order = True  # if not, it gets one text a call
        self._from_batches: deque[bytes] = deque(maxlen=_REMEMBERED_TEXTS)  # keys of outputs whose order is assumed
        self._doubted: set[bytes] = set()  # those, once it has failed to keep an order
        self._sent: set[tuple[RequestParams, str]] = set()  # of the texts in `_waiters`
        self._waiters: dict[
            tuple[RequestParams, str], set[asyncio.Future[Answer]]
        ] = {}  # of the texts queued or in a call
        self._queues: dict[RequestParams, dict[str, None]] = {}
        self._dispatcher: asyncio.Task[None] | None = None
        self._calls: set[asyncio.Task[None]] = set()
        self._places = asyncio.Semaphore(connector.concurrency)  # kept while backing off, so that an outage is spared
        self._counted_until = 0.0

    def submit(self, text: str, params: RequestParams) -> asyncio.Future[Answer]:
        """Cancel the future to withdraw the text. A call that has begun still ends, and fills the cache."""
        future: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        if has_nothing_to_translate(text):
            future.set_result(text)
        elif self._cache:
            self._cache.look_up(
                self._key(params, text), text, params, partial(self._take_or_queue, future, text, params)
            )
        else:
            self._take_or_queue(future, text, params, None)
        return future

    async def ask_alone(self, text: str, params: RequestParams) -> Answer:
        """In a call of its own, so that the answer can be no other text's. It replaces what the cache has."""
        if has_nothing_to_translate(text):
            return text
        key, proof = self._key(params, text), self._key(params, text, "alone")
        if self._cache and (stored := self._cache.store.get(proof)) and stored.is_checked:
            answer: Answer = stored.text
        else:
            async with self._places:
                started = monotonic()
                try:
                    answer = await self._call_alone(text, params)
                except EngineError as error:
                    self.limiter.gave_up(error, started)
                    answer = error
        if self._cache and isinstance(answer, str):
            self._cache.put({key: (text, answer), proof: (text, answer)}, params)
        return answer

    def is_doubted(self, text: str, params: RequestParams) -> bool:
        """Whether its output came in a batch, before the engine was found to reorder them."""
        return bool(self._doubted) and self._key(params, text) in self._doubted

    def distrust_order(self, also: Iterable[tuple[str, RequestParams]] = ()) -> None:
        """Forget what it has answered in batches, and `also` these texts, and give it one text a call from now on."""
        if self._keeps_order:
            _log.warning("%s answers a batch in another order, so it is asked for one text at a time", self._name)
        keys = {*self._from_batches, *(self._key(params, text) for text, params in also)}
        self._keeps_order = False
        self._doubted |= keys
        self._from_batches.clear()
        if self._cache:
            self._cache.store.remove(keys)

    async def close(self) -> None:
        tasks = [*self._calls, *filter(None, [self._dispatcher])]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self.connector.close()

    def _take_or_queue(
        self, future: asyncio.Future[Answer], text: str, params: RequestParams, kept: str | None
    ) -> None:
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
            if (params, text) not in self._waiters:
                self._queue(text, params)
            self._waiters.setdefault((params, text), set()).add(future)
            future.add_done_callback(partial(self._withdraw, params, text))

    def _settle(self, future: asyncio.Future[Answer], answer: Answer) -> None:
        if isinstance(answer, EngineError):
            self.usage.failures += 1
            self.usage.first_error = self.usage.first_error or str(answer)
            self.usage.was_left_out |= self.limiter.refusal() is not None
            self.usage.was_locked_out |= isinstance(answer, LockedOutError)
        future.set_result(answer)

    def _withdraw(self, params: RequestParams, text: str, future: asyncio.Future[Answer]) -> None:
        if not future.cancelled() or (waiters := self._waiters.get((params, text))) is None:
            return
        waiters.discard(future)
        if not waiters and text in self._queues.get(params, ()):
            del self._waiters[params, text], self._queues[params][text]
            self._sent.discard((params, text))
            if not self._queues[params]:
                del self._queues[params]

    async def _dispatch(self) -> None:
        """No text waits for company: a batch is whatever has queued up by the time that a turn comes."""
        while self._queues:
            await self._places.acquire()
            await self.limiter.enter()
            if not self._queues:
                self.limiter.leave()
                self._places.release()
                return
            call = asyncio.create_task(self._serve(*self._take_batch()))
            self._calls.add(call)
            call.add_done_callback(self._calls.discard)
            call.add_done_callback(lambda _: self._places.release())

    def _take_batch(self) -> tuple[list[str], RequestParams]:
        params = next(iter(self._queues))
        queue, room = self._queues.pop(params), self.connector.batch_characters
        texts: list[str] = []
        for text in queue:
            room -= len(text)
            if texts and (room < 0 or len(texts) == self.connector.batch_texts or not self._keeps_order):
                break
            texts.append(text)
        for text in texts:
            del queue[text]
        if queue:
            self._queues[params] = queue  # at the back, so that one language pair cannot starve another
        return texts, params

    async def _serve(self, texts: list[str], params: RequestParams) -> None:
        """Begins with a turn in hand."""
        started = monotonic()
        retrying = self._retrying(lambda: any(self._waiters[params, text] for text in texts))
        try:
            answers: Sequence[Answer] = await retrying(self._attempt, texts, params)
            if len(texts) > 1 and not await self._is_in_order(texts, answers, params):
                for text in texts:
                    self._queue(text, params)
                return
        except EngineError as error:
            if isinstance(error, BatchError) and len(texts) > 1:
                for half in texts[: len(texts) // 2], texts[len(texts) // 2 :]:
                    await self.limiter.enter()
                    await self._serve(half, params)
                return
            self.limiter.gave_up(error, started)
            answers = [error] * len(texts)
        self._deliver(dict(zip(texts, answers, strict=True)), params)

    async def _is_in_order(self, texts: list[str], answers: Sequence[Answer], params: RequestParams) -> bool:
        outputs = [answer if isinstance(answer, str) else "" for answer in answers]
        for index in suspects_in_batch(texts, outputs)[:MOST_PROBES]:
            if self._keeps_order:
                alone = await self._call_alone(texts[index], params)
                if isinstance(alone, str) and is_answered_elsewhere(alone, index, outputs):
                    self.distrust_order()
        return self._keeps_order

    def _queue(self, text: str, params: RequestParams) -> None:
        self._queues.setdefault(params, {})[text] = None
        if not self._dispatcher or self._dispatcher.done():
            self._dispatcher = asyncio.create_task(self._dispatch())

    async def _call_alone(self, text: str, params: RequestParams) -> Answer:
        """For a text that it has been sent before."""
        await self.limiter.enter()
        answers: Sequence[Answer] = await self._retrying(lambda: True)(self._attempt, [text], params, is_repeat=True)
        return answers[0]

    def _retrying(self, is_wanted: Callable[[], bool]) -> AsyncRetrying:
        def stop(state: RetryCallState) -> bool:
            is_busy = self.limiter.is_only_busy(state.outcome.exception() if state.outcome else None)
            retries = self.connector.retries * (_PATIENCE if is_busy else 1)
            return state.attempt_number > retries or not is_wanted()

        async def sleep(seconds: float) -> None:
            await asyncio.sleep(seconds)
            await self.limiter.enter()

        return AsyncRetrying(
            sleep, stop=stop, wait=BACK_OFF, retry=retry_if_exception_type(TransientError), reraise=True
        )

    async def _attempt(self, texts: list[str], params: RequestParams, is_repeat: bool = False) -> Sequence[Answer]:
        async with self.limiter.call():
            self.usage.calls += 1
            self.usage.characters += sum(map(len, texts))
            self.usage.retried += sum(is_repeat or (params, text) in self._sent for text in texts)
            self._sent.update((params, text) for text in texts if not is_repeat)
            try:
                answers = await self.connector.translate(texts, params)
            except EngineError:
                raise
            except Exception as error:
                raise CrashError(f"{type(error).__name__}: {error}") from None
            if len(answers) != len(texts):
                raise CrashError(f"gave {len(answers)} translations for {len(texts)} texts")
        return list(map(_tidy, texts, answers))

    def _deliver(self, answers: dict[str, Answer], params: RequestParams) -> None:
        self.usage.seconds += monotonic() - self._counted_until
        self._counted_until = monotonic()
        translated = {text: answer for text, answer in answers.items() if isinstance(answer, str)}
        self.usage.texts += len(translated)
        outputs = {self._key(params, text): (text, answer) for text, answer in translated.items()}
        if len(answers) > 1:
            self._from_batches.extend(outputs)
        if self._cache:
            self._cache.put(outputs, params)
        for text, answer in answers.items():
            self._sent.discard((params, text))
            for future in self._waiters.pop((params, text)):
                if not future.done():
                    self._settle(future, answer)


def _tidy(source: str, answer: object) -> Answer:
    """A translation of one line is one line, as it would be read back from a file."""
    if isinstance(answer, EngineError):
        return answer
    if not isinstance(answer, str) or not answer.strip():
        return EngineError("gave no text")
    try:
        answer.encode()
    except UnicodeEncodeError:
        return EngineError("gave half a surrogate pair, which is no character")
    text = answer.removeprefix("\ufeff")
    return text if "\n" in source else " ".join(filter(None, (line.rstrip("\r") for line in text.split("\n"))))
