"""What the join and a job's finish stage share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Generic, Literal, TypeVar

from syscomb.kafka.stages.windows import Windows
from syscomb.kafka.transport.outbox import Outbox
from syscomb.kafka.transport.stage import KafkaRecord, Lane, Stage
from syscomb.kafka.wire.messages import now_ms
from syscomb.pipeline.deadlines import Window

_Window = TypeVar("_Window", bound=Window)


class GatheringStage(Stage, Generic[_Window]):
    """A stage that holds records back until their group is whole."""

    def __init__(self, name: str, lane: Lane, reads: str, writes: Sequence[str]) -> None:
        super().__init__(name, lane, reads, writes)
        self.windows: dict[int, Windows[_Window]] = {}

    @abstractmethod
    def _gather(self, record: KafkaRecord, outbox: Outbox) -> None: ...

    @abstractmethod
    def _cut_short(self, partition: int, key: str, why: Literal["deadline", "overflow"], outbox: Outbox) -> None:
        """Close a window that is not whole."""

    def handle(self, records: Sequence[KafkaRecord], outbox: Outbox) -> None:
        now = now_ms()
        for record in records:
            # On a topic with producers' own timestamps, a clock that runs ahead must not expire other requests.
            self._expire(record.partition, min(record.timestamp, now), outbox)
            self._gather(record, outbox)
        for partition in {record.partition for record in records}:
            self.advance(partition, 0, outbox)

    def assign(self, partition: int, committed: int, bookmark: str) -> int:
        self.windows[partition] = Windows(committed, bookmark)
        return self.windows[partition].read_from

    def revoke(self, partition: int) -> None:
        del self.windows[partition]

    def bookmark(self, partition: int, position: int) -> str:
        return self.windows[partition].bookmark(position)

    def oldest_needed(self, partition: int, position: int) -> int:
        return self.windows[partition].oldest_needed(position)

    def next_deadline(self, partition: int) -> int | None:
        return self.windows[partition].next_deadline()

    def advance(self, partition: int, now: int, outbox: Outbox) -> None:
        self._expire(partition, now, outbox)
        while surplus := self.windows[partition].surplus():
            for key in surplus:
                self._cut_short(partition, key, "overflow", outbox)

    def _expire(self, partition: int, now: int, outbox: Outbox) -> None:
        windows = self.windows[partition]
        windows.clock = max(windows.clock, now)
        while (key := windows.overdue()) is not None:
            self._cut_short(partition, key, "deadline", outbox)
