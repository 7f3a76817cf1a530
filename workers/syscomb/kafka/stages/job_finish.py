"""The finish stage of jobs: a chunk's candidates in, batches of results out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from syscomb.combiner.finish.length import solve_offset
from syscomb.core.records import Candidates, Result
from syscomb.kafka import metrics
from syscomb.kafka.stages.failures import dead_letter, lose_chunk, reject_job_record
from syscomb.kafka.stages.finish import Finishers, expect_results, failed_result
from syscomb.kafka.stages.gathering import GatheringStage
from syscomb.kafka.stages.profiles import Profiles
from syscomb.kafka.transport import topics
from syscomb.kafka.transport.outbox import Outbox
from syscomb.kafka.transport.stage import LIVE_FIRST, KafkaRecord
from syscomb.kafka.wire.convert import candidates_from_wire, chunk_key, result_to_row
from syscomb.kafka.wire.messages import BadRecordError, Message, decode
from syscomb.pipeline.deadlines import Window

Items = dict[int, tuple[KafkaRecord, Candidates]]  # by index in the job

MAX_HELD_BYTES = 32 * 2**20  # of records, in all open chunks; the rest wait in the log
_BYTES_PER_INDEX = 100


@dataclass(slots=True, kw_only=True)
class _OpenChunk(Window):
    offsets: dict[int, int] = field(default_factory=dict)  # by index in the job, the last record that had it
    held: dict[int, Items] = field(default_factory=dict)  # by offset
    held_bytes: int = 0


def must_be_gathered(job: Message) -> bool:
    """Length and documents are settled over a whole chunk, as for a file."""
    return bool(job.get("adapt_length") or job.get("documents"))


def _read_items(record: KafkaRecord) -> tuple[Message, Items]:
    message = decode(record.value, "candidates")
    if not (job := message.get("job")):
        raise BadRecordError("malformed", "a job's candidates need 'job'")
    return job, {row["index"]: (record, candidates_from_wire(row)) for row in message["items"]}


class JobFinish(GatheringStage[_OpenChunk]):
    def __init__(self, profiles: Profiles[Finishers], chunk_timeout: float) -> None:
        super().__init__("finish", "job", topics.JOB_CANDIDATES, [topics.JOB_RESULTS])
        self.profiles = profiles
        self._timeout_ms = int(chunk_timeout * 1000)
        expect_results(self.lane)
        for series in metrics.LM_WAITS, metrics.CHUNKS_LOST:
            series.labels(self.name)

    def finish_at_once(self, finishers: Finishers, job: Message, items: Items, outbox: Outbox) -> None:
        """For a whole chunk, or any part of one that need not be gathered."""
        ratio = finishers.profile.length_ratio if job.get("adapt_length") else None
        offset = solve_offset([candidates for _, candidates in items.values()], ratio) if ratio else 0.0
        self._publish(finishers, job, dict(sorted(items.items())), offset, outbox)

    def _gather(self, record: KafkaRecord, outbox: Outbox) -> None:
        LIVE_FIRST.give_way()
        windows = self.windows[record.partition]
        try:
            job, items = _read_items(record)
            finishers = self.profiles.pinned(job["profile_hash"])
        except BadRecordError as error:
            if not windows.is_replay(record.offset):
                reject_job_record(self, record, error, outbox)
            return
        if not must_be_gathered(job):
            if not windows.is_replay(record.offset):
                self.finish_at_once(finishers, job, items, outbox)
            return
        if (key := chunk_key(job)) not in windows.open:
            if not windows.may_open(record.offset):
                return
            windows.add(key, _OpenChunk(first_offset=record.offset, deadline=0))
        chunk = windows.open[key]
        chunk.offsets |= dict.fromkeys(items, record.offset)
        if self._held_bytes() + len(record.value) <= MAX_HELD_BYTES:
            chunk.held[record.offset] = items
            chunk.held_bytes += len(record.value)
        windows.grow(chunk, _BYTES_PER_INDEX * len(items))
        windows.set_deadline(key, record.timestamp + self._timeout_ms)
        if len(chunk.offsets) >= job["chunk_size"]:
            self._finish_chunk(finishers, job, record.partition, windows.remove(key), outbox)

    def _held_bytes(self) -> int:
        return sum(chunk.held_bytes for windows in self.windows.values() for chunk in windows.open.values())

    def _finish_chunk(
        self, finishers: Finishers, job: Message, partition: int, chunk: _OpenChunk, outbox: Outbox
    ) -> None:
        def parts() -> Iterator[Items]:
            return self._parts(partition, chunk)

        try:
            if job.get("documents") or chunk.held.keys() >= set(chunk.offsets.values()):
                self.finish_at_once(
                    finishers, job, {index: item for part in parts() for index, item in part.items()}, outbox
                )
                return
            # Twice through the log, so that only one record of a large chunk is in memory at a time.
            all_candidates = (candidates for part in parts() for _, candidates in part.values())
            offset = solve_offset(all_candidates, finishers.profile.length_ratio)
            for part in filter(None, parts()):
                LIVE_FIRST.give_way()
                self._publish(finishers, job, part, offset, outbox)
        except BadRecordError as error:
            lose_chunk(self, chunk_key(job), str(error), outbox)

    def _parts(self, partition: int, chunk: _OpenChunk) -> Iterator[Items]:
        """Each of its segments once, a record at a time."""

        def last_copies(offset: int, items: Items) -> Items:
            return {index: item for index, item in items.items() if chunk.offsets[index] == offset}

        yield from (last_copies(offset, items) for offset, items in chunk.held.items())
        if waiting := set(chunk.offsets.values()) - chunk.held.keys():
            for record in self.recall(partition, frozenset(waiting)):
                waiting.remove(record.offset)
                yield last_copies(record.offset, _read_items(record)[1])
        if waiting:
            raise BadRecordError("expired", "part of it expired before the rest came")

    def _cut_short(self, partition: int, key: str, why: Literal["deadline", "overflow"], outbox: Outbox) -> None:
        # Finishing part of a chunk would give other text than the file does.
        self.windows[partition].remove(key)
        cause = "the rest of it did not come in time" if why == "deadline" else "hundreds of chunks were open at once"
        lose_chunk(self, key, cause, outbox)

    def _publish(self, finishers: Finishers, job: Message, items: Items, offset: float, outbox: Outbox) -> None:
        def row(index: int, outcome: Result | BadRecordError) -> Message:
            if isinstance(outcome, BadRecordError):
                record, candidates = items[index]
                dead_letter(self, record, outcome, outbox)
                outcome = failed_result(candidates.id, outcome)
            return result_to_row(outcome, index)

        def add(rows: Sequence[Message]) -> list[tuple[Message, BadRecordError]]:
            # Keyed by the job alone, so that its client reads one partition.
            return outbox.add_rows(
                topics.JOB_RESULTS, job["id"], "result_batch", rows, lambda part: {"job": job, "results": part}
            )

        outcomes = finishers.finish([candidates for _, candidates in items.values()], self.lane, offset)
        rows = list(map(row, items, outcomes))
        for misfit, error in add(rows):
            add([row(misfit["index"], error)])
            misfit["status"] = "failed"
        counted = [(row["status"], row["risk"], row.get("set_aside", {}), row["degraded"]) for row in rows]
        metrics.count_results(self.lane, counted)
