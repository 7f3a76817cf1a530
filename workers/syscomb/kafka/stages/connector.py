"""Puts a connector on the queue, with many requests in flight."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import wait
from contextlib import contextmanager
from pathlib import Path

from syscomb.connectors.engines_file import EnginesFile
from syscomb.core.errors import SyscombError
from syscomb.core.options import as_options
from syscomb.core.records import Segment
from syscomb.core.threads import BackgroundLoop
from syscomb.kafka.stages.engine import AnsweringStage, deadline_of
from syscomb.kafka.stages.in_flight import MAX_IN_FLIGHT, BackgroundStage
from syscomb.kafka.stages.services import running_pipeline
from syscomb.kafka.transport.outbox import Outbox
from syscomb.kafka.transport.stage import KafkaRecord, Stage
from syscomb.kafka.wire.messages import Message, now_ms
from syscomb.pipeline.flow import Pipeline
from syscomb.pipeline.routing import params_for
from syscomb.remote.contract import Answer, Connector
from syscomb.remote.errors import EngineError

_CROWD = 4  # requests in flight
_TICK_SECONDS = 0.1
_CATCH_UP_SECONDS = 0.5


class ConnectorStage(AnsweringStage, BackgroundStage[Answer]):
    def __init__(self, engine: str, pipeline: Pipeline, loop: BackgroundLoop) -> None:
        super().__init__(f"engine.{engine}", engine)
        self._pipeline = pipeline
        self._loop = loop
        self._collected = 0.0
        # Enough to keep the engine busy. More would only hold answers in memory while the broker is away.
        connector = pipeline.services.file.connectors[engine]
        self._room = min(MAX_IN_FLIGHT, 4 * connector.concurrency * min(max(connector.batch_texts, 8), 16))
        self.max_records = self.max_transaction_records = min(100, self._room // 2)

    def handle(self, records: Sequence[KafkaRecord], outbox: Outbox) -> None:
        self._answer_done(outbox)
        for record in filter(self._is_due, records):
            if request := self._wanted(record, outbox):
                answer = self._loop.run(self._ask(request, deadline_of(record, request)))
                self._start(record._replace(message=request), answer)

    def collect(self, outbox: Outbox) -> None:
        # A fetch or a send costs more than a call to the engine, so under load each waits to carry several records.
        if self._in_flight >= _CROWD:
            time.sleep(max(0, self._collected + _TICK_SECONDS - time.monotonic()))
            # Kafka's threads would otherwise take the interpreter from the loop that makes the calls, until none is
            # in time. Short of CPU, the batches grow instead.
            wait([self._loop.run(asyncio.sleep(0))], _CATCH_UP_SECONDS)
        self._collected = time.monotonic()
        self._answer_done(outbox)

    def _answer_done(self, outbox: Outbox) -> None:
        for record, answer in self._take_done():
            self._answer(record, record.message or {}, answer, outbox)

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
    with running_pipeline(EnginesFile(connectors), cache) as (pipeline, loop):
        yield [ConnectorStage(name, pipeline, loop) for name in connectors]
