"""Puts a translator on the queue: requests in, outputs out."""

from collections.abc import Callable, Sequence

from syscomb.core.errors import SyscombError
from syscomb.core.limits import MAX_CAUSE_LENGTH
from syscomb.core.records import Output
from syscomb.kafka import metrics
from syscomb.kafka.stages.failures import check_context, dead_letter, isolate
from syscomb.kafka.transport import topics
from syscomb.kafka.transport.outbox import Outbox
from syscomb.kafka.transport.stage import KafkaRecord, Stage
from syscomb.kafka.wire.convert import answer_to_wire
from syscomb.kafka.wire.messages import REQUEST_FIELDS, BadRecordError, Message, decode, now_ms

Translate = Callable[[Sequence[str]], Sequence[Output]]

_STALE_MS = 60_000  # for a request that leaves its deadline to the join


def deadline_of(record: KafkaRecord, request: Message) -> int:
    return request.get("deadline") or record.timestamp + _STALE_MS


class AnsweringStage(Stage):
    """Processes with the same engine's name share the requests. Each name sees all of them."""

    def __init__(self, name: str, engine: str) -> None:
        super().__init__(name, "live", topics.REQUESTS, [topics.INBOX], group=f"engine.{engine}")
        self._engine = engine
        self._skipped = metrics.SKIPPED_REQUESTS.labels(engine)

    def _wanted(self, record: KafkaRecord, outbox: Outbox) -> Message | None:
        """The request, if it is sound, meant for this engine, and not yet late."""
        try:
            request = decode(record.value, "request")
            check_context(request, record)
        except BadRecordError as error:
            dead_letter(self, record, error, outbox)
            return None
        if self._engine not in (request.get("engines") or [self._engine]):
            return None
        if deadline_of(record, request) < now_ms():
            self._skipped.inc()  # translating it would only make the next request late as well
            return None
        return request

    def _answer(self, record: KafkaRecord, request: Message, outcome: Output | SyscombError, outbox: Outbox) -> None:
        if not isinstance(outcome, SyscombError):
            try:
                self._send(record, request, answer_to_wire(outcome), outbox)
                return
            except BadRecordError as error:
                outcome = error
        self._send(record, {**request, "source": None}, {"error": str(outcome)[:MAX_CAUSE_LENGTH]}, outbox)

    def _send(self, record: KafkaRecord, request: Message, answer: Message, outbox: Outbox) -> None:
        # The output may reach the join before the request does, and may complete it.
        echo = {name: request[name] for name in ("id", *REQUEST_FIELDS) if request.get(name) is not None}
        outbox.add(topics.INBOX, request["id"], "output", {**echo, "engine": self._engine, **answer}, record.headers)


class EngineStage(AnsweringStage):
    """For a translator that takes one batch at a time."""

    def __init__(self, engine: str, translate: Translate, batch_size: int) -> None:
        super().__init__("engine", engine)
        self.max_records = self.max_transaction_records = batch_size
        self._translate = translate

    def handle(self, records: Sequence[KafkaRecord], outbox: Outbox) -> None:
        wanted = [(record, request) for record in records if (request := self._wanted(record, outbox))]
        outcomes = isolate(self._translate, [request.get("source") or "" for _, request in wanted]) if wanted else []
        for (record, request), outcome in zip(wanted, outcomes, strict=True):
            self._answer(record, request, outcome, outbox)
