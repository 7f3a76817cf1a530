"""One stage's membership of its consumer group: read, handle, send, and only then commit."""

import threading
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass

from kafka.coordinator.assignors.cooperative_sticky import CooperativeStickyAssignor
from kafka.errors import KafkaError
from kafka.structs import MemberState

from kafka import AsyncConsumerRebalanceListener, TopicPartition
from syscomb.kafka import metrics
from syscomb.kafka.transport import topics
from syscomb.kafka.transport.broker import FETCH_BYTES, Broker
from syscomb.kafka.transport.delivery import SETTLE_SECONDS, AtLeastOnce, ExactlyOnce
from syscomb.kafka.transport.fetch_sizing import FetchSizer
from syscomb.kafka.transport.internals import set_fetch_wait, trust_known_coordinator
from syscomb.kafka.transport.outbox import Outbox
from syscomb.kafka.transport.partitions import Partitions
from syscomb.kafka.transport.reader import Reader
from syscomb.kafka.transport.stage import KafkaRecord, Stage, to_record
from syscomb.kafka.wire.messages import now_ms

_POLL_MS, _IDLE_POLL_MS = 250, 1000
# A record ends either wait at once. But a partition that the waiting fetch leaves out has to sit it through.
_FETCH_WAIT_MS, _IDLE_FETCH_WAIT_MS = 250, 2000
_MIN_POLL_MS = 2
_BUSY_POLL_MS = 15  # nothing can wake a poll when work in the background ends
_DRAIN_SECONDS = 8
_JOIN_POLL_MS = 1000
_HEARTBEAT_MS = {"live": 1000, "job": 2500}  # partitions that move stand still for up to this long


@dataclass(frozen=True, slots=True)
class GroupSettings:
    exactly_once: bool = False
    session_timeout: float = 10.0  # seconds of silence after which a worker's partitions move, and its transaction ends


