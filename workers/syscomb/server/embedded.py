"""Does the work in this process, with no broker."""

import asyncio
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from syscomb.core.records import Result, Segment
from syscomb.kafka import metrics
from syscomb.kafka.connector_metrics import watch_queues
from syscomb.pipeline.batcher import Batcher
from syscomb.pipeline.fan_out import EngineOutputs, FanOut
from syscomb.server.backend import DEFAULT_DEADLINE, Backend, Translated, WaitPolicy
from syscomb.server.profiles import Choice, ServedProfiles


class Embedded(Backend):
    """It counts in the workers' own series, so that their alerts and dashboard cover it."""

    def __init__(self, catalogue: ServedProfiles, cache: Path | None) -> None:
        self._catalogue = catalogue
        self._fan_out = FanOut(catalogue.connectors, cache, metrics.count_output)
        self._batcher = Batcher()
        metrics.count_results("live", [])
        metrics.expect_joins()
        watch_queues(self._fan_out.queues)

    async def combine(self, segments: Sequence[Segment], choices: Sequence[Choice]) -> list[Result]:
        results = []
        for choice, run in groupby(zip(segments, choices, strict=True), key=lambda pair: pair[1]):
            results += await self._batcher.submit(choice.served.stages.combine, [segment for segment, _ in run])
        return self._counted(results)

    async def translate(self, segments: Sequence[Segment], choice: Choice, wait: WaitPolicy) -> list[Translated]:
        engines, told = self._catalogue.plan(choice, segments[0].options)
        deadline = wait.deadline or DEFAULT_DEADLINE
        with metrics.END_TO_END_SECONDS.labels("live").time():
            asked = [self._fan_out.ask(each, engines, told, deadline, wait.quorum) for each in segments]
            heard = await asyncio.gather(*asked)
            for each in heard:
                metrics.JOINS.labels(each.outcome).inc()
            results = await self._batcher.submit(choice.served.stages.combine, [each.segment for each in heard])
        results = self._counted(list(map(EngineOutputs.mark, heard, results)))
        return [Translated(result, each.segment, each.errors) for result, each in zip(results, heard, strict=True)]

    def hurry(self) -> None:
        self._fan_out.hurry()

    async def close(self) -> None:
        await self._fan_out.close()
        self._batcher.close()

    def _counted(self, results: list[Result]) -> list[Result]:
        metrics.count_results("live", [(result.status, result.risk, result.set_aside) for result in results])
        return results
