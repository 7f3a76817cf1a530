"""Records on their way out: packed within their topic's size limit, then sent and followed until acknowledged."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from kafka.errors import KafkaError

from syscomb.core.limits import MAX_SEGMENT_BYTES
from syscomb.kafka.transport.broker import MAX_RECORD_BYTES, Broker
from syscomb.kafka.transport.internals import abandon_unsent, sending_together
from syscomb.kafka.transport.topics import RECORD_FRAMING_BYTES, REPLIES, RESULTS, Topic
from syscomb.kafka.wire.messages import BadRecordError, Message, encode

Headers = Sequence[tuple[str, bytes]]
_Row = TypeVar("_Row")

BATCH_SEGMENTS = 100  # per record of a job: enough to make the record's own cost vanish
MAX_UNACKNOWLEDGED_BYTES = 16 * 2**20  # kafka-python's own buffer has no limit
_BOOKKEEPING_BYTES = 1024  # what the client holds per record, beside its bytes
_SEGMENT_LIMIT = f"a segment may take {MAX_SEGMENT_BYTES // 1024} KiB, so split it"


class Outgoing(NamedTuple):
    topic: str
    partition: int
    key: bytes
    value: bytes
    headers: Headers
    is_reply: bool = False


def header_bytes(headers: Headers) -> int:
    return sum(len(name.encode()) + len(value) + 10 for name, value in headers)


class Outbox:
    """Collects the records that one step produces. It does not touch the network."""

    def __init__(self, topics: Mapping[str, Topic]) -> None:
        self.topics = topics
        self.records: list[Outgoing] = []

    def add_bytes(self, topic_name: str, key: bytes, value: bytes, headers: Headers = ()) -> None:
        topic = self.topics[topic_name]
        # The broker's refusal of one record would stop an idempotent producer for good.
        if (size := len(key) + len(value) + (header_bytes(headers) if headers else 0)) > topic.max_bytes:
            can_be_raised = size < MAX_RECORD_BYTES - RECORD_FRAMING_BYTES
            remedy = "raise its max.message.bytes" if can_be_raised else _SEGMENT_LIMIT
            raise BadRecordError("oversize", f"{size} bytes do not fit in {topic.name}; {remedy}")
        self.records.append(Outgoing(topic.name, topic.partition_of(key), key, value, headers))

    def add(self, topic_name: str, key: str, kind: str, fields: Message, headers: Headers = ()) -> None:
        self.add_bytes(topic_name, key.encode(), encode(kind, fields), headers)

    def add_reply(self, reply_to: str) -> None:
        """Copy the result that was just added to its client's own topic."""
        prefix = self.topics[RESULTS].name.removesuffix(RESULTS)
        self.records.append(self.records[-1]._replace(topic=prefix + REPLIES + reply_to, partition=0, is_reply=True))

    def add_rows(
        self, topic_name: str, key: str, kind: str, rows: Sequence[_Row], wrap: Callable[[Sequence[_Row]], Message]
    ) -> list[tuple[_Row, BadRecordError]]:
        """Add rows in batches, which `wrap` makes into messages. Returns the rows that do not fit even alone."""
        size = BATCH_SEGMENTS
        if len(rows) <= size:
            try:
                self.add(topic_name, key, kind, wrap(rows))
                return []
            except BadRecordError as error:
                if len(rows) == 1:
                    return [(rows[0], error)]
                size = len(rows) // 2
        parts = (rows[start : start + size] for start in range(0, len(rows), size))
        return [misfit for part in parts for misfit in self.add_rows(topic_name, key, kind, part, wrap)]


class Sender:
    """A producer that knows what the broker has acknowledged. After a KafkaError it must be replaced."""

    def __init__(self, broker: Broker, **settings: Any) -> None:
        self.producer = broker.producer(**settings)
        self.sent = 0
        self.unacknowledged_bytes = 0
        self._pending: deque[tuple[Any, int, str]] = deque()  # each record's future, size and topic, oldest first

    def prepare(self, topic_names: Iterable[str]) -> None:
        """Make now the round trips that the first record would otherwise wait for."""
        if self.producer.config["transactional_id"]:
            self.producer.init_transactions()
        for name in topic_names:
            self.producer.partitions_for(name)

    def send(self, record: Outgoing) -> Any:
        future = self.producer.send(record.topic, record.value, record.key, list(record.headers), record.partition)
        size = len(record.value) + _BOOKKEEPING_BYTES
        self._pending.append((future, size, record.topic))
        self.sent += 1
        self.unacknowledged_bytes += size
        return future

    def send_all(self, records: Sequence[Outgoing]) -> list[Any]:
        if not records:
            return []
        with sending_together(self.producer):
            return list(map(self.send, records))

    def acknowledged(self) -> int:
        """How many records, counted from the first, the broker has. Raises if one was refused."""
        while self._pending and self._pending[0][0].is_done:
            future, size, topic = self._pending[0]
            if future.failed():
                self._refused(topic, future.exception)
            self._pending.popleft()
            self.unacknowledged_bytes -= size
        return self.sent - len(self._pending)

    def wait(self, seconds: float, leave_bytes: int = 0) -> bool:
        """Wait until at most `leave_bytes` are unacknowledged. `flush()` would not report a failed delivery."""
        give_up = time.monotonic() + seconds
        self.acknowledged()
        while self.unacknowledged_bytes > leave_bytes:
            if (left := give_up - time.monotonic()) <= 0:
                return False
            with suppress(KafkaError):  # the next line deals with a failure
                self._pending[0][0].get(left)
            self.acknowledged()
        return True

    def close(self) -> None:
        """Stop at once, and drop what is unsent: `wait` first."""
        abandon_unsent(self.producer)
        with suppress(KafkaError):
            self.producer.close(timeout=0.5)

    def _refused(self, topic: str, error: Exception) -> None:
        raise error
