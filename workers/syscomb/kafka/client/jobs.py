"""The client's side of a batch job: sending it, resuming it and collecting its results."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import Self

import msgpack

from syscomb.core.errors import SyscombError
from syscomb.core.limits import CHUNK_SEGMENTS
from syscomb.core.records import Result, Segment
from syscomb.kafka.client.job_log import JobLog, Report, new_job_id
from syscomb.kafka.client.packing import why_it_does_not_fit
from syscomb.kafka.transport import topics
from syscomb.kafka.transport.broker import Broker
from syscomb.kafka.transport.outbox import Outbox, Sender
from syscomb.kafka.wire.convert import chunk_key, segment_to_wire
from syscomb.kafka.wire.messages import Message

_SEND_SECONDS = 120


class Job:
    """A new job or, given its id, one that was submitted earlier."""

    def __init__(self, broker: Broker, job_id: str | None = None) -> None:
        self.id = job_id or new_job_id()
        self._broker = broker
        self._is_new = job_id is None
        with broker.explaining_errors():
            self._topics = topics.describe_topics(broker, [topics.JOB_SEGMENTS, topics.JOB_RESULTS])
            self._log = JobLog(broker, self._topics[topics.JOB_RESULTS], self.id)
            if self._is_new:
                self._log.start_afresh()
            else:
                self._log.read_history()

    def send(self, segments: Iterable[Segment], profile_hash: str, adapt_length: bool, report: Report) -> None:
        """Send every chunk that has no results yet. A resumed job must be given the same input as before."""
        wires = map(segment_to_wire, segments)
        settings = {"id": self.id, "profile_hash": profile_hash, "adapt_length": adapt_length}
        size = 0
        with self._broker.explaining_errors(), closing(Sender(self._broker)) as sender:
            self._announce(sender, "opened" if self._is_new else "resumed", 0)
            while chunk := list(islice(wires, CHUNK_SEGMENTS)):
                self._send_chunk(sender, {**settings, "index": size, "chunk_size": len(chunk)}, chunk)
                size += len(chunk)
                report("sending", size, None)
            if self._log.size not in (None, size) or len(self._log.digests) * CHUNK_SEGMENTS >= size + CHUNK_SEGMENTS:
                raise self._differs()
            self._wait(sender)
            self._announce(sender, "sealed", size)
            self._log.size = size

    def results(self, timeout: float, allow_failed: bool, report: Report) -> Iterator[Result]:
        with self._broker.explaining_errors():
            if not self._is_new:
                self._log.read_history()  # our own reopening sets the earlier failures aside
            yield from self._log.results(timeout, allow_failed, report)

    def combine(
        self, segments: Iterable[Segment], profile: str, adapt_length: bool, timeout: float
    ) -> Iterator[Result]:
        """Send them, and wait for their results. `profile` is a hash."""
        self.send(segments, profile, adapt_length, lambda *progress: None)
        yield from self.results(timeout, False, lambda *progress: None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._log.close()

    def _send_chunk(self, sender: Sender, job: Message, wires: Sequence[Message]) -> None:
        number = job["index"] // CHUNK_SEGMENTS
        if any((wire["options"] or {}).get("document") for wire in wires):
            job = {**job, "documents": True}
        digest = hashlib.blake2b(msgpack.packb([job, wires]), digest_size=16).hexdigest()
        if self._log.digests.get(number, digest) != digest:
            raise self._differs()
        if self._log.has_finished(number):
            return
        outbox = Outbox(self._topics)

        def batch(rows: Sequence[tuple[int, Message]]) -> Message:
            return {"job": {**job, "index": rows[0][0]}, "segments": [wire for _, wire in rows]}

        rows = list(enumerate(wires, job["index"]))
        for (index, wire), error in outbox.add_rows(topics.JOB_SEGMENTS, chunk_key(job), "segment_batch", rows, batch):
            raise SyscombError(f"segment {index + 1}: {why_it_does_not_fit(wire, error)}")
        # The digest goes first, so that no result can exist for input that a resumption could not check.
        self._announce(sender, "chunk_sent", number, digest)
        for record in outbox.records:
            sender.send(record)

    def _announce(self, sender: Sender, event: str, count: int, detail: str = "") -> None:
        """Also waits for all that was sent before, which keeps no more than one chunk in memory."""
        outbox = Outbox(self._topics)
        fields = {"id": self.id, "event": event, "count": count, "detail": detail}
        outbox.add(topics.JOB_RESULTS, self.id, "job_event", fields)
        sender.send(outbox.records[0])
        self._wait(sender)

    def _wait(self, sender: Sender) -> None:
        if not sender.wait(_SEND_SECONDS):
            raise SyscombError(f"Kafka takes no more records; once it is back, submit with --resume {self.id}")

    def _differs(self) -> SyscombError:
        return SyscombError(f"the job {self.id} had other input, options or profile; submit a new job")
