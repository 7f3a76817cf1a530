"""Does the work in this process, with no broker."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from pathlib import Path

from syscomb.core.records import Result, Segment
from syscomb.kafka import metrics
from syscomb.kafka.connector_metrics import watch_queues
from syscomb.pipeline.flow import Pipeline
from syscomb.pipeline.services import Services
from syscomb.pipeline.state import Run
from syscomb.server.backend import DEFAULT_DEADLINE, Backend, Translated, WaitPolicy
from syscomb.server.profiles import Choice, ServedProfiles


class Embedded(Backend):
    """It counts in the workers' own series, so that their alerts and dashboard cover it."""

    def __init__(self, profiles: ServedProfiles, cache: Path | None) -> None:
        self._profiles = profiles
        self._pipeline = Pipeline(Services(profiles.engines, cache), metrics.count_output)
        metrics.count_results("live", [])
        metrics.expect_joins()
        watch_queues(self._pipeline.services.queues)

    async def combine(
        self, segments: Sequence[Segment], choices: Sequence[Choice], wait: WaitPolicy
    ) -> list[Translated]:
        async def combine(choice: Choice, own: list[Segment]) -> list[Translated]:
            answers = await self._pipeline.judge(own, _run(choice, wait))
            results = self._counted(await self._pipeline.combine(answers, choice.served.stages.combine))
            return [Translated(result, each.segment) for result, each in zip(results, answers, strict=True)]

        runs = groupby(zip(segments, choices, strict=True), key=lambda pair: pair[1])
        results = await asyncio.gather(*(combine(choice, [segment for segment, _ in run]) for choice, run in runs))
        return list(chain.from_iterable(results))

    async def translate(self, segments: Sequence[Segment], choice: Choice, wait: WaitPolicy) -> list[Translated]:
        self._profiles.plan(choice, segments[0].options)
        with metrics.END_TO_END_SECONDS.labels("live").time():
            answers = await self._pipeline.prepare(segments, _run(choice, wait))
            for each in answers:
                metrics.JOINS.labels(each.outcome).inc()
            # A function of its own keeps a document out of the batch of other callers' texts.
            combine = choice.served.stages.combine
            own = partial(combine, documents=True) if segments[0].options.document else combine
            results = self._counted(await self._pipeline.combine(answers, own))
        return [Translated(result, each.segment, each.errors) for result, each in zip(results, answers, strict=True)]

    def hurry(self) -> None:
        self._pipeline.hurry()

    async def close(self) -> None:
        await self._pipeline.close()

    def _counted(self, results: list[Result]) -> list[Result]:
        metrics.count_results("live", [(each.status, each.risk, each.set_aside, each.degraded) for each in results])
        return results


def _run(choice: Choice, wait: WaitPolicy) -> Run:
    served = choice.served
    run = Run(served.profile, lambda: served.stages.combination).live(wait.deadline or DEFAULT_DEADLINE, wait.quorum)
    return replace(run, caller=run.caller._replace(is_live=not wait.is_file))
