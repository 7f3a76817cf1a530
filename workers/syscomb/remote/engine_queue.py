"""What a queue adds for an engine: its answers are translations, which must be sound and belong to their sources."""

import asyncio
import logging
from collections import deque
from collections.abc import Iterable, Sequence
from time import monotonic

from syscomb.remote.budget import Budget
from syscomb.remote.checked_cache import CheckedCache
from syscomb.remote.contract import Answer, Connector
from syscomb.remote.errors import EngineError
from syscomb.remote.requests import Request
from syscomb.remote.service_queue import ServiceQueue
from syscomb.remote.untranslatable import has_nothing_to_translate
from syscomb.text.misalignment import is_answered_elsewhere, suspects_in_batch

_log = logging.getLogger(__name__)

MOST_PROBES = 2  # texts of a batch that are asked for alone, to see whether its order was kept
_REMEMBERED_TEXTS = 20_000  # more than a stream has under way


class EngineQueue(ServiceQueue):
    def __init__(
        self, name: str, connector: Connector, cache: CheckedCache | None = None, budget: Budget | None = None
    ) -> None:
        super().__init__(name, connector, cache, budget)
        self._keeps_order = True  # if not, it gets one text a call
        self._from_batches: deque[Request] = deque(maxlen=_REMEMBERED_TEXTS)  # whose answers' order is assumed
        self._doubted: set[bytes] = set()  # their keys, once it has failed to keep an order

    def submit(self, request: Request) -> asyncio.Future[Answer]:
        if not has_nothing_to_translate(request.text):
            return super().submit(request)
        future: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        future.set_result(request.text)
        return future

    def cached(self, request: Request) -> str | None:
        return request.text if has_nothing_to_translate(request.text) else super().cached(request)

    async def ask_alone(self, request: Request) -> Answer:
        """In a call of its own, so that the answer can be no other text's. It replaces what the cache has."""
        if has_nothing_to_translate(request.text):
            return request.text
        key, proof = self._key(request), self._key(request, "alone")
        if self._cache and (stored := self._cache.store.get(proof)) and stored.is_checked:
            answer: Answer = stored.text
        else:
            async with self._places:
                started = monotonic()
                try:
                    answer = await self._call_alone(request)
                except EngineError as error:
                    self.limiter.gave_up(error, started)
                    answer = error
        if self._cache and isinstance(answer, str):
            self._cache.put({key: (request, answer), proof: (request, answer)})
        return answer

    def is_doubted(self, request: Request) -> bool:
        """Whether its output came in a batch, before the engine was found to reorder them."""
        return bool(self._doubted) and self._key(request) in self._doubted

    def distrust_order(self, also: Iterable[Request] = ()) -> None:
        """Forget what it has answered in batches, and `also` these, and give it one text a call from now on."""
        if self._keeps_order:
            _log.warning("%s answers a batch in another order, so it is asked for one text at a time", self.name)
        keys = set(map(self._key, [*self._from_batches, *also]))
        self._keeps_order = False
        self._doubted |= keys
        self._from_batches.clear()
        if self._cache:
            self._cache.store.remove(keys)

    def _batch_size(self, first: Request) -> int:
        return super()._batch_size(first) if self._keeps_order else 1

    async def _answer(self, batch: Sequence[Request]) -> None:
        answers = list(map(_tidy, batch, await self._call(batch)))
        if len(batch) > 1:
            if not await self._is_in_order(batch, answers):
                for request in batch:
                    self._queue(request)
                return
            self._from_batches.extend(batch)
        self._deliver(dict(zip(batch, answers, strict=True)))

    async def _is_in_order(self, batch: Sequence[Request], answers: Sequence[Answer]) -> bool:
        outputs = [answer if isinstance(answer, str) else "" for answer in answers]
        for index in suspects_in_batch([request.text for request in batch], outputs)[:MOST_PROBES]:
            if self._keeps_order:
                alone = await self._call_alone(batch[index])
                if isinstance(alone, str) and is_answered_elsewhere(alone, index, outputs):
                    self.distrust_order()
        return self._keeps_order

    async def _call_alone(self, request: Request) -> Answer:
        """For a text that it has been sent before."""
        await self.limiter.enter()
        (answer,) = await self._call([request], is_repeat=True)
        return _tidy(request, answer)

    def _store(self, cache: CheckedCache, answers: dict[Request, str]) -> None:
        cache.put({self._key(request): (request, answer) for request, answer in answers.items()})


def _tidy(request: Request, answer: object) -> Answer:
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
    return text if "\n" in request.text else " ".join(filter(None, (line.rstrip("\r") for line in text.split("\n"))))
