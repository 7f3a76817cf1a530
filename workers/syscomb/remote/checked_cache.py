"""Keeps outputs that fail a check for certain, such as a quota notice, out of the cache.

The checks take seconds to load. So an output is stored at once, which keeps it through an interruption, but as
unchecked. A thread then checks it, and none is served before that.
"""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from syscomb.core.threads import in_thread
from syscomb.remote.cache import OutputCache
from syscomb.remote.requests import Request

_log = logging.getLogger(__name__)

_BATCH = 500  # outputs
_CLOSING_SECONDS = 3.0


class _Unchecked(NamedTuple):
    key: bytes
    request: Request
    text: str
    then: Callable[[str | None], None]


class CheckedCache:
    """Use it on one event loop."""

    def __init__(self, store: OutputCache) -> None:
        self.store = store
        self._waiting: list[_Unchecked] = []
        self._checker: asyncio.Task[None] | None = None

    def look_up(self, key: bytes, request: Request, then: Callable[[str | None], None]) -> None:
        """Calls `then` with the output or None: at once, unless the output has still to be checked."""
        stored = self.store.get(key)
        if stored and not stored.is_checked:
            self._check_later(_Unchecked(key, request, stored.text, then))
        else:
            then(stored.text if stored else None)

    def put(self, outputs: Mapping[bytes, tuple[Request, str]]) -> None:
        """By key, a request and its output."""
        self.store.put((key, text) for key, (_, text) in outputs.items())
        for key, (request, text) in outputs.items():
            self._check_later(_Unchecked(key, request, text, lambda _: None))

    async def close(self) -> None:
        if self._checker:
            await asyncio.wait([self._checker], timeout=_CLOSING_SECONDS)
            self._checker.cancel()
        self.store.close()

    def _check_later(self, output: _Unchecked) -> None:
        self._waiting.append(output)
        if not self._checker or self._checker.done():
            self._checker = asyncio.create_task(self._check_all())

    async def _check_all(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:_BATCH], self._waiting[_BATCH:]
            try:
                faulty = await in_thread(partial(_certainly_faulty, batch))
            except Exception as error:  # or the requests for these would wait for ever
                _log.warning("%d outputs could not be checked (%s), and are not kept", len(batch), type(error).__name__)
                faulty = set(range(len(batch)))
            self.store.approve((each.key, each.text) for index, each in enumerate(batch) if index not in faulty)
            self.store.remove(batch[index].key for index in faulty)
            for index, each in enumerate(batch):
                each.then(None if index in faulty else each.text)


def _certainly_faulty(outputs: Sequence[_Unchecked]) -> set[int]:
    import numpy as np

    from syscomb.checks.contract import CERTAIN
    from syscomb.checks.running import check_batch
    from syscomb.text.scanner import scan

    texts = [each.text for each in outputs] + [each.request.text for each in outputs]
    pairs = [each.request.params[:2] for each in outputs]
    found = check_batch(texts, scan(texts), np.arange(len(outputs), len(texts)), pairs)
    return {index for index, findings in found.items() if any(each.strength == CERTAIN for each in findings)}
