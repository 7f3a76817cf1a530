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
from syscomb.core.records import Result, Segment
from syscomb.kafka.client.live import Client
from syscomb.kafka.transport import topics
from syscomb.kafka.transport.broker import Broker
from syscomb.kafka.transport.reader import Reader
from syscomb.kafka.wire.messages import BadRecordError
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
        threading.Thread(target=self._probe, args=[broker], daemon=True).start()

    async def combine(self, segments: Sequence[Segment], choices: Sequence[Choice], wait: WaitPolicy) -> list[Result]:
        # Callers' ids need not be unique, so the client makes its own.
        sends = [
            partial(self._client.send_segment, replace(segment, id=None), profile=choice.name)
            for segment, choice in zip(segments, choices, strict=True)
        ]
        return await self._results(segments, sends, _WORKERS_SECONDS)

    async def translate(self, segments: Sequence[Segment], choice: Choice, wait: WaitPolicy) -> list[Translated]:
        engines, told = self._catalogue.plan(choice, segments[0].options)
        # Where nobody here knows the engines, every request may last until its deadline, so the join's own holds.
        deadline = wait.deadline or (DEFAULT_DEADLINE if engines else None)
        request = partial(
            self._client.request,
            engines=engines or None,
            deadline=deadline,
            quorum=wait.quorum,
            profile=choice.name,
            options=told,
        )
        sends = [partial(request, segment.source or "") for segment in segments]
        results = await self._results(segments, sends, (deadline or DEFAULT_DEADLINE) + _WORKERS_SECONDS)
        return list(map(Translated, results, segments))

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
                topic = topics.describe_topics(broker, [topics.RESULTS])[topics.RESULTS]
                with closing(Reader(broker, topic, [0])) as reader:
                    while not self._closed.wait(_PROBE_SECONDS):
                        reader.skip_to_end()
                        self._reached = monotonic()
            self._closed.wait(1)
