"""The join on Kafka: records become its events, and the requests that it closes become segments."""

from collections import defaultdict
from collections.abc import Callable, Collection
from typing import Any, Literal

from syscomb.kafka import metrics
from syscomb.kafka.stages.failures import check_context, dead_letter, salvage_caller
from syscomb.kafka.stages.gathering import GatheringStage
from syscomb.kafka.transport import topics
from syscomb.kafka.transport.outbox import Outbox
from syscomb.kafka.transport.stage import KafkaRecord
from syscomb.kafka.wire.convert import answer_from_wire, echo_caller, outputs_to_wire
from syscomb.kafka.wire.messages import MAX_NAME_LENGTH, REQUEST_FIELDS, BadRecordError, Message, decode
from syscomb.pipeline.join import Closed, Event, Fate, Gathered, Join, JoinSettings, RefusedEventError

_FORWARDED = ("syscomb-forwarded", b"1")
_MAX_WAIT_MS = 3_600_000
_REQUEST_FIELDS = frozenset(REQUEST_FIELDS)


def _event(record: KafkaRecord, message: Message) -> Event:
    has_text = message["type"] == "output" and message.get("error") is None
    return Event(
        message["type"],
        message["id"],
        record.timestamp,
        {name: value for name, value in message.items() if name in _REQUEST_FIELDS and value is not None},
        message.get("engine", ""),
        answer_from_wire(message) if has_text else "",
        message.get("error"),
        record.offset,
        len(record.value),
        record.headers and [header for header in record.headers if header != _FORWARDED],
    )


