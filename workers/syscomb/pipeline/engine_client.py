"""Asks the engines from blocking code, for single sources or for a stream of them."""

import asyncio
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from time import monotonic

from syscomb.connectors.engines_file import Engines, open_engines
from syscomb.core.batches import batches
from syscomb.core.errors import SyscombError
from syscomb.core.inputs import check_size
from syscomb.core.options import Options
from syscomb.core.profile import Profile
from syscomb.core.records import Segment
from syscomb.core.threads import BackgroundLoop
from syscomb.pipeline.fan_out import EngineOutputs, FanOut
from syscomb.pipeline.order import put_in_order
from syscomb.pipeline.routing import engines_for, with_languages, with_weight
from syscomb.remote.engine_queue import Usage
from syscomb.text.patterns import compile_pattern

# A stream is asked for in groups, so far ahead that one slow call leaves no engine idle.
_GROUP_SEGMENTS, _GROUP_CHARACTERS = 200, 200_000
_GROUPS_AHEAD = 25


class EngineClient:
    """Threads may share it."""

    def __init__(self, engines: Engines, profile: Profile, cache: Path | None = None) -> None:
        self.answered = 0  # segments, in any order
        self._profile = profile
        self._connectors = open_engines(engines)
        self._fan_out = FanOut(self._connectors, cache)
        self._loop = BackgroundLoop()
        self._is_closed = False
        self.plan = lru_cache(maxsize=64)(self._plan)

    @property
    def usage(self) -> dict[str, Usage]:
        return {name: replace(queue.usage) for name, queue in self._fan_out.queues.items()}

    def ask(
        self, segments: list[Segment], deadline: float | None = None, quorum: int | None = None
    ) -> Future[list[EngineOutputs]]:
        if self._is_closed:
            raise SyscombError("the translator is closed; make another")
        for segment in segments:
            if not isinstance(segment.source, str):
                raise SyscombError("give each source as text, or as a Segment with a source")
            check_size(segment)
        plans = [self.plan(segment.options) for segment in segments]

        async def hear() -> list[EngineOutputs]:
            asked = [self._hear(each, *plan, deadline, quorum) for each, plan in zip(segments, plans, strict=True)]
            started, heard = monotonic(), await asyncio.gather(*asked)
            left = None if deadline is None else started + deadline - monotonic()
            return await put_in_order(self._fan_out.queues, heard, [told for _, told in plans], left)

        return self._loop.run(hear())

    def ask_all(self, segments: Iterable[Segment]) -> Iterator[EngineOutputs]:
        """In order, and in bounded memory."""
        running: deque[Future[list[EngineOutputs]]] = deque()
        try:
            for group in batches(segments, _share_of_group):
                running.append(self.ask(group))
                while len(running) > _GROUPS_AHEAD or (running and running[0].done()):
                    yield from running[0].result()
                    running.popleft()
            while running:
                yield from running[0].result()
                running.popleft()
        finally:
            if not self._is_closed:
                for future in running:
                    future.cancel()

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self._loop.run(self._fan_out.close()).result()
            self._loop.close()

    def _plan(self, options: Options) -> tuple[list[str], Options]:
        """Whom to ask, and what to tell them. What the combiner would refuse is refused before anything is paid."""
        self._profile.check_pair(options)
        for pattern in options.protect:
            compile_pattern(pattern)
        told = with_languages(options, self._profile)
        engines = engines_for(self._connectors, told)
        for name in engines:
            if self._profile.engines and name not in self._profile.engines:
                raise SyscombError(
                    f"the profile does not know the engine {name!r}, only {', '.join(self._profile.engines)}; "
                    "leave it out of the engines file, or tune again with it"
                )
        return engines, told

    async def _hear(
        self, segment: Segment, engines: list[str], told: Options, deadline: float | None, quorum: int | None
    ) -> EngineOutputs:
        """An engine with no weight speaks only where no other does, so it is paid only there."""
        started, weighted = monotonic(), with_weight(engines, self._profile)
        heard = await self._fan_out.ask(segment, weighted, told, deadline, quorum)
        left = None if deadline is None else started + deadline - monotonic()
        if heard.outcome == "unanswered" and len(weighted) < len(engines) and (left is None or left > 0):
            rest = await self._fan_out.ask(
                segment, [name for name in engines if name not in weighted], told, left, quorum
            )
            outputs = {**heard.segment.outputs, **rest.segment.outputs}
            heard = EngineOutputs(replace(segment, outputs=outputs), heard.errors | rest.errors, rest.outcome)
        self.answered += 1
        return heard


def _share_of_group(segment: Segment) -> float:
    # A little over the exact share, which rounding would leave one short of a full group.
    return max(1.000001 / _GROUP_SEGMENTS, len(str(segment.source)) / _GROUP_CHARACTERS)
