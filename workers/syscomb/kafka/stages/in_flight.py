"""Records whose work waits on a service, in the background, so that they hold up no others.

Offsets are committed past them. The bookmark lists them, so the next owner starts those again and no others.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from syscomb.kafka.stages.windows import Windows
from syscomb.kafka.transport.stage import KafkaRecord, Lane, Stage
from syscomb.pipeline.deadlines import Window

MAX_IN_FLIGHT = 500  # with one more batch, their offsets still fit in a bookmark

_Outcome = TypeVar("_Outcome")


@dataclass(slots=True, kw_only=True)
class _Work(Window):
    record: KafkaRecord
    outcome: Future[Any]


class BackgroundStage(Stage, Generic[_Outcome]):
    _room = MAX_IN_FLIGHT  # records

    def __init__(self, name: str, lane: Lane, reads: str, writes: Sequence[str], group: str | None = None) -> None:
        super().__init__(name, lane, reads, writes, group)
        self._partitions: dict[int, Windows[_Work]] = {}  # each by offset
        self._done: deque[_Work] = deque()

    @property
    def _in_flight(self) -> int:
        return sum(len(windows.open) for windows in self._partitions.values())

    def is_busy(self) -> bool:
        return self._in_flight > 0

    def is_full(self) -> bool:
        return self._in_flight >= self._room

    def assign(self, partition: int, committed: int, bookmark: str) -> int:
        self._partitions[partition] = Windows(committed, bookmark)
        return self._partitions[partition].read_from

    def revoke(self, partition: int) -> None:
        for work in self._partitions.pop(partition).open.values():
            work.outcome.cancel()

    def bookmark(self, partition: int, position: int) -> str:
        return self._partitions[partition].bookmark(position)

    def _is_due(self, record: KafkaRecord) -> bool:
        """False if an earlier owner finished it."""
        return self._partitions[record.partition].may_open(record.offset)

    def _start(self, record: KafkaRecord, outcome: Future[_Outcome]) -> None:
        work = _Work(first_offset=record.offset, deadline=0, record=record, outcome=outcome)
        self._partitions[record.partition].add(str(record.offset), work)
        outcome.add_done_callback(lambda _: self._done.append(work))

    def _take_done(self) -> Iterator[tuple[KafkaRecord, _Outcome]]:
        while self._done:
            work = self._done.popleft()
            windows, key = self._partitions.get(work.record.partition), str(work.first_offset)
            if windows and windows.open.get(key) is work:
                windows.remove(key)
                yield work.record, work.outcome.result()
