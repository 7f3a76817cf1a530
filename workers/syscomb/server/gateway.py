"""Hands the work to Kafka's workers, and keeps nothing."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import asdict, replace
from functools import partial
from time import monotonic

from kafka.errors import KafkaError

from syscomb.core.errors import SyscombError
from syscomb.core.records import Result, Segment, texts_by_engine
from syscomb.kafka import metrics
from syscomb.kafka.client.live import Client
from syscomb.kafka.transport import topics
from syscomb.kafka.transport.broker import Broker
from syscomb.kafka.transport.reader import Reader
from syscomb.kafka.wire.messages import BadRecordError
from syscomb.pipeline.routing import with_languages
from syscomb.pipeline.tiers import needs_next_tier
from syscomb.server.backend import DEFAULT_DEADLINE, Backend, Translated, WaitPolicy
from syscomb.server.profiles import Choice, ServedProfiles
from syscomb.server.refusals import RefusalError

_WORKERS_SECONDS = 20  # beyond the deadline; long enough for a dead worker's partitions to move
_PROBE_SECONDS = 3


class Gateway(Backend):
    def __init__(self, catalogue: ServedProfiles, broker: Broker) -> None:
        self._catalogue = catalogue
        self._client = Client(**{name: value for name, value in asdict(broker).items() if value is not None})
        self._sending = ThreadPoolExecutor(1, "syscomb-send")  # a send blocks while the broker is behind
        self._closed = threading.Event()
        self._reached = monotonic()
        metrics.RESULT_BYTES.set_function(lambda: self._client.bytes_read)
        threading.Thread(target=self._probe, args=[broker], daemon=True).start()

    async def combine(
        self, segments: Sequence[Segment], choices: Sequence[Choice], wait: WaitPolicy
    ) -> list[Translated]:
        # Callers' ids need not be unique, so the client makes its own.
        sends = [
            partial(
                self._client.send_segment,
                replace(segment, id=None),
                profile=choice.name,
                deadline=wait.deadline or DEFAULT_DEADLINE,
            )
            for segment, choice in zip(segments, choices, strict=True)
        ]
        results = await self._results(segments, sends, (wait.deadline or DEFAULT_DEADLINE) + _WORKERS_SECONDS)
        return list(map(Translated, results, segments))

    async def translate(self, segments: Sequence[Segment], choice: Choice, wait: WaitPolicy) -> list[Translated]:
        route, _ = self._catalogue.plan(choice, segments[0].options)
        # Where nobody here knows the engines, every request may last until its deadline, so the join's own holds.
        deadline = wait.deadline or (DEFAULT_DEADLINE if route.engines else None)
        until = monotonic() + (deadline or DEFAULT_DEADLINE)
        request = partial(self._client.request, quorum=wait.quorum, profile=choice.name, with_outputs=True)
        answers = [Translated(Result(text=""), _as_asked(segment, choice)) for segment in segments]
        pending = list(range(len(segments)))
        for tier, engines in enumerate([*route.tiers, *[route.reserve] * bool(route.reserve)]):
            if tier:
                pending = await asyncio.to_thread(_still_wanted, answers, pending, tier == len(route.tiers))
                if not pending or monotonic() >= until:
                    break
            asked = [answers[at].segment for at in pending]
            left = deadline and max(0.0, until - monotonic())
            sends = [
                partial(
                    request,
                    each.source or "",
                    options=each.options,
                    engines=engines or None,
                    deadline=left,
                    at_hand=texts_by_engine(each),
                )
                for each in asked
            ]
            results = await self._results(asked, sends, (left or DEFAULT_DEADLINE) + _WORKERS_SECONDS)
            for at, segment, result in zip(pending, asked, results, strict=True):
                answers[at] = Translated(result, replace(segment, outputs=result.outputs or {}))
        for segment, (result, *_) in zip(segments, answers, strict=True):
            if segment.phrasing and result.text:
                result.text = segment.phrasing.restore(result.text)
        return answers

    def is_ready(self) -> bool:
        return monotonic() - self._reached < 3 * _PROBE_SECONDS

    async def close(self) -> None:
        self._closed.set()
        self._sending.shutdown(wait=False, cancel_futures=True)
        with suppress(SyscombError):  # whoever waited for what is unsent has been answered
            await asyncio.to_thread(self._client.close)

    async def _results(
        self, segments: Sequence[Segment], sends: Sequence[Callable[[], str]], seconds: float
    ) -> list[Result]:
        if not self.is_ready():
            raise RefusalError(503, "the server cannot reach Kafka; try again shortly")
        try:
            async with asyncio.timeout(seconds):
                ids = await asyncio.wrap_future(self._sending.submit(lambda: [send() for send in sends]))
                results = await asyncio.gather(*(self._client.result_async(each, seconds) for each in ids))
        except BadRecordError as error:
            raise RefusalError(413 if error.reason == "oversize" else 400, str(error)) from None
        except TimeoutError:
            raise RefusalError(504, f"no result came within {seconds:g} s; check that the workers run") from None
        except SyscombError:  # its text names the brokers, which are no business of the caller's
            raise RefusalError(503, "Kafka did not take the request; try again shortly") from None
        for segment, result in zip(segments, results, strict=True):
            result.id = segment.id
        return results

    def _probe(self, broker: Broker) -> None:
        while not self._closed.is_set():
            with suppress(KafkaError, SyscombError):
                topic = topics.describe_topics(broker, [topics.INBOX])[topics.INBOX]
                with closing(Reader(broker, topic, [0])) as reader:
                    while not self._closed.wait(_PROBE_SECONDS):
                        reader.skip_to_end()
                        self._reached = monotonic()
            self._closed.wait(1)


def _still_wanted(answers: Sequence[Translated], pending: Sequence[int], is_reserve: bool) -> list[int]:
    if is_reserve:
        return [at for at in pending if not answers[at].segment.outputs]
    return [at for at in pending if needs_next_tier(answers[at].segment, answers[at].result)]


def _as_asked(segment: Segment, choice: Choice) -> Segment:
    """The workers know nothing of a phrasing, so they combine what was asked for, and the result is restored here."""
    source = segment.phrasing.text if segment.phrasing else segment.source
    return Segment({}, source, segment.id, with_languages(segment.options, choice.served.profile))
