"""The partitions that a session owns: taking them over, keeping their time, and saying what may be committed."""

import logging
import time
from collections.abc import Collection, Sequence
from itertools import groupby
from operator import attrgetter

from kafka.errors import KafkaError, KafkaTimeoutError

from kafka import KafkaConsumer, OffsetAndMetadata, TopicPartition
from syscomb.kafka import metrics
from syscomb.kafka.transport.broker import CONNECT_SECONDS
from syscomb.kafka.transport.cursors import Cursor, Mark, commit_metadata, find_breaks, parse_commit_metadata
from syscomb.kafka.transport.delivery import Offsets
from syscomb.kafka.transport.outbox import Outbox
from syscomb.kafka.transport.stage import KafkaRecord, Stage
from syscomb.kafka.wire.messages import now_ms

_log = logging.getLogger(__name__)

_PROBE_SECONDS = 3.0
_PROBE_TIMEOUT_MS = 1000
_TIMEOUT_MS = CONNECT_SECONDS * 1000


class LogRewrittenError(KafkaError):
    """The commit has been mended. A new session also finds the topic's new partitions and leaders."""


class Partitions:
    """`probe` is a second consumer: on the first one's connection, a question would queue behind the waiting fetch."""

    def __init__(self, topic: str, stage: Stage, consumer: KafkaConsumer, probe: KafkaConsumer) -> None:
        self.owned: dict[int, Cursor] = {}
        self._topic, self._stage = topic, stage
        self._consumer, self._probe = consumer, probe
        self._next_probe, self._probed = 0.0, time.monotonic()

    @property
    def reach_the_broker(self) -> bool:
        return time.monotonic() - self._probed < 3 * _PROBE_SECONDS

    def take_over(self, numbers: Collection[int]) -> None:
        keys = list(map(self._key, numbers))
        commits = {key: self._consumer.committed(key, metadata=True, timeout_ms=_TIMEOUT_MS) for key in keys}
        beginnings = self._probe.beginning_offsets(keys, _TIMEOUT_MS)
        marks = {}
        for key, commit in commits.items():
            if commit is None or commit.offset < beginnings[key]:
                commit = OffsetAndMetadata(beginnings[key], "")
            bookmark, newest = parse_commit_metadata(commit.metadata or "")
            marks[key] = Mark(commit.offset, newest)
            start = max(beginnings[key], self._stage.assign(key.partition, commit.offset, bookmark))
            self.owned[key.partition] = Cursor(commit.offset, start, newest, marks[key])
            self._consumer.seek(key, start)
        self._check_logs(marks, self._probe.end_offsets(keys, _TIMEOUT_MS), _TIMEOUT_MS)

    def release(self, numbers: Collection[int]) -> None:
        for number in self.owned.keys() & numbers:
            del self.owned[number]
            self._stage.revoke(number)

    def check_order(self, number: int, offset: int) -> None:
        """The client goes back of its own accord when it finds itself past the end of the log."""
        if offset < (cursor := self.owned[number]).position:
            key, mark = self._key(number), Mark(max(cursor.position, cursor.committed), cursor.time)
            self._start_over(find_breaks(self._probe, {key: mark}, {key: offset}, _TIMEOUT_MS))

    def note_handled(self, records: Sequence[KafkaRecord]) -> None:
        for number, run in groupby(records, attrgetter("partition")):
            cursor, handled = self.owned[number], list(run)
            cursor.position = handled[-1].offset + 1
            # The newest is not the last if the broker's clock has been set back.
            newest = max(cursor.time, *map(attrgetter("timestamp"), handled))
            cursor.time = newest if handled[-1].has_brokers_time else 0
            if not cursor.verified.time:
                cursor.verified = Mark(max(cursor.position, cursor.committed), cursor.time)

    def progress(self) -> Offsets:
        return {
            self._key(number): OffsetAndMetadata(
                cursor.position, commit_metadata(self._stage.bookmark(number, cursor.position), cursor.time)
            )
            for number, cursor in self.owned.items()
            if cursor.position >= cursor.committed
        }

    def deadlines(self) -> dict[int, int]:
        return {number: due for number in self.owned if (due := self._stage.next_deadline(number)) is not None}

    def keep_time(self, outbox: Outbox) -> None:
        """Let the wall clock expire windows, but only in partitions that have been read to their end.

        Otherwise a backlog or an outage would close requests whose outputs are already in the log.
        """
        now = now_ms()
        overdue = [number for number, deadline in self.deadlines().items() if deadline < now]
        unfenced = [number for number in overdue if self.owned[number].fence is None]
        if unfenced or time.monotonic() > self._next_probe:
            for key, end in self._probe_ends().items():
                if key.partition in unfenced:
                    self.owned[key.partition].fence = now, end
        for number in overdue:
            cursor = self.owned[number]
            if cursor.fence and self._read_position(number) >= cursor.fence[1]:
                self._stage.advance(number, cursor.fence[0], outbox)
                cursor.fence = None

    def _key(self, number: int) -> TopicPartition:
        return TopicPartition(self._topic, number)

    def _read_position(self, number: int) -> int:
        """Unlike our own count, this includes the transaction markers that follow the last record."""
        return self._consumer.position(self._key(number), timeout_ms=5) or 0

    def _probe_ends(self) -> dict[TopicPartition, int]:
        """Each partition's end offset, which also shows that the broker is there."""
        is_routine = time.monotonic() > self._next_probe
        if is_routine:
            self._next_probe = time.monotonic() + _PROBE_SECONDS
        try:
            ends = self._probe.end_offsets(list(map(self._key, self.owned or [0])), _PROBE_TIMEOUT_MS)
            if is_routine and self.owned:
                self._look_around(ends)
        except KafkaTimeoutError:
            return {}
        self._probed = time.monotonic()
        return ends

    def _look_around(self, ends: dict[TopicPartition, int]) -> None:
        # By the last look's marks, since a new log may have outgrown the old one and been read on from there.
        self._check_logs({key: self.owned[key.partition].verified for key in ends}, ends, _PROBE_TIMEOUT_MS)
        lag = 0
        for key, end in ends.items():
            cursor = self.owned[key.partition]
            cursor.verified = Mark(max(cursor.position, cursor.committed), cursor.time)
            # The end stops short at an open transaction, and one that never ends must not hide what waits behind it.
            written = max(end, self._consumer.highwater(key) or 0)
            lag += max(0, written - self._read_position(key.partition)) if written > cursor.position else 0
        metrics.LAG.labels(self._stage.name, self._stage.lane).set(lag)

    def _check_logs(self, marks: dict[TopicPartition, Mark], ends: dict[TopicPartition, int], timeout_ms: int) -> None:
        if breaks := find_breaks(self._probe, marks, ends, timeout_ms):
            self._start_over(breaks)

    def _start_over(self, breaks: dict[TopicPartition, int]) -> None:
        offsets = {}
        for key, first_unread in breaks.items():
            # What was being gathered may have begun in the part of the log that is left.
            offset = min(first_unread, self._stage.oldest_needed(key.partition, self.owned[key.partition].position))
            offsets[key] = OffsetAndMetadata(offset, "")
            _log.warning("%s:%d has been cut short or made again; reading it from offset %d", *key, offset)
        self._consumer.commit(offsets, timeout_ms=_TIMEOUT_MS)
        raise LogRewrittenError(self._topic)
