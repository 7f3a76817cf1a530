"""Checks or combines concurrent requests together, off the event loop. A batch costs far less than single calls."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any, TypeVar

from syscomb.core.halving import Halving

_In = TypeVar("_In")
_Out = TypeVar("_Out")
_Function = Callable[[Sequence[Any]], list[Any]]
_Waiting = list[tuple[Sequence[Any], asyncio.Future[list[Any]]]]

_CROWD_REQUESTS, _FULL_REQUESTS = 3, 32  # in one batch
_LINGER_SECONDS = 0.004


class Batcher:
    """A batch is whatever came while the last one ran. Only in a crowd does a request wait for company."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "syscomb-combine")
        self._waiting: dict[_Function, _Waiting] = {}
        self._is_crowded = False
        self._task: asyncio.Task[None] | None = None

    def submit(
        self, function: Callable[[Sequence[_In]], list[_Out]], items: Sequence[_In]
    ) -> asyncio.Future[list[_Out]]:
        future: asyncio.Future[list[_Out]] = asyncio.get_running_loop().create_future()
        if not items:
            future.set_result([])
            return future
        self._waiting.setdefault(function, []).append((items, future))
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._run())
        return future

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    async def _run(self) -> None:
        while self._waiting:
            function = next(iter(self._waiting))
            if self._is_crowded and len(self._waiting[function]) < _FULL_REQUESTS:
                await asyncio.sleep(_LINGER_SECONDS)
            self._is_crowded = len(self._waiting[function]) >= _CROWD_REQUESTS
            await self._apply(function, self._waiting.pop(function))

    async def _apply(self, function: _Function, waiting: _Waiting) -> None:
        """One request's fault must not fail the others."""
        for part in (parts := Halving([each for each in waiting if not each[1].done()])):  # a client may have left
            batch = [item for items, _ in part for item in items]
            try:
                results = iter(await asyncio.get_running_loop().run_in_executor(self._thread, function, batch))
            except Exception as error:
                if not parts.split() and part and not part[0][1].done():
                    part[0][1].set_exception(error)
                continue
            for items, future in part:
                own = list(islice(results, len(items)))
                if not future.done():
                    future.set_result(own)
