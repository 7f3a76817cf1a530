"""Live stages in one thread, with no topic between them.

The whole has the first stage's group, topic and bookmarks, so it can share a group with that stage's own workers.
"""

import time
from collections.abc import Sequence

from syscomb.kafka import metrics
from syscomb.kafka.transport.outbox import Headers, Outbox
from syscomb.kafka.transport.stage import KafkaRecord, Stage
from syscomb.kafka.wire.messages import VERSION, Message, now_ms


class _Handover(Outbox):
    """Keeps the messages for one topic as they are, and adds the others to the outbox that it wraps."""

    def __init__(self, outbox: Outbox, kept_topic: str) -> None:
        super().__init__(outbox.topics)
        self.records = outbox.records
        self.kept: list[KafkaRecord] = []
        self._kept_topic = kept_topic

    def add(self, topic_name: str, key: str, kind: str, fields: Message, headers: Headers = ()) -> None:
        if topic_name != self._kept_topic:
            super().add(topic_name, key, kind, fields, headers)
            return
        topic, message = self.topics[topic_name].name, {"v": VERSION, "type": kind, **fields}
        self.kept.append(KafkaRecord(topic, 0, 0, now_ms(), key.encode(), b"", headers, message=message))


class Fused(Stage):
    """`then` must keep nothing between batches, since the commit speaks for `first` alone."""

    def __init__(self, first: Stage, then: Stage) -> None:
        super().__init__(first.name, first.lane, first.reads, [*first.writes, *then.writes], first.group)
        self.max_records = first.max_records
        self._first, self._then = first, then
        self._records = metrics.RECORDS.labels(then.name, then.lane)
        self._seconds = metrics.BATCH_SECONDS.labels(then.name, then.lane)

    def handle(self, records: Sequence[KafkaRecord], outbox: Outbox) -> None:
        self._first.handle(records, handover := _Handover(outbox, self._then.reads))
        self._go_on(handover.kept, outbox)

    def advance(self, partition: int, now: int, outbox: Outbox) -> None:
        self._first.advance(partition, now, handover := _Handover(outbox, self._then.reads))
        self._go_on(handover.kept, outbox)

    def assign(self, partition: int, committed: int, bookmark: str) -> int:
        return self._first.assign(partition, committed, bookmark)

    def revoke(self, partition: int) -> None:
        self._first.revoke(partition)

    def bookmark(self, partition: int, position: int) -> str:
        return self._first.bookmark(partition, position)

    def oldest_needed(self, partition: int, position: int) -> int:
        return self._first.oldest_needed(partition, position)

    def next_deadline(self, partition: int) -> int | None:
        return self._first.next_deadline(partition)

    def _go_on(self, records: Sequence[KafkaRecord], outbox: Outbox) -> None:
        if records:
            start = time.perf_counter()
            self._then.handle(records, outbox)
            self._seconds.observe(time.perf_counter() - start)
            self._records.inc(len(records))