class JoinStage(GatheringStage[Gathered]):
    """One join for each partition. `engines_of` gives the engines for a request's profile and options."""

    def __init__(self, settings: JoinSettings, engines_of: Callable[[str | None, Any], Collection[str]]) -> None:
        super().__init__("join", "live", topics.INBOX, [topics.INBOX, topics.SEGMENTS])
        self._settings = settings
        self._engines_of = engines_of
        self._joins: dict[int, Join] = {}
        self._unproven: dict[int, list[Closed]] = {}  # closed while a bookmark's stretch is read again
        self._fates: defaultdict[tuple[str, Fate], int] = defaultdict(int)  # by engine, until the batch ends
        metrics.OPEN_REQUESTS.labels(self.name).set_function(
            lambda: sum(len(windows.open) for windows in list(self.windows.values()))
        )
        metrics.MISROUTED.labels("")
        metrics.expect_joins()

    def assign(self, partition: int, committed: int, bookmark: str) -> int:
        start = super().assign(partition, committed, bookmark)
        self._joins[partition] = Join(self._settings, self._engines_of, self._note_fate, self.windows[partition])
        return start

    def revoke(self, partition: int) -> None:
        del self._joins[partition]
        self._unproven.pop(partition, None)
        super().revoke(partition)

    def oldest_needed(self, partition: int, position: int) -> int:
        unproven = (closed.request.first_offset for closed in self._unproven.get(partition, ()))
        return min([super().oldest_needed(partition, position), *unproven])

    def bookmark(self, partition: int, position: int) -> str:
        # Reading again from the oldest remembered request lets the next owner recognise late outputs too.
        oldest = self._joins[partition].oldest_offset()
        return super().bookmark(partition, position if oldest is None else oldest)

    def advance(self, partition: int, now: int, outbox: Outbox) -> None:
        super().advance(partition, now, outbox)
        self._joins[partition].forget()
        for (engine, fate), count in self._fates.items():
            metrics.count_output(engine, fate, count)
        self._fates.clear()

    def _note_fate(self, engine: str, fate: Fate) -> None:
        self._fates[engine, fate] += 1

    def _gather(self, record: KafkaRecord, outbox: Outbox) -> None:
        windows = self.windows[record.partition]
        if windows.proof and not windows.is_replay(record.offset):
            self._check_proof(record.partition, outbox)
        self._read(record, outbox)
        if windows.proof and not windows.is_replay(record.offset + 1):
            self._check_proof(record.partition, outbox)

    def _check_proof(self, partition: int, outbox: Outbox) -> None:
        """If the same requests are open as for the last owner, it has sent the others on. If not, send them."""
        windows = self.windows[partition]
        assert windows.proof
        self._expire(partition, windows.proof.clock, outbox)
        is_proven, windows.proof = windows.checksum() == windows.proof.checksum, None
        for closed in self._unproven.pop(partition, []):
            if not is_proven:
                self._send(partition, closed, outbox)

    def _read(self, record: KafkaRecord, outbox: Outbox) -> None:
        try:
            message = decode(record.value, "request", "output")
        except BadRecordError as error:
            self._reject(record, error, error.salvage, outbox)
            return
        try:
            check_context(message, record)
            if self._settings.deadline(message, record.timestamp) > record.timestamp + _MAX_WAIT_MS:
                raise BadRecordError("malformed", "the deadline is over an hour away; times are in milliseconds")
            if not self._forward(record, message, outbox):
                self._accept(record, message, outbox)
        except RefusedEventError as error:
            self._reject(record, BadRecordError(error.reason, str(error)), message, outbox)
        except BadRecordError as error:
            self._reject(record, error, message, outbox)

    def _forward(self, record: KafkaRecord, message: Message, outbox: Outbox) -> bool:
        """Send a record on if its producer hashed the id in another way than Java's client does."""
        if self._joins[record.partition].remembers(message["id"]) or _FORWARDED in record.headers:
            return False
        key = message["id"].encode()
        if outbox.topics[topics.INBOX].partition_of(key) == record.partition:
            return False
        if not self.windows[record.partition].is_replay(record.offset):
            outbox.add_bytes(topics.INBOX, key, record.value, [*record.headers, _FORWARDED])
            metrics.MISROUTED.labels(metrics.engine_label(message["engine"]) if "engine" in message else "").inc()
        return True

    def _reject(self, record: KafkaRecord, error: BadRecordError, message: Message, outbox: Outbox) -> None:
        """A bad request fails at once, and a bad output counts as its engine's error."""
        if not self.windows[record.partition].is_replay(record.offset):
            dead_letter(self, record, error, outbox)
        if error.reason == "expired" or not (caller := salvage_caller(record, message)):
            return
        stand_in, headers = caller
        if isinstance(created := message.get("created"), int) and 0 <= created <= record.timestamp:
            stand_in["created"] = created
        engine = message.get("engine")
        if isinstance(engine, str) and 0 < len(engine) <= MAX_NAME_LENGTH:
            stand_in |= {"type": "output", "engine": engine, "error": str(error)}
        else:
            # Of a record that says nothing about itself, the caller hears only if no engine answers either.
            stand_in |= {"type": "rejected" if message.get("type") == "request" else "unreadable", "error": str(error)}
        record = record._replace(headers=headers, value=b"")
        if outbox.topics[topics.INBOX].partition_of(stand_in["id"].encode()) == record.partition:
            self._accept(record, stand_in, outbox)

    def _accept(self, record: KafkaRecord, message: Message, outbox: Outbox) -> None:
        if closed := self._joins[record.partition].accept(_event(record, message)):
            self._send(record.partition, closed, outbox)

    def _cut_short(self, partition: int, key: str, why: Literal["deadline", "overflow"], outbox: Outbox) -> None:
        self._send(partition, self._joins[partition].close(key, why), outbox)

    def _send(self, partition: int, closed: Closed, outbox: Outbox) -> None:
        if self.windows[partition].proof:
            self._unproven.setdefault(partition, []).append(closed)
            return
        request, outcome, expected = closed
        metrics.JOINS.labels(outcome).inc()
        segment = {"created": request.opened, **request.fields, "id": request.id, "engines": expected}
        segment |= {"outputs": outputs_to_wire(request.outputs), "errors": request.errors}
        if request.error is not None:
            segment["error"] = request.error
        try:
            outbox.add(topics.SEGMENTS, request.id, "segment", segment, request.headers)
        except BadRecordError as error:
            origin = KafkaRecord(outbox.topics[topics.INBOX].name, partition, request.first_offset, 0, None, b"")
            dead_letter(self, origin, error, outbox)
            placeholder = {name: segment.get(name) for name in ("id", "metadata")} | echo_caller(segment)
            placeholder |= {"outputs": {}, "error": str(error)}
            outbox.add(topics.SEGMENTS, request.id, "segment", placeholder, request.headers)
