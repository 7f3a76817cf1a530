"""One stage's membership of its consumer group: read, handle, send, and only then commit."""

import threading
import time
import uuid
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass

from kafka import AsyncConsumerRebalanceListener, OffsetAndMetadata, TopicPartition
from kafka.coordinator.assignors.cooperative_sticky import CooperativeStickyAssignor
from kafka.errors import KafkaError, KafkaTimeoutError
from kafka.structs import MemberState

from syscomb.stream import metrics, topics
from syscomb.stream.broker import CONNECT_SECONDS, Broker
from syscomb.stream.messages import now_ms
from syscomb.stream.outbox import MAX_UNACKNOWLEDGED_BYTES, Outbox, Sender
from syscomb.stream.stage import Record, Stage, to_record

_Offsets = dict[TopicPartition, OffsetAndMetadata]

_POLL_MS = 250
_MIN_POLL_MS = 5
_JOIN_POLL_MS = 1000
_COMMIT_SECONDS = 0.5
_PROBE_SECONDS = 3.0
_PROBE_TIMEOUT_MS = 1000
_DRAIN_SECONDS = 5.0


@dataclass(frozen=True, slots=True)
class Delivery:
    exactly_once: bool = False
    session_timeout: float = 10.0  # seconds of silence after which a worker's partitions move, and its transaction ends


@dataclass(slots=True)
class _Partition:
    committed: int  # when it was taken over; a commit must never go below this
    position: int  # the next offset to handle
    changed: bool = False  # since the last commit
    fence: tuple[int, int] | None = None  # a time, and an end offset that was read after it


