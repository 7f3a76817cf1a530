"""Puts a connector on the queue, with many requests in flight.

Offsets are committed past requests that are still in flight. The bookmark lists those, so the next owner asks again
for them and for no others.
"""

import asyncio
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from syscomb.connectors.engines_file import EnginesFile
from syscomb.core.errors import SyscombError
from syscomb.core.options import as_options
from syscomb.core.records import Segment
from syscomb.core.threads import BackgroundLoop
from syscomb.kafka.connector_metrics import watch_queues
from syscomb.kafka.stages.engine import AnsweringStage, deadline_of
from syscomb.kafka.stages.windows import Windows
from syscomb.kafka.transport.outbox import Outbox
from syscomb.kafka.transport.stage import KafkaRecord, Stage
from syscomb.kafka.wire.messages import Message, now_ms
from syscomb.pipeline.deadlines import Window
from syscomb.pipeline.flow import Pipeline
from syscomb.pipeline.routing import params_for
from syscomb.pipeline.services import Services
from syscomb.remote.contract import Answer, Connector
from syscomb.remote.errors import EngineError

MAX_IN_FLIGHT = 600  # per engine; their offsets must fit in a bookmark
_CROWD = 4  # requests in flight
_TICK_SECONDS = 0.1
_CATCH_UP_SECONDS = 0.5


@dataclass(slots=True, kw_only=True)
class _Flight(Window):
    record: KafkaRecord
    request: Message
    answer: Future[Answer]


class ConnectorStage(AnsweringStage):
    max_records = max_transaction_records = 100

    def __init__(self, engine: str, pipeline: Pipeline, loop: BackgroundLoop) -> None:
        super().__init__(f"engine.{engine}", engine)
        self._pipeline = pipeline
        self._loop = loop
        self._flights: dict[int, Windows[_Flight]] = {}  # per partition, by offset
        self._landed: deque[_Flight] = deque()
        self._collected = 0.0

    def assign(self, partition: int, committed: int, bookmark: str) -> int:
        self._flights[partition] = Windows(committed, bookmark)
        return self._flights[partition].read_from

    def revoke(self, partition: int) -> None:
        for flight in self._flights.pop(partition).open.values():
            flight.answer.cancel()

    def bookmark(self, partition: int, position: int) -> str:
        return self._flights[partition].bookmark(position)

    def is_busy(self) -> bool:
        return any(flights.open for flights in self._flights.values())

    def handle(self, records: Sequence[KafkaRecord], outbox: Outbox) -> None:
        self._answer_landed(outbox)
        while len(answers := self._awaited()) + len(records) > MAX_IN_FLIGHT:
            wait(answers, return_when=FIRST_COMPLETED)  # the rest wait in Kafka, where they show as lag
            self._answer_landed(outbox)
        for record in records:
            if self._flights[record.partition].may_open(record.offset) and (request := self._wanted(record, outbox)):
                self._take_off(record, request)

    def collect(self, outbox: Outbox) -> None:
        # A fetch or a send costs more than a call to the engine, so under load each waits to carry several records.
        if sum(len(flights.open) for flights in self._flights.values()) >= _CROWD:
            time.sleep(max(0, self._collected + _TICK_SECONDS - time.monotonic()))
            # Kafka's threads would otherwise take the interpreter from the loop that makes the calls, until none is
            # in time. Short of CPU, the batches grow instead.
            wait([self._loop.run(asyncio.sleep(0))], _CATCH_UP_SECONDS)
        self._collected = time.monotonic()
        self._answer_landed(outbox)

    def _answer_landed(self, outbox: Outbox) -> None:
        while self._landed:
            flight = self._landed.popleft()
            flights, key = self._flights.get(flight.record.partition), str(flight.first_offset)
            if flights and flights.open.get(key) is flight:
                flights.remove(key)
                self._answer(flight.record, flight.request, flight.answer.result(), outbox)

    def _awaited(self) -> list[Future[Answer]]:
        return [flight.answer for flights in self._flights.values() for flight in flights.open.values()]

    def _take_off(self, record: KafkaRecord, request: Message) -> None:
        deadline = deadline_of(record, request)
        answer = self._loop.run(self._ask(request, deadline))
        flight = _Flight(first_offset=record.offset, deadline=deadline, record=record, request=request, answer=answer)
        self._flights[record.partition].add(str(record.offset), flight)
        answer.add_done_callback(lambda _: self._landed.append(flight))

    async def _ask(self, request: Message, deadline: int) -> Answer:
        try:
            segment = Segment({}, request.get("source") or "", None, as_options(request.get("options")))
            if not params_for(self._pipeline.services.file.connectors[self._engine], "", segment.options):
                return EngineError("it does not translate this language pair")
            answer = await self._pipeline.ask_one(segment, self._engine, max(0, deadline - now_ms()) / 1000)
        except SyscombError as error:
            return EngineError(str(error))
        return EngineError(answer.errors[self._engine]) if answer.errors else str(answer.segment.outputs[self._engine])


@contextmanager
def connector_stages(connectors: dict[str, Connector], cache: Path | None) -> Iterator[list[Stage]]:
    pipeline = Pipeline(Services(EnginesFile(connectors), cache))
    with closing(BackgroundLoop()) as loop:
        watch_queues(pipeline.services.queues)
        try:
            yield [ConnectorStage(name, pipeline, loop) for name in connectors]
        finally:
            loop.run(pipeline.close()).result()
