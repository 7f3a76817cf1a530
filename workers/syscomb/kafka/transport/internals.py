"""All that reaches into kafka-python's private parts, for which pyproject.toml pins its minor version."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from kafka.errors import KafkaTimeoutError
from kafka.record import memory_records
from kafka.record.default_records import DefaultRecordBatch

from kafka import KafkaConsumer, KafkaProducer


class _LenientBytes(bytearray):
    def __getitem__(self, index: Any) -> Any:
        part = super().__getitem__(index)
        return _LenientBytes(part) if isinstance(index, slice) else part

    def decode(self, encoding: str = "utf-8", errors: str = "replace") -> str:
        return super().decode(encoding, errors)


class _LenientBatch(DefaultRecordBatch):
    _buffer: bytearray

    def _read_msg(self) -> Any:
        try:
            return DefaultRecordBatch._read_msg(self)
        except UnicodeDecodeError:
            self._buffer = _LenientBytes(self._buffer)
            return DefaultRecordBatch._read_msg(self)


def tolerate_odd_header_names() -> None:
    """The broker accepts a name that is not UTF-8, and the client stops at it for good. Read U+FFFD there instead."""
    memory_records.DefaultRecordBatch = _LenientBatch


def trust_known_coordinator(consumer: KafkaConsumer) -> None:
    """Each poll would go to the I/O thread and back, a third of its cost, to hear that the coordinator is known."""
    coordinator = consumer._coordinator
    look_up = coordinator.ensure_coordinator_ready
    coordinator.ensure_coordinator_ready = lambda timeout_ms=None: (
        not coordinator.coordinator_unknown() or look_up(timeout_ms)
    )


def set_fetch_wait(consumer: KafkaConsumer, milliseconds: int) -> None:
    """How long the broker holds a fetch for which it has no records, from the next one on."""
    consumer._fetcher.config["fetch_max_wait_ms"] = milliseconds


@contextmanager
def sending_together(producer: KafkaProducer) -> Iterator[None]:
    """Otherwise the first record leaves at once, in a request of its own, and so does each partition's."""
    sender = producer._sender
    sender.wakeup = lambda: None
    try:
        yield
    finally:
        del sender.wakeup
        sender.wakeup()


def abandon_unsent(producer: KafkaProducer) -> None:
    """With the broker down, `close` raises before it stops its thread, which would send stale records later."""
    producer._sender.force_close()


def forget_deleted_topics(producer: KafkaProducer) -> None:
    """It keeps an empty queue for each, and would ask for their leaders without pause or end."""
    accumulator, ready = producer._accumulator, producer._accumulator.ready

    def forget_and_look(cluster: Any, now: float | None = None) -> Any:
        for key in list(accumulator._batches):
            if cluster.leader_for_partition(key) is None:
                with accumulator._tp_lock(key):
                    if not accumulator._batches[key]:
                        del accumulator._batches[key]
                        cluster._topics.discard(key.topic)
        return ready(cluster, now)

    accumulator.ready = forget_and_look


def bound_transaction_waits(producer: KafkaProducer, timeout_ms: int) -> None:
    """It waits without end for a transaction's offsets and its commit, and a broker's restart can lose either."""

    def bounded(ask: Callable[..., Any]) -> Callable[..., Any]:
        def ask_and_wait(*arguments: Any) -> Any:
            result = ask(*arguments)
            producer._sender.wakeup()
            if not result.wait(timeout_ms):
                raise KafkaTimeoutError("the transaction's coordinator did not answer in time")
            return result

        return ask_and_wait

    manager = producer._transaction_manager
    manager.send_offsets_to_transaction = bounded(manager.send_offsets_to_transaction)
    manager.begin_commit = bounded(manager.begin_commit)
