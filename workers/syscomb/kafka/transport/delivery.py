"""The two ways to send a stage's output and commit its input. In both, nothing is committed before it is safe."""

import threading
import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from operator import ge

from kafka.errors import KafkaTimeoutError

from kafka import KafkaConsumer, OffsetAndMetadata, TopicPartition
from syscomb.kafka import metrics
from syscomb.kafka.transport.broker import Broker
from syscomb.kafka.transport.internals import bound_transaction_waits
from syscomb.kafka.transport.outbox import MAX_UNACKNOWLEDGED_BYTES, Outgoing, Sender
from syscomb.kafka.transport.replies import ReplySender

Offsets = dict[TopicPartition, OffsetAndMetadata]

_COMMIT_SECONDS = 0.5
_RETRY_MS = 20  # a transaction is often told to wait for the one before, and the default wait is 100 ms
SETTLE_SECONDS = 5


class Delivery(ABC):
    """`progress` gives the offsets that may be committed once everything sent so far is acknowledged."""

    def __init__(
        self, broker: Broker, sender: Sender, consumer: KafkaConsumer, progress: Callable[[], Offsets]
    ) -> None:
        self.sender = sender
        self._broker = broker
        self._senders = [sender]  # and one for replies, from the first on
        self._consumer = consumer
        self._progress = progress
        self._committed: Offsets = {}
        self._next_commit = 0.0

    @abstractmethod
    def deliver(self, records: Sequence[Outgoing]) -> None:
        """Also called with no records, so that commits go on while there is nothing to send."""

    def settle(self) -> Offsets:
        """What to commit before partitions are let go, so that their next owner repeats nothing."""
        return {}

    def forget(self) -> None:
        """Partitions have been let go."""
        self._committed = {}

    def close(self) -> None:
        for sender in self._senders:
            sender.close()

    def _send_replies(self, records: Sequence[Outgoing]) -> list[Outgoing]:
        """Returns the other records."""
        if replies := [record for record in records if record.is_reply]:
            if len(self._senders) == 1:
                self._senders.append(ReplySender(self._broker))
            self._senders[1].send_all(replies)
        return [record for record in records if not record.is_reply]

    def _is_commit_due(self) -> bool:
        return time.monotonic() > self._next_commit

    def _new_progress(self) -> Offsets:
        offsets = {key: offset for key, offset in self._progress().items() if self._committed.get(key) != offset}
        self._committed |= offsets
        self._next_commit = time.monotonic() + _COMMIT_SECONDS
        return offsets


class AtLeastOnce(Delivery):
    """Sends at once, and commits in the background as the acknowledgements come."""

    def __init__(
        self,
        broker: Broker,
        consumer: KafkaConsumer,
        progress: Callable[[], Offsets],
        labels: tuple[str, str],
        stop: threading.Event,
    ) -> None:
        super().__init__(broker, Sender(broker), consumer, progress)
        self._failures = metrics.COMMIT_FAILURES.labels(*labels)
        self._stop = stop
        self._checkpoint: tuple[list[int], Offsets] | None = None  # to commit once each sender has so many acknowledged

    def deliver(self, records: Sequence[Outgoing]) -> None:
        self.sender.send_all(self._send_replies(records))
        # With the broker slow or down, stop reading rather than pile output up.
        for sender in self._senders:
            while not sender.wait(1, MAX_UNACKNOWLEDGED_BYTES) and not self._stop.is_set():
                pass
        if self._checkpoint is None and self._is_commit_due() and (offsets := self._new_progress()):
            self._checkpoint = [sender.sent for sender in self._senders], offsets
        if self._checkpoint and all(map(ge, map(Sender.acknowledged, self._senders), self._checkpoint[0])):
            offsets, self._checkpoint = self._checkpoint[1], None
            self._consumer.commit_async(offsets, self._on_commit)

    def settle(self) -> Offsets:
        return self._progress() if all(sender.wait(SETTLE_SECONDS) for sender in self._senders) else {}

    def forget(self) -> None:
        super().forget()
        self._checkpoint = None

    def _on_commit(self, offsets: Offsets, outcome: object) -> None:
        if isinstance(outcome, Exception):
            self._failures.inc()
            self._committed = {}


class ExactlyOnce(Delivery):
    """Each batch's output and offsets go in one transaction, which begins only after the work is done."""

    def __init__(
        self, broker: Broker, consumer: KafkaConsumer, progress: Callable[[], Offsets], group: str, timeout_ms: int
    ) -> None:
        # The group's generation fences a zombie, so a transactional id need not outlive its process.
        sender = Sender(
            broker,
            transactional_id=f"{group}.{uuid.uuid4()}",
            transaction_timeout_ms=timeout_ms,
            retry_backoff_ms=_RETRY_MS,
        )
        bound_transaction_waits(sender.producer, 2 * timeout_ms)  # by then, the broker has ended it
        super().__init__(broker, sender, consumer, progress)
        self._timeout_ms = timeout_ms

    def deliver(self, records: Sequence[Outgoing]) -> None:
        offsets = self._new_progress() if records or self._is_commit_due() else {}
        if not records and not offsets:
            return
        # Replies go first, outside the transaction: a client keeps the first of each, and one that is gone fails none.
        records = self._send_replies(records)
        if not all(sender.wait(self._timeout_ms / 1000) for sender in self._senders[1:]):
            raise KafkaTimeoutError("the replies were not acknowledged in time")
        producer = self.sender.producer
        producer.begin_transaction()
        self.sender.send_all(records)
        if offsets:
            producer.send_offsets_to_transaction(offsets, self._consumer.group_metadata())
        if not self.sender.wait(self._timeout_ms / 1000):
            raise KafkaTimeoutError("the transaction's records were not acknowledged in time")
        producer.commit_transaction()
