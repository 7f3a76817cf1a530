"""The combine stage of jobs: segments in, and candidates out or, in `worker all`, results."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from syscomb.core.limits import CHUNK_SEGMENTS
from syscomb.core.records import Candidates, Segment
from syscomb.kafka import metrics
from syscomb.kafka.stages.combine import Decoders, checked_segment
from syscomb.kafka.stages.failures import dead_letter, reject_job_record
from syscomb.kafka.stages.job_finish import JobFinish, must_be_gathered
from syscomb.kafka.stages.profiles import Profiles
from syscomb.kafka.transport import topics
from syscomb.kafka.transport.outbox import BATCH_SEGMENTS, Outbox
from syscomb.kafka.transport.stage import LIVE_FIRST, KafkaRecord, Stage
from syscomb.kafka.wire.convert import candidates_to_wire, chunk_key, segment_to_wire
from syscomb.kafka.wire.messages import BadRecordError, Message, decode, encode


class _JobSegment(NamedTuple):
    record: KafkaRecord
    job: Message  # the position of its record
    position: int
    segment: Segment


_Decoded = list[tuple[_JobSegment, Candidates]]


class JobCombine(Stage):
    """With `finish`, only the parts of a chunk that must wait for its other parts go to `job-candidates`."""

    def __init__(self, profiles: Profiles[Decoders], finish: JobFinish | None = None) -> None:
        super().__init__("combine", "job", topics.JOB_SEGMENTS, [topics.JOB_CANDIDATES, topics.JOB_RESULTS])
        self._profiles = profiles
        self._finish = finish
        for series in metrics.SEGMENTS, metrics.UNKNOWN_ENGINES:
            series.labels(self.lane)
        for series in metrics.LM_WAITS, metrics.CHUNKS_LOST:
            series.labels(self.name)

    def handle(self, records: Sequence[KafkaRecord], outbox: Outbox) -> None:
        for (decoders, _), items in self._by_chunk(records, outbox).items():
            job, batches = items[0].job, self._decode(decoders, items, outbox)
            finishers = self._finish and self._finish.profiles.with_hash(job["profile_hash"])
            is_whole = len({item.position for item in items}) == job["chunk_size"]
            if self._finish and finishers and (is_whole or not must_be_gathered(job)):
                for batch in [list(chain.from_iterable(batches))] if must_be_gathered(job) else batches:
                    decoded = {item.position: (item.record, candidates) for item, candidates in batch}
                    self._finish.finish_at_once(finishers, job, decoded, outbox)
                continue
            for batch in batches:
                if misfits := self._pass_on(job, batch, outbox):
                    self._pass_on(job, [(item, self._fail(item, error, outbox)) for item, error in misfits], outbox)

    def _by_chunk(
        self, records: Sequence[KafkaRecord], outbox: Outbox
    ) -> dict[tuple[Decoders, str], list[_JobSegment]]:
        """Whether they came one to a record or many."""
        chunks: dict[tuple[Decoders, str], list[_JobSegment]] = defaultdict(list)
        for record in records:
            try:
                items = _read_job_segments(record)
                chunks[self._profiles.pinned(items[0].job["profile_hash"]), chunk_key(items[0].job)] += items
            except BadRecordError as error:
                reject_job_record(self, record, error, outbox)
        return chunks

    def _decode(self, decoders: Decoders, items: Sequence[_JobSegment], outbox: Outbox) -> Iterator[_Decoded]:
        adapt_length, documents = (bool(items[0].job.get(name)) for name in ("adapt_length", "documents"))
        for start in range(0, len(items), BATCH_SEGMENTS):
            LIVE_FIRST.give_way()
            batch = items[start : start + BATCH_SEGMENTS]
            outcomes = decoders.decode([item.segment for item in batch], self.lane, adapt_length, documents)
            yield [
                (item, self._fail(item, outcome, outbox) if isinstance(outcome, BadRecordError) else outcome)
                for item, outcome in zip(batch, outcomes, strict=True)
            ]

    def _fail(self, item: _JobSegment, error: BadRecordError, outbox: Outbox) -> Candidates:
        """A failed segment goes on as a placeholder, so that its chunk can still be finished."""
        alone = {**segment_to_wire(item.segment), "id": str(item.position), "job": {**item.job, "index": item.position}}
        dead_letter(self, item.record._replace(value=encode("segment", alone), message=None), error, outbox)
        return Candidates([], id=item.segment.id, error=str(error))

    def _pass_on(self, job: Message, batch: _Decoded, outbox: Outbox) -> list[tuple[_JobSegment, BadRecordError]]:
        """Returns those that do not fit."""
        rows = [(item, candidates_to_wire(candidates, item.position)) for item, candidates in batch]

        def wrap(part: Sequence[tuple[_JobSegment, Message]]) -> Message:
            return {"job": job, "items": [row for _, row in part]}

        misfits = outbox.add_rows(topics.JOB_CANDIDATES, chunk_key(job), "candidates", rows, wrap)
        return [(item, error) for (item, _), error in misfits]


def _read_job_segments(record: KafkaRecord) -> list[_JobSegment]:
    message = record.message or decode(record.value, "segment", "segment_batch")
    job, wires = message.get("job"), message.get("segments", [message])
    if not job or job["index"] % CHUNK_SEGMENTS + len(wires) > job["chunk_size"]:
        raise BadRecordError("malformed", "a job's segment needs 'job', with an index that lies inside its chunk")
    return [_JobSegment(record, job, index, checked_segment(wire)) for index, wire in enumerate(wires, job["index"])]
