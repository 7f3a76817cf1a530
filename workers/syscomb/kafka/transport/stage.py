"""What the worker loop asks of a stage. Stages see records and fill an outbox; they never talk to Kafka."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from syscomb.kafka.transport.outbox import Headers, Outbox
from syscomb.kafka.wire.messages import Message

Lane = Literal["live", "job"]

_LOG_APPEND_TIME = 1


class KafkaRecord(NamedTuple):
    topic: str
    partition: int
    offset: int
    timestamp: int  # milliseconds since the epoch
    key: bytes | None
    value: bytes
    headers: Headers = ()
    has_brokers_time: bool = False
    message: Message | None = None  # in place of `value`, from an earlier stage in this process


def to_record(read: Any) -> KafkaRecord:
    """From kafka-python's ConsumerRecord."""
    headers = read.headers and [(name, value) for name, value in read.headers if value is not None]
    value, has_brokers_time = read.value or b"", read.timestamp_type == _LOG_APPEND_TIME
    return KafkaRecord(
        read.topic, read.partition, read.offset, read.timestamp, read.key, value, headers, has_brokers_time
    )


class _LiveFirst:
    """Lets the job lane of a process stand aside while its live lane has work."""

    def __init__(self) -> None:
        self._change = threading.Condition()
        self._busy_threads = 0

    @contextmanager
    def busy(self) -> Iterator[None]:
        with self._change:
            self._busy_threads += 1
        try:
            yield
        finally:
            with self._change:
                self._busy_threads -= 1
                self._change.notify_all()

    def give_way(self) -> None:
        with self._change:
            # No longer, or steady live traffic would stop jobs altogether.
            self._change.wait_for(lambda: not self._busy_threads, 0.5)


LIVE_FIRST = _LiveFirst()


class Stage(ABC):
    """One step of the pipeline on one lane. The defaults suit a stage that keeps nothing between batches."""

    max_records = 500  # per batch
    max_transaction_records = 4000  # a transaction takes several round trips, so a backlog needs larger batches
    recall: Callable[
        [int, Collection[int]], Iterator[KafkaRecord]
    ]  # reads a partition's offsets again; the session sets it

    def __init__(self, name: str, lane: Lane, reads: str, writes: Sequence[str], group: str | None = None) -> None:
        self.name = name
        self.lane = lane
        self.reads = reads
        self.writes = writes
        self.group = group or (name if lane == "live" else f"job-{name}")

    @abstractmethod
    def handle(self, records: Sequence[KafkaRecord], outbox: Outbox) -> None: ...

    def assign(self, partition: int, committed: int, bookmark: str) -> int:
        """Take a partition over, and return the offset to read from."""
        return committed

    def revoke(self, partition: int) -> None:  # noqa: B027
        """Forget a partition without sending anything."""

    def bookmark(self, partition: int, position: int) -> str:
        """What to commit beside `position`, for `assign` to read."""
        return ""

    def oldest_needed(self, partition: int, position: int) -> int:
        """Where the oldest work that is not yet done began."""
        return position

    def is_busy(self) -> bool:
        """Whether work goes on in the background, which `collect` must be called for."""
        return False

    def is_full(self) -> bool:
        """Whether it should get no more records for now."""
        return False

    def collect(self, outbox: Outbox) -> None:  # noqa: B027
        """Add what the work in the background has yielded."""

    def next_deadline(self, partition: int) -> int | None:
        return None

    def advance(self, partition: int, now: int, outbox: Outbox) -> None:  # noqa: B027
        """Learn that every record that was written before `now` has been handled."""