class Session(AsyncConsumerRebalanceListener):
    """After any KafkaError, close it and open another, which starts again from the last commit."""

    def __init__(self, broker: Broker, stage: Stage, delivery: Delivery, stop: threading.Event) -> None:
        self._stage = stage
        self._exactly_once = delivery.exactly_once
        self._timeout_ms = int(delivery.session_timeout * 1000)
        self._stop = stop
        self._labels = stage.name, stage.lane
        self._topics = topics.describe_topics(broker, {stage.reads, *stage.writes, topics.DEAD_LETTERS})
        self._topic = self._topics[stage.reads].name
        self._owned: dict[int, _Partition] = {}
        self._gained: set[int] = set()  # assigned, but not yet set up
        self._checkpoint: tuple[int, _Offsets] | None = None  # to commit once this many records are acknowledged
        self._next_commit = self._next_probe = 0.0
        self._probed = time.monotonic()
        self._stable = self._closing = False

        group = broker.prefix + stage.group
        with ExitStack() as stack:
            # The group's generation fences a zombie, so a transactional id need not outlive its process.
            transactions = {
                "transactional_id": f"{group}.{uuid.uuid4()}",
                "transaction_timeout_ms": self._timeout_ms,
            }
            self._sender = stack.enter_context(closing(Sender(broker, **(transactions if self._exactly_once else {}))))
            if self._exactly_once:
                self._sender.producer.init_transactions()
            for name in {*stage.writes, topics.DEAD_LETTERS}:
                self._sender.producer.partitions_for(self._topics[name].name)
            # On the consumer's own connection, a question would queue behind the waiting fetch.
            self._probe = stack.enter_context(closing(broker.consumer()))
            self._consumer = broker.consumer(
                group_id=group,
                partition_assignment_strategy=[CooperativeStickyAssignor],
                session_timeout_ms=self._timeout_ms,
                heartbeat_interval_ms=min(1000, self._timeout_ms // 4),
                max_poll_records=stage.max_records,
            )
            stack.callback(self._consumer.close, autocommit=False, timeout_ms=2000)
            self._consumer.subscribe([self._topic], listener=self)
            self._clients = stack.pop_all()

    @property
    def is_ready(self) -> bool:
        return self._stable and time.monotonic() - self._probed < 3 * _PROBE_SECONDS

    def poll(self) -> list[Record]:
        # kafka-python throws away a group join that ends between two polls. So during one, poll long and do no more.
        polled = self._consumer.poll(self._poll_ms() if self._is_stable() else _JOIN_POLL_MS)
        self._stable = self._is_stable()
        records = [
            to_record(record) for key, batch in polled.items() if key.partition in self._owned for record in batch
        ]
        if self._stable:
            self._take_over()
        return records

    def process(self, records: list[Record]) -> None:
        if records:
            outbox = Outbox(self._topics)
            with metrics.BATCH_SECONDS.labels(*self._labels).time():
                self._stage.handle(records, outbox)
            metrics.RECORDS.labels(*self._labels).inc(len(records))
            for record in records:
                partition = self._owned[record.partition]
                partition.position, partition.changed = record.offset + 1, True
            self._deliver(outbox)
        if self._stable:
            outbox = Outbox(self._topics)
            self._keep_time(outbox)
            self._deliver(outbox)

    def rewind(self) -> None:
        """Give up the batch in hand, and read again from the last commit."""
        self._gained |= set(self._owned)
        self._release(set(self._owned))

    def drain(self) -> None:
        if not self._exactly_once and self._sender.wait(_DRAIN_SECONDS) and self._is_stable():
            self._consumer.commit(self._progress(everything=True), timeout_ms=int(_DRAIN_SECONDS * 1000))

    def close(self) -> None:
        self._closing = True
        with suppress(KafkaError):
            self._clients.close()
        self._release(set(self._owned))
        metrics.LAG.labels(*self._labels).set(0)

    # These three run on the client's I/O thread, while ours is inside `poll`.

    async def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        metrics.REBALANCES.labels(*self._labels).inc()
        self._gained |= {key.partition for key in assigned}

    async def on_partitions_revoked(self, revoked: set[TopicPartition]) -> None:
        # Commit before letting go, or the next owner would repeat what we have sent.
        if not self._closing and not self._exactly_once:
            try:
                if self._sender.wait(_DRAIN_SECONDS) and (offsets := self._progress(everything=True)):
                    await self._consumer.commit_async(offsets)
            except KafkaError:
                metrics.COMMIT_FAILURES.labels(*self._labels).inc()
        await self.on_partitions_lost(revoked)

    async def on_partitions_lost(self, lost: set[TopicPartition]) -> None:
        metrics.REBALANCES.labels(*self._labels).inc()
        self._gained -= {key.partition for key in lost}
        self._release({key.partition for key in lost})

    def _is_stable(self) -> bool:
        return self._consumer.group_metadata().state == MemberState.STABLE

    def _key(self, number: int) -> TopicPartition:
        return TopicPartition(self._topic, number)

    def _release(self, numbers: set[int]) -> None:
        for number in numbers & set(self._owned):
            del self._owned[number]
            self._stage.revoke(number)
        self._checkpoint = None
        for partition in self._owned.values():
            partition.changed = True

    def _take_over(self) -> None:
        while self._gained:
            key = self._key(number := self._gained.pop())
            commit = self._consumer.committed(key, metadata=True, timeout_ms=self._timeout_ms)
            if commit is None:
                commit = OffsetAndMetadata(self._probe.beginning_offsets([key], CONNECT_SECONDS * 1000)[key], "")
            start = self._stage.assign(number, commit.offset, commit.metadata or "")
            self._owned[number] = _Partition(commit.offset, start)
            self._consumer.seek(key, start)

    def _deadlines(self) -> dict[int, int]:
        return {number: due for number in self._owned if (due := self._stage.next_deadline(number)) is not None}

    def _poll_ms(self) -> int:
        until_deadline = min(self._deadlines().values(), default=2**62) + 1 - now_ms()
        return max(_MIN_POLL_MS, min(_POLL_MS, until_deadline))

    def _keep_time(self, outbox: Outbox) -> None:
        """Let the wall clock expire windows, but only in partitions that have been read to their end.

        Otherwise a backlog or an outage would close requests whose outputs are already in the log.
        """
        now = now_ms()
        overdue = [number for number, deadline in self._deadlines().items() if deadline < now]
        unfenced = [number for number in overdue if self._owned[number].fence is None]
        if unfenced or time.monotonic() > self._next_probe:
            for number, end in self._probe_ends().items():
                if number in unfenced:
                    self._owned[number].fence = now, end
        for number in overdue:
            partition = self._owned[number]
            if partition.fence and self._read_position(number) >= partition.fence[1]:
                self._stage.advance(number, partition.fence[0], outbox)
                partition.fence, partition.changed = None, True

    def _read_position(self, number: int) -> int:
        """Unlike our own count, this includes the transaction markers that follow the last record."""
        return self._consumer.position(self._key(number), timeout_ms=_MIN_POLL_MS) or 0

    def _probe_ends(self) -> dict[int, int]:
        """Each partition's end offset, which also gives the lag and shows that the broker is there."""
        is_routine = time.monotonic() > self._next_probe
        if is_routine:
            self._next_probe = time.monotonic() + _PROBE_SECONDS
        try:
            found = self._probe.end_offsets([self._key(number) for number in self._owned or [0]], _PROBE_TIMEOUT_MS)
        except KafkaTimeoutError:
            return {}
        self._probed = time.monotonic()
        ends = {number: found[self._key(number)] for number in self._owned}
        if is_routine:
            behind = [number for number, end in ends.items() if end > self._owned[number].position]
            metrics.LAG.labels(*self._labels).set(sum(max(0, ends[n] - self._read_position(n)) for n in behind))
            metrics.UNACKNOWLEDGED.labels(*self._labels).set(self._sender.unacknowledged_bytes)
        return ends

    def _progress(self, *, everything: bool = False) -> _Offsets:
        offsets = {}
        for number, partition in self._owned.items():
            if (partition.changed or everything) and partition.position >= partition.committed:
                bookmark = self._stage.bookmark(number, partition.position)
                offsets[self._key(number)] = OffsetAndMetadata(partition.position, bookmark)
                partition.changed = False
        return offsets

    def _deliver(self, outbox: Outbox) -> None:
        is_due = time.monotonic() > self._next_commit
        if self._exactly_once:
            if outbox.records or (is_due and self._stable):
                self._transact(outbox)
            return
        for record in outbox.records:
            self._sender.send(record)
        # With the broker slow or down, stop reading rather than pile output up.
        while not self._sender.wait(1, MAX_UNACKNOWLEDGED_BYTES) and not self._stop.is_set():
            metrics.UNACKNOWLEDGED.labels(*self._labels).set(self._sender.unacknowledged_bytes)
        if is_due and self._checkpoint is None and (offsets := self._progress()):
            self._checkpoint, self._next_commit = (self._sender.sent, offsets), time.monotonic() + _COMMIT_SECONDS
        if self._checkpoint and self._stable and self._sender.acknowledged() >= self._checkpoint[0]:
            offsets, self._checkpoint = self._checkpoint[1], None
            self._consumer.commit_async(offsets, self._on_commit)

    def _on_commit(self, offsets: _Offsets, outcome: object) -> None:
        if isinstance(outcome, Exception):
            metrics.COMMIT_FAILURES.labels(*self._labels).inc()
            for partition in self._owned.values():
                partition.changed = True

    def _transact(self, outbox: Outbox) -> None:
        offsets, producer = self._progress(), self._sender.producer
        if not offsets and not outbox.records:
            return
        producer.begin_transaction()
        for record in outbox.records:
            self._sender.send(record)
        if offsets:
            producer.send_offsets_to_transaction(offsets, self._consumer.group_metadata())
        if not self._sender.wait(self._timeout_ms / 1000):
            raise KafkaTimeoutError("the transaction's records were not acknowledged in time")
        producer.commit_transaction()
        self._next_commit = time.monotonic() + _COMMIT_SECONDS
