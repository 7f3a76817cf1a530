"""The way from a source to a result, which files, Python, HTTP and Kafka all take.

source ─▶ ask ─▶ check ─▶ judge ─▶ combine ─▶ finish ─▶ result
           ▲                │
           └────────────────┘   a fault that is left: ask again, ask the next tier, repair
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count

from syscomb.core.halving import Halving
from syscomb.core.inputs import parse_output
from syscomb.core.options import Options
from syscomb.core.profile import Profile
from syscomb.core.records import Result, Segment
from syscomb.core.threads import in_thread
from syscomb.judge.client import JudgeClient
from syscomb.pipeline.asking import Asking
from syscomb.pipeline.batcher import Batcher
from syscomb.pipeline.estimates import estimate
from syscomb.pipeline.fan_out import CountOutput
from syscomb.pipeline.judging import Judging
from syscomb.pipeline.routing import Route, route_for, with_languages
from syscomb.pipeline.services import Services
from syscomb.pipeline.state import EngineOutputs, Run
from syscomb.pipeline.tiers import needs_next_tier
from syscomb.remote.budget import OVER_BUDGET
from syscomb.remote.errors import OverBudgetError
from syscomb.remote.usage import Usage

Combine = Callable[[Sequence[Segment]], list[Result]]

_ANY_RUN = Run.without_models(Profile())
_MOST_REFUSALS = 20  # of single segments, after which the budget counts as spent


class Pipeline:
    """Steps that have nothing to do are skipped. Use it on one event loop.

    `prepare` and `judge` do all that waits on a service. What they give is then combined with no further call: by
    `combine` for a live caller, a chunk at a time for a stream, or by Kafka's workers.
    """

    def __init__(self, services: Services, count_output: CountOutput = lambda engine, fate: None) -> None:
        self.services = services
        self._batcher = Batcher()
        self._asking = Asking(services.engines, self._batcher, count_output)
        self._judge = JudgeClient(services.judge) if services.judge else None
        self._judging = Judging(self._judge, self._batcher) if self._judge else None
        self._routes = lru_cache(maxsize=256)(self._route)
        self._profiles: dict[str, Profile] = {}
        self._refusals = 0

    def route(self, profile: Profile, options: Options) -> Route:
        self._profiles.setdefault(profile.hash, profile)
        return self._routes(profile.hash, options.source_lang, options.target_lang)

    async def prepare(self, segments: Sequence[Segment], run: Run) -> list[EngineOutputs]:
        """From sources to the engines' outputs, with the judge's verdicts."""
        if not (admission := self.services.admission):
            return await self._prepare(segments, run)
        answers = []
        for part in (parts := Halving(segments)):
            try:
                if self._refusals >= _MOST_REFUSALS:
                    raise OverBudgetError(OVER_BUDGET)
                async with admission.hold(sum(each.cost or 0 for each in self.estimate(part, run).values())):
                    answers += await self._prepare(part, run)
            except OverBudgetError:
                if self._refusals >= _MOST_REFUSALS or not parts.split():
                    self._refusals += 1
                    answers += [EngineOutputs(replace(each, outputs={}), judge_error=OVER_BUDGET) for each in part]
        return answers

    async def ask_one(self, segment: Segment, engine: str, seconds: float) -> EngineOutputs:
        """For a worker that serves one engine, whose output is joined with the others' elsewhere."""
        return (await self._asking.ask([segment], [[engine]], _ANY_RUN.live(seconds)))[0]

    async def judge(self, segments: Sequence[Segment], run: Run) -> list[EngineOutputs]:
        """For outputs that came from elsewhere. A segment that has a verdict keeps it."""
        answers = self._begin(segments, run)
        for each in answers:
            each.segment.outputs = {name: parse_output(name, given) for name, given in each.segment.outputs.items()}
            each.outcome = "complete"
        unjudged = [each for each in answers if each.segment.verdict is None]
        await self._compare(unjudged, run)
        await self._improve(unjudged, run)
        return self._end(segments, answers)

    async def combine(self, answers: Sequence[EngineOutputs], combine: Combine) -> list[Result]:
        """Off the event loop, and together with what other callers wait for."""
        results = await self._batcher.submit(combine, [each.segment for each in answers])
        return list(map(EngineOutputs.mark, answers, results))

    def estimate(self, segments: Sequence[Segment], run: Run) -> dict[str, Usage]:
        """What `prepare` would use, with no call."""
        routes = [self.route(run.profile, segment.options) for segment in segments]
        told = [each.segment for each in self._begin(segments, run)]
        return estimate(self.services, self._judging, told, routes, run)

    def hurry(self) -> None:
        """Go ahead with what has come, and ask for nothing more."""
        self._asking.hurry()
        if self._judge:
            self._judge.hurry()

    async def close(self) -> None:
        self._asking.close()
        await self.services.close()
        self._batcher.close()

    def _route(self, profile_hash: str, source_lang: str | None, target_lang: str | None) -> Route:
        languages = Options(source_lang=source_lang, target_lang=target_lang)
        return route_for(self.services.file.connectors, self._profiles[profile_hash], languages)

    async def _prepare(self, segments: Sequence[Segment], run: Run) -> list[EngineOutputs]:
        answers = self._begin([replace(each, outputs={}, verdict=None) for each in segments], run)
        routed = pending = [(each, self.route(run.profile, each.segment.options)) for each in answers]
        for tier in count():
            has_next = [(each, route) for each, route in pending if tier + 1 < len(route.tiers)]
            await self._ask([(each, route.tiers[tier]) for each, route in pending], run, not has_next)
            wants_more = await self._left_with_a_fault([each for each, _ in has_next], run)
            pending = [pair for pair, wanted in zip(has_next, wants_more, strict=True) if wanted]
            if not pending or run.seconds_left() == 0:
                break
        unanswered = [(each, route.reserve) for each, route in routed if each.outcome == "unanswered" and route.reserve]
        if unanswered and run.seconds_left() != 0:
            await self._ask(unanswered, run, True)
        await self._improve(answers, run)
        return self._end(segments, answers)

    async def _ask(self, asked: Sequence[tuple[EngineOutputs, Sequence[str]]], run: Run, is_last_tier: bool) -> None:
        answers, engines = [each for each, _ in asked], [names for _, names in asked]
        segments, is_last_step = [each.segment for each in answers], is_last_tier and not self._judging
        later = await self._asking.ask(segments, engines, run, is_last_step=is_last_step)
        for each, new in zip(answers, later, strict=True):
            each.add(new)
        await self._compare(answers, run)

    async def _compare(self, answers: Sequence[EngineOutputs], run: Run) -> None:
        if self._judging:
            await self._judging.compare(self._for_the_judge(answers), run)

    async def _improve(self, answers: Sequence[EngineOutputs], run: Run) -> None:
        if self._judging and self.services.file.judge:
            answers = self._for_the_judge(answers)
            await self._judging.approve_mixes(answers, run)
            if self.services.file.judge.repair:
                await self._judging.repair(answers, run)

    def _for_the_judge(self, answers: Sequence[EngineOutputs]) -> list[EngineOutputs]:
        return [
            each for each in answers if self._judging and self._judging.serves(each.segment) and not each.is_over_budget
        ]

    async def _left_with_a_fault(self, answers: Sequence[EngineOutputs], run: Run) -> list[bool]:
        if not answers:
            return []
        combination = await in_thread(run.combination)
        results = await self._batcher.submit(combination.combine, [each.segment for each in answers])
        pairs = zip(answers, results, strict=True)
        return [not each.is_over_budget and needs_next_tier(each.segment, result) for each, result in pairs]

    def _begin(self, segments: Sequence[Segment], run: Run) -> list[EngineOutputs]:
        """Copies, whose options have the profile's languages and, within a document, the neighbours."""
        has_reader = any(queue.connector.is_llm for queue in self.services.queues.values())
        answers = []
        for number, segment in enumerate(segments):
            options = with_languages(segment.options, run.profile)
            if has_reader and options.document and not options.neighbours:
                around = [*segments[max(0, number - 1) : number], *segments[number + 1 : number + 2]]
                texts = [
                    each.source[:2000] for each in around if each.source and each.options.document == options.document
                ]
                options = replace(options, neighbours=tuple(texts))
            answers.append(
                EngineOutputs(replace(segment, options=options, weights=segment.weights or self.services.file.weights))
            )
        return answers

    def _end(self, given: Sequence[Segment], answers: list[EngineOutputs]) -> list[EngineOutputs]:
        for segment, each in zip(given, answers, strict=True):
            each.segment.options, each.segment.phrasing = segment.options, None
        return answers