class Session(AsyncConsumerRebalanceListener):
    """After any KafkaError, close it and open another, which starts again from the last commit."""

    def __init__(self, broker: Broker, stage: Stage, settings: GroupSettings, stop: threading.Event) -> None:
        self._broker, self._stage = broker, stage
        self._labels = stage.name, stage.lane
        self._topics = topics.describe_topics(broker, {stage.reads, *stage.writes, topics.DEAD_LETTERS})
        self._gained: set[int] = set()  # assigned, but not yet set up
        self._stable = self._closing = False
        self._pace = FetchSizer()
        self._max_records = stage.max_transaction_records if settings.exactly_once else stage.max_records
        self._records = metrics.RECORDS.labels(*self._labels)
        self._seconds = metrics.BATCH_SECONDS.labels(*self._labels)
        stage.recall = self._recall

        topic, group = self._topics[stage.reads].name, broker.prefix + stage.group
        timeout_ms = int(settings.session_timeout * 1000)
        with ExitStack() as stack:
            self._consumer = broker.consumer(
                group_id=group,
                partition_assignment_strategy=[CooperativeStickyAssignor],
                session_timeout_ms=timeout_ms,
                heartbeat_interval_ms=min(_HEARTBEAT_MS[stage.lane], timeout_ms // 4),
                max_poll_records=self._max_records,
                max_partition_fetch_bytes=FETCH_BYTES if stage.lane == "job" else FETCH_BYTES // 4,
            )
            stack.callback(self._consumer.close, autocommit=False, timeout_ms=2000)
            trust_known_coordinator(self._consumer)
            self._partitions = Partitions(topic, stage, self._consumer, stack.enter_context(closing(broker.consumer())))
            self._delivery = (
                ExactlyOnce(broker, self._consumer, self._partitions.progress, group, timeout_ms)
                if settings.exactly_once
                else AtLeastOnce(broker, self._consumer, self._partitions.progress, self._labels, stop)
            )
            sender = stack.enter_context(closing(self._delivery)).sender
            sender.prepare(self._topics[name].name for name in {*stage.writes, topics.DEAD_LETTERS})
            metrics.UNACKNOWLEDGED.labels(*self._labels).set_function(lambda: sender.unacknowledged_bytes)
            self._consumer.subscribe([topic], listener=self)
            self._clients = stack.pop_all()

    @property
    def is_ready(self) -> bool:
        return self._stable and self._partitions.reach_the_broker

    def poll(self) -> list[KafkaRecord]:
        if wait := self._is_stable() and self._pace.seconds_to_wait():
            time.sleep(wait)
        self._pause_if_full()
        set_fetch_wait(self._consumer, _IDLE_FETCH_WAIT_MS if self._pace.is_idle() else _FETCH_WAIT_MS)
        # kafka-python throws away a group join that ends between two polls. So during one, poll long and do no more.
        polled = self._consumer.poll(self._poll_ms() if self._is_stable() else _JOIN_POLL_MS)
        self._stable = self._is_stable()
        records: list[KafkaRecord] = []
        for key, batch in polled.items():
            if key.partition in self._partitions.owned:
                self._partitions.check_order(key.partition, batch[0].offset)
                records += map(to_record, batch)
        if self._gained or not self._stable:
            self._pace.note_news()
        if self._stable and self._gained:
            self._partitions.take_over(self._gained)
            self._gained = set()
        return records

    def process(self, records: list[KafkaRecord]) -> None:
        cpu_start, outbox = time.thread_time(), Outbox(self._topics)
        if records:
            start = time.perf_counter()
            self._stage.handle(records, outbox)
            self._seconds.observe(time.perf_counter() - start)
            self._records.inc(len(records))
            self._partitions.note_handled(records)
            self._delivery.deliver(outbox.records)
            outbox = Outbox(self._topics)
        if self._stable:
            self._partitions.keep_time(outbox)
            self._stage.collect(outbox)
            self._delivery.deliver(outbox.records)
        if records or outbox.records:
            self._pace.count_batch(time.thread_time() - cpu_start, is_full=len(records) >= self._max_records)

    def rewind(self) -> None:
        """Give up the batch in hand, and read again from the last commit."""
        self._gained |= set(self._partitions.owned)
        self._release(set(self._partitions.owned))

    def drain(self) -> None:
        give_up = time.monotonic() + _DRAIN_SECONDS
        while self._stage.is_busy() and self._is_stable() and time.monotonic() < give_up:
            time.sleep(_BUSY_POLL_MS / 1000)
            self.process([])
        if self._is_stable() and (offsets := self._delivery.settle()):
            self._consumer.commit(offsets, timeout_ms=SETTLE_SECONDS * 1000)

    def close(self) -> None:
        self._closing = True
        with suppress(KafkaError):
            self._clients.close()
        self._release(set(self._partitions.owned))
        metrics.LAG.labels(*self._labels).set(0)

    # These three run on the client's I/O thread, while ours is inside `poll`.

    async def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        metrics.REBALANCES.labels(*self._labels).inc()
        self._gained |= {key.partition for key in assigned}

    async def on_partitions_revoked(self, revoked: set[TopicPartition]) -> None:
        try:
            if not self._closing and (offsets := self._delivery.settle()):
                await self._consumer.commit_async(offsets)
        except KafkaError:
            metrics.COMMIT_FAILURES.labels(*self._labels).inc()
        await self.on_partitions_lost(revoked)

    async def on_partitions_lost(self, lost: set[TopicPartition]) -> None:
        metrics.REBALANCES.labels(*self._labels).inc()
        self._gained -= {key.partition for key in lost}
        self._release({key.partition for key in lost})

    def _pause_if_full(self) -> None:
        """Polling goes on, so the group keeps its member. The rest wait in Kafka, where they show as lag."""
        if self._stage.is_full():
            self._consumer.pause(*self._consumer.assignment())
        elif paused := self._consumer.paused():
            self._consumer.resume(*paused)

    def _is_stable(self) -> bool:
        return self._consumer.group_metadata().state == MemberState.STABLE

    def _release(self, numbers: set[int]) -> None:
        self._partitions.release(numbers)
        self._delivery.forget()

    def _poll_ms(self) -> int:
        until_deadline = min(self._partitions.deadlines().values(), default=2**62) + 1 - now_ms()
        longest = _BUSY_POLL_MS if self._stage.is_busy() else _IDLE_POLL_MS if self._pace.is_idle() else _POLL_MS
        return max(_MIN_POLL_MS, min(longest, until_deadline))

    def _recall(self, partition: int, offsets: Collection[int]) -> Iterator[KafkaRecord]:
        with closing(Reader(self._broker, self._topics[self._stage.reads], [partition])) as reader:
            yield from reader.read_offsets(offsets)
