"""Reads chosen partitions without a consumer group, as clients and tools do."""

from collections.abc import Collection, Iterable, Iterator

from kafka import TopicPartition
from syscomb.kafka.transport.broker import CONNECT_SECONDS, Broker
from syscomb.kafka.transport.stage import KafkaRecord, to_record
from syscomb.kafka.transport.topics import Topic

_TIMEOUT_MS = CONNECT_SECONDS * 1000


class Reader:
    """Starts at the oldest record that is kept."""

    def __init__(self, broker: Broker, topic: Topic, partitions: Iterable[int] | None = None) -> None:
        self._consumer = broker.consumer()
        self._keys = [TopicPartition(topic.name, number) for number in partitions or range(topic.partitions)]
        self._consumer.assign(self._keys)

    def skip_to_end(self) -> None:
        for key, end in self._consumer.end_offsets(self._keys, _TIMEOUT_MS).items():
            self._consumer.seek(key, end)

    def skip_to_time(self, milliseconds: int) -> None:
        self.skip_to_end()
        for key, found in self._consumer.offsets_for_times(
            dict.fromkeys(self._keys, milliseconds), _TIMEOUT_MS
        ).items():
            if found:
                self._consumer.seek(key, found.offset)

    def poll(self, timeout_ms: int = 250) -> list[KafkaRecord]:
        return [to_record(record) for batch in self._consumer.poll(timeout_ms).values() for record in batch]

    def read_to_end(self) -> Iterator[KafkaRecord]:
        """Everything that has been written so far."""
        ends = self._consumer.end_offsets(self._keys, _TIMEOUT_MS)
        while any((self._consumer.position(key, _TIMEOUT_MS) or 0) < end for key, end in ends.items()):
            if not (records := self.poll()):
                self._consumer.end_offsets(self._keys, _TIMEOUT_MS)  # raises if the broker has gone
            yield from records

    def read_offsets(self, offsets: Collection[int]) -> Iterator[KafkaRecord]:
        """Those that are still kept, of a reader's only partition."""
        (key,) = self._keys
        self._consumer.seek(key, max(min(offsets), self._consumer.beginning_offsets([key], _TIMEOUT_MS)[key]))
        last = max(offsets)
        for record in self.read_to_end():
            if record.offset in offsets:
                yield record
            if record.offset >= last:
                return

    def close(self) -> None:
        self._consumer.close(timeout_ms=1000)
