"""The step that asks engines: once, and a second time where that may mend a fault."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from time import monotonic

from syscomb.core.records import Segment
from syscomb.pipeline.batcher import Batcher
from syscomb.pipeline.fan_out import CountOutput, FanOut, Waiting
from syscomb.pipeline.order import put_in_order
from syscomb.pipeline.routing import request_for
from syscomb.pipeline.screening import screen
from syscomb.pipeline.shielding import keeps_spans, needs_shield, shielded
from syscomb.pipeline.state import EngineOutputs, Run
from syscomb.remote.engine_queue import EngineQueue
from syscomb.remote.requests import Request

_ENGINES_SHARE = 0.6  # of the time that is left, where a judge or another tier comes next


class Asking:
    """Use it on one event loop."""

    def __init__(self, queues: Mapping[str, EngineQueue], batcher: Batcher, count_output: CountOutput) -> None:
        self._queues, self._batcher = queues, batcher
        self._first_round = FanOut(queues, count_output)
        self._second_round = FanOut(queues, lambda engine, fate: None)
        self._is_hurried = False

    async def ask(
        self, segments: Sequence[Segment], engines: Sequence[Sequence[str]], run: Run, *, is_last_step: bool = True
    ) -> list[EngineOutputs]:
        """`engines` has those for each segment."""
        left = run.seconds_left()
        enough = None if left is None or is_last_step else _ENGINES_SHARE * left
        share = run if enough is None else replace(run, until=monotonic() + enough)
        requests = [self._requests(*each, run) for each in zip(segments, engines, strict=True)]
        answers = await self._gather(self._first_round, segments, requests, Waiting(left, run.quorum, enough), share)
        unhurried = [each for each in answers if each.outcome == "complete"]
        for mend in self._tell_faults, self._shield_spans:
            if share.seconds_left() != 0 and not self._is_hurried:
                await mend(unhurried, share)
        return answers

    def hurry(self) -> None:
        self._is_hurried = True
        self._first_round.hurry()
        self._second_round.hurry()

    def close(self) -> None:
        self._first_round.close()
        self._second_round.close()

    def _requests(self, segment: Segment, engines: Sequence[str], run: Run) -> dict[str, Request]:
        return {name: request_for(self._queues[name].connector, segment, run.caller) for name in engines}

    async def _gather(
        self,
        fan_out: FanOut,
        segments: Sequence[Segment],
        requests: Sequence[Mapping[str, Request]],
        waiting: Waiting,
        run: Run,
    ) -> list[EngineOutputs]:
        answers = await asyncio.gather(*(fan_out.ask(each, waiting) for each in requests))
        await put_in_order(self._queues, answers, requests, run.seconds_left())
        for segment, each in zip(segments, answers, strict=True):
            outputs = each.segment.outputs
            if segment.phrasing:
                outputs = {name: text and segment.phrasing.restore(str(text)) for name, text in outputs.items()}
            each.segment = replace(segment, outputs=outputs)
        return answers

    async def _tell_faults(self, answers: Sequence[EngineOutputs], run: Run) -> None:
        """An LLM whose text fails a check is told why. Its new text stands if it is less faulty."""
        written = [(each, name) for each in answers for name in each.texts if self._queues[name].connector.is_llm]
        first = await self._batcher.submit(screen, [(each.segment, each.texts[name]) for each, name in written])
        faulty = [(each, name, found) for (each, name), found in zip(written, first, strict=True) if found.faults]
        requests = []
        for each, name, found in faulty:
            text, params = request_for(self._queues[name].connector, each.segment, run.caller)
            faults = tuple(f"{fault.name}: {fault.detail}" for fault in found.faults)
            hints = params.hints._replace(rejected=each.texts[name], faults=faults)
            requests.append({name: Request(text, params._replace(hints=hints))})
            self._queues[name].count_retries(1)
        segments = [each.segment for each, _, _ in faulty]
        again = await self._gather(self._second_round, segments, requests, Waiting(run.seconds_left()), run)
        texts = [new.texts.get(name, "") for new, (_, name, _) in zip(again, faulty, strict=True)]
        second = await self._batcher.submit(screen, list(zip(segments, texts, strict=True)))
        for (each, name, before), text, after in zip(faulty, texts, second, strict=True):
            if text and after.badness < before.badness:
                each.take(name, text)

    async def _shield_spans(self, answers: Sequence[EngineOutputs], run: Run) -> None:
        """Where no engine kept the tags and placeholders, they are hidden behind stand-ins."""
        broken = [each for each in answers if needs_shield(each.segment, each.texts.values())]
        segments = [shielded(each.segment) for each in broken]
        requests = [self._requests(new, list(old.texts), run) for new, old in zip(segments, broken, strict=True)]
        again = await self._gather(self._second_round, segments, requests, Waiting(run.seconds_left()), run)
        for each, new in zip(broken, again, strict=True):
            for name, text in new.texts.items():
                if keeps_spans(each.segment.source or "", text, each.segment.options.protect):
                    each.take(name, text)
