"""What the worker loop asks of a stage. Stages see records and fill an outbox; they never talk to Kafka."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from syscomb.stream.messages import now_ms
from syscomb.stream.outbox import Headers, Outbox
from syscomb.stream.windows import Window, Windows

Lane = Literal["live", "job"]
_Window = TypeVar("_Window", bound=Window)


class Record(NamedTuple):
    topic: str
    partition: int
    offset: int
    timestamp: int  # milliseconds since the epoch
    key: bytes | None
    value: bytes
    headers: Headers = ()


def to_record(read: Any) -> Record:
    """From kafka-python's ConsumerRecord."""
    headers = [(name, value) for name, value in read.headers if value is not None]
    return Record(read.topic, read.partition, read.offset, read.timestamp, read.key, read.value or b"", headers)


class _LiveFirst:
    """Lets the job lane of a process stand aside while its live lane has work."""

    def __init__(self) -> None:
        self._idle = threading.Event()
        self._idle.set()

    @contextmanager
    def busy(self) -> Iterator[None]:
        self._idle.clear()
        try:
            yield
        finally:
            self._idle.set()

    def give_way(self) -> None:
        self._idle.wait(0.5)  # no longer, or steady live traffic would stop jobs altogether


LIVE_FIRST = _LiveFirst()


class Stage(ABC):
    """One step of the pipeline on one lane. The defaults suit a stage that keeps nothing between batches."""

    max_records = 500  # per batch
    max_transaction_records = 4000  # a transaction takes several round trips, so a backlog needs larger batches

    def __init__(self, name: str, lane: Lane, reads: str, writes: Sequence[str], group: str | None = None) -> None:
        self.name = name
        self.lane = lane
        self.reads = reads
        self.writes = writes
        self.group = group or (name if lane == "live" else f"job-{name}")

    @abstractmethod
    def handle(self, records: Sequence[Record], outbox: Outbox) -> None: ...

    def assign(self, partition: int, committed: int, bookmark: str) -> int:
        """Take a partition over, and return the offset to read from."""
        return committed

    def revoke(self, partition: int) -> None:  # noqa: B027
        """Forget a partition without sending anything."""

    def bookmark(self, partition: int, position: int) -> str:
        """What to commit beside `position`, for `assign` to read."""
        return ""

    def next_deadline(self, partition: int) -> int | None:
        return None

    def advance(self, partition: int, now: int, outbox: Outbox) -> None:  # noqa: B027
        """Learn that every record that was written before `now` has been handled."""


class GatheringStage(Stage, Generic[_Window]):
    """A stage that holds records back until their group is whole."""

    def __init__(self, name: str, lane: Lane, reads: str, writes: Sequence[str]) -> None:
        super().__init__(name, lane, reads, writes)
        self.windows: dict[int, Windows[_Window]] = {}

    @abstractmethod
    def _gather(self, record: Record, outbox: Outbox) -> None: ...

    @abstractmethod
    def _cut_short(self, partition: int, key: str, why: Literal["deadline", "overflow"], outbox: Outbox) -> None:
        """Close a window that is not whole."""

    def handle(self, records: Sequence[Record], outbox: Outbox) -> None:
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
