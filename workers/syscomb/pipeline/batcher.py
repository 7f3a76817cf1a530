"""Combines concurrent requests together, off the event loop. A batch costs far less a segment than single calls."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from syscomb.core.records import Result, Segment

Combine = Callable[[Sequence[Segment]], list[Result]]
_Waiting = list[tuple[Sequence[Segment], asyncio.Future[list[Result]]]]

_CROWD_REQUESTS, _FULL_REQUESTS = 3, 32  # in one batch
_LINGER_SECONDS = 0.004


class Batcher:
    """A batch is whatever came while the last one ran. Only in a crowd does a request wait for company."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "syscomb-combine")
        self._waiting: dict[Combine, _Waiting] = {}
        self._is_crowded = False
        self._task: asyncio.Task[None] | None = None

    def submit(self, combine: Combine, segments: Sequence[Segment]) -> asyncio.Future[list[Result]]:
        future: asyncio.Future[list[Result]] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(combine, []).append((segments, future))
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._run())
        return future

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    async def _run(self) -> None:
        while self._waiting:
            combine = next(iter(self._waiting))
            if self._is_crowded and len(self._waiting[combine]) < _FULL_REQUESTS:
                await asyncio.sleep(_LINGER_SECONDS)
            self._is_crowded = len(self._waiting[combine]) >= _CROWD_REQUESTS
            await self._combine(combine, self._waiting.pop(combine))

    async def _combine(self, combine: Combine, waiting: _Waiting) -> None:
        waiting = [(segments, future) for segments, future in waiting if not future.done()]  # its client may have left
        batch = [segment for segments, _ in waiting for segment in segments]
        try:
            results = iter(await asyncio.get_running_loop().run_in_executor(self._thread, combine, batch))
        except Exception as error:
            if len(waiting) > 1:  # one request's fault must not fail the others
                for half in waiting[: len(waiting) // 2], waiting[len(waiting) // 2 :]:
                    await self._combine(combine, half)
            elif waiting and not waiting[0][1].done():
                waiting[0][1].set_exception(error)
            return
        for segments, future in waiting:
            own = list(islice(results, len(segments)))
            if not future.done():
                future.set_result(own)
