"""What the job-results topic says about one job: its events, and its results, chunk by chunk."""

import re
import secrets
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import msgpack

from syscomb.core.errors import SyscombError
from syscomb.core.limits import CHUNK_SEGMENTS
from syscomb.core.records import Result
from syscomb.kafka.transport.broker import Broker
from syscomb.kafka.transport.reader import Reader
from syscomb.kafka.transport.stage import KafkaRecord
from syscomb.kafka.transport.topics import Topic
from syscomb.kafka.wire.convert import chunk_of, result_from_wire
from syscomb.kafka.wire.messages import BadRecordError, Message, decode

Report = Callable[[str, float, float | None], None]

_CLOCK_SKEW_SECONDS = 600


def new_job_id() -> str:
    """It starts with the time, which tells a later reader where in the topic to begin."""
    return f"job-{int(time.time())}-{secrets.token_hex(4)}"


@dataclass(slots=True)
class _Chunk:
    size: int = CHUNK_SEGMENTS
    arrived: int = 0  # a bit per segment
    spooled: list[tuple[int, int]] = field(default_factory=list)  # start and length of each record in the spool
    failure: str | None = None  # of its first failed segment
    lost: str | None = None

    @property
    def is_whole(self) -> bool:
        return self.arrived.bit_count() >= self.size


class JobLog:
    """Chunks finish in any order, so their records wait in a temporary file, not in memory."""

    def __init__(self, broker: Broker, topic: Topic, job_id: str) -> None:
        self.id = job_id
        self.digests: dict[int, str] = {}  # of the chunks that have been sent
        self.size: int | None = None  # segments; known once all have been sent
        self._key = job_id.encode()
        self._is_open = False
        self._done = 0  # segments
        self._chunks: dict[int, _Chunk] = defaultdict(_Chunk)
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        self._reader = Reader(broker, topic, [topic.partition_of(self._key)])
        if started := re.fullmatch(r"job-(\d{10})-[0-9a-f]{8}", job_id):
            self._reader.skip_to_time((int(started[1]) - _CLOCK_SKEW_SECONDS) * 1000)

    def start_afresh(self) -> None:
        self._reader.skip_to_end()

    def read_history(self) -> None:
        self._take(self._reader.read_to_end())
        # Retention removes the oldest records first, and a job's oldest is the event that opens it.
        if not self._is_open:
            raise SyscombError(f"the job {self.id} is unknown or has expired; check its id, or submit it again")

    def has_finished(self, number: int) -> bool:
        return self._chunks[number].is_whole and not self._chunks[number].failure

    def results(self, timeout: float, allow_failed: bool, report: Report) -> Iterator[Result]:
        """All results in order. `timeout` is the longest wait, in seconds, with no news of the job."""
        if self.size is None:
            raise SyscombError(
                f"the job {self.id} was not sent to its end; run `syscomb submit` with --resume {self.id}"
            )
        for number in range(-(-self.size // CHUNK_SEGMENTS)):
            last_news = time.monotonic()
            while not (chunk := self._chunks[number]).is_whole:
                if chunk.lost:
                    raise self._failed(f"lost its chunk from segment {number * CHUNK_SEGMENTS + 1}: {chunk.lost}")
                if self._take(self._reader.poll()):
                    last_news = time.monotonic()
                elif time.monotonic() - last_news > timeout:
                    raise SyscombError(
                        f"no results for {timeout:g} s; check that the workers and the LM pool run, "
                        f"then run `syscomb collect {self.id}`"
                    )
                report("combining", self._done, self.size)
            if chunk.failure and not allow_failed:
                raise self._failed(f"failed at {chunk.failure}")
            yield from self._unspool(chunk)

    def close(self) -> None:
        self._reader.close()
        self._spool.close()

    def _failed(self, what: str) -> SyscombError:
        return SyscombError(f"the job {what}; once that is mended, submit it with --resume {self.id}")

    def _take(self, records: Iterable[KafkaRecord]) -> bool:
        """Whether any was of this job."""
        is_news = False
        for record in records:
            if record.key == self._key:
                with suppress(BadRecordError):
                    message = decode(record.value, "job_event", "result_batch")
                    if message["type"] == "job_event":
                        self._note_event(message)
                    else:
                        self._note_results(message, record.value)
                    is_news = True
        return is_news

    def _note_event(self, message: Message) -> None:
        match message["event"]:
            case "opened":
                self._is_open = True
            case "resumed":  # the unfinished and the spoilt chunks are sent again
                for number, chunk in list(self._chunks.items()):
                    if chunk.failure or not chunk.is_whole:
                        self._done -= self._chunks.pop(number).arrived.bit_count()
            case "chunk_sent":
                self.digests[message["count"]] = message["detail"]
            case "chunk_lost":
                self._chunks[message["count"]].lost = message["detail"]
            case "sealed":
                self.size = message["count"]

    def _note_results(self, message: Message, value: bytes) -> None:
        chunk = self._chunks[chunk_of(message["job"])]
        chunk.size, before = message["job"]["chunk_size"], chunk.arrived
        for row in message["results"]:
            bit = 1 << row["index"] % CHUNK_SEGMENTS
            if row["status"] == "failed" and not chunk.arrived & bit:
                chunk.failure = chunk.failure or f"segment {row['index'] + 1}: {row['error']}"
            chunk.arrived |= bit
        if chunk.arrived != before:
            self._done += (chunk.arrived ^ before).bit_count()
            try:
                chunk.spooled.append((self._spool.seek(0, 2), self._spool.write(value)))
            except OSError as error:
                cause = f"{tempfile.gettempdir()}: cannot hold the job's results ({error.strerror})"
                raise SyscombError(f"{cause}; make room or set TMPDIR, then run `syscomb collect {self.id}`") from None

    def _unspool(self, chunk: _Chunk) -> Iterator[Result]:
        rows: dict[int, Message] = {}
        for start, length in chunk.spooled:
            self._spool.seek(start)
            for row in msgpack.unpackb(self._spool.read(length))["results"]:
                rows.setdefault(row["index"], row)  # the first result counts
        return (result_from_wire(rows[index]) for index in sorted(rows))
