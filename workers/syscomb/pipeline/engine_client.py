"""Runs the pipeline from blocking code, for single calls or for a stream of segments."""

from collections import deque
from collections.abc import Callable, Coroutine, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from syscomb.connectors.engines_file import EnginesFile
from syscomb.core.batches import batches
from syscomb.core.errors import SyscombError
from syscomb.core.inputs import check_size
from syscomb.core.options import Options
from syscomb.core.profile import Profile
from syscomb.core.records import Result, Segment
from syscomb.core.threads import BackgroundLoop, in_thread
from syscomb.pipeline.flow import Pipeline
from syscomb.pipeline.services import Services
from syscomb.pipeline.state import EngineOutputs, Run
from syscomb.remote.usage import Usage
from syscomb.text.patterns import compile_pattern

if TYPE_CHECKING:
    from syscomb.combiner.combination import Combination

_Value = TypeVar("_Value")
_Step = Callable[[Sequence[Segment], Run], Coroutine[Any, Any, list[EngineOutputs]]]

# A stream is asked for in groups, so far ahead that one slow call leaves no engine idle.
_GROUP_SEGMENTS, _GROUP_CHARACTERS = 200, 200_000
_GROUPS_AHEAD = 25


class EngineClient:
    """Threads may share it."""

    def __init__(
        self,
        file: EnginesFile,
        profile: Profile,
        cache: Path | None = None,
        budget: float | None = None,
        combination: Callable[[], "Combination"] | None = None,
    ) -> None:
        self.answered = 0  # segments of streams, in any order
        self._profile = profile
        self._combination = combination or Run.without_models(profile).combination
        self._pipeline = Pipeline(Services(file, cache, budget))
        self._loop = BackgroundLoop()
        self._is_closed = False

    @property
    def usage(self) -> dict[str, Usage]:
        return {name: replace(queue.usage) for name, queue in self._pipeline.services.queues.items()}

    def engines_for(self, options: Options) -> list[str]:
        """Those that may be asked. What the combiner would refuse is refused here, before anything is paid."""
        self._profile.check_pair(options)
        for pattern in options.protect:
            compile_pattern(pattern)
        return self._pipeline.route(self._profile, options).engines

    def ask(
        self, segments: list[Segment], deadline: float | None = None, quorum: int | None = None
    ) -> Future[list[EngineOutputs]]:
        """For a caller who waits."""
        return self._start(self._pipeline.prepare, self._checked(segments), self._run().live(deadline, quorum))

    def translate(self, segment: Segment, deadline: float | None, quorum: int | None) -> Future[Result]:
        async def translate(segments: list[Segment], run: Run) -> Result:
            answers = await self._pipeline.prepare(segments, run)
            return (await self._pipeline.combine(answers, (await in_thread(run.combination)).combine))[0]

        return self._start(translate, self._checked([segment]), self._run().live(deadline, quorum))

    def judge(self, segment: Segment) -> Segment:
        return self._start(self._pipeline.judge, [segment], self._run().live()).result()[0].segment

    def ask_all(self, segments: Iterable[Segment]) -> Iterator[EngineOutputs]:
        """In order, and in bounded memory."""
        return self._stream(self._pipeline.prepare, map(self._checked, batches(segments, _share_of_group)))

    def judge_all(self, segments: Iterable[Segment]) -> Iterator[EngineOutputs]:
        return self._stream(self._pipeline.judge, batches(segments, _share_of_group))

    def estimate(self, segments: Iterable[Segment]) -> dict[str, Usage]:
        async def estimate(checked: list[Segment]) -> dict[str, Usage]:
            return self._pipeline.estimate(checked, self._run())

        return self._loop.run(estimate(self._checked(list(segments)))).result()

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self._loop.run(self._pipeline.close()).result()
            self._loop.close()

    def _run(self) -> Run:
        return Run(self._profile, self._combination)

    def _checked(self, segments: list[Segment]) -> list[Segment]:
        for segment in segments:
            if not isinstance(segment.source, str):
                raise SyscombError("give each source as text, or as a Segment with a source")
            check_size(segment)
            self.engines_for(segment.options)
        return segments

    def _start(
        self, step: Callable[[list[Segment], Run], Coroutine[Any, Any, _Value]], segments: list[Segment], run: Run
    ) -> Future[_Value]:
        if self._is_closed:
            raise SyscombError("the translator is closed; make another")
        self._pipeline.services.file.check_keys()
        return self._loop.run(step(segments, run))

    def _stream(self, step: _Step, groups: Iterable[list[Segment]]) -> Iterator[EngineOutputs]:
        async def counted(group: list[Segment], run: Run) -> list[EngineOutputs]:
            answers = await step(group, run)
            self.answered += len(answers)
            return answers

        running: deque[Future[list[EngineOutputs]]] = deque()
        run = self._run()
        try:
            for group in groups:
                running.append(self._start(counted, group, run))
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


def _share_of_group(segment: Segment) -> float:
    # A little over the exact share, which rounding would leave one short of a full group.
    return max(1.000001 / _GROUP_SEGMENTS, len(str(segment.source)) / _GROUP_CHARACTERS)
