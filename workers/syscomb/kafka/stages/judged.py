"""Puts the judge before a combine stage. A record goes on when its verdicts have come, whatever its place."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from syscomb.core.errors import SyscombError
from syscomb.core.threads import BackgroundLoop
from syscomb.kafka.stages.combine import Decoders, checked_segment
from syscomb.kafka.stages.in_flight import MAX_IN_FLIGHT, BackgroundStage
from syscomb.kafka.stages.profiles import Profiles
from syscomb.kafka.transport.outbox import Outbox
from syscomb.kafka.transport.stage import KafkaRecord, Stage
from syscomb.kafka.wire.convert import judgement_to_wire
from syscomb.kafka.wire.messages import Message, decode, now_ms
from syscomb.pipeline.state import Run
from syscomb.remote.requests import Caller

if TYPE_CHECKING:
    from syscomb.pipeline.flow import Pipeline

_log = logging.getLogger(__name__)

JUDGE_MS = 15_000  # for a live request that names no deadline, from when its outputs were complete
_MAX_JOB_RECORDS = 32  # in flight, of up to 100 segments each


class Judged(BackgroundStage[KafkaRecord]):
    """With no `pipeline` it only passes records on, but still knows the bookmarks of a worker that had a judge."""

    def __init__(
        self, then: Stage, profiles: Profiles[Decoders], pipeline: "Pipeline | None", loop: BackgroundLoop | None
    ) -> None:
        super().__init__(then.name, then.lane, then.reads, then.writes, then.group)
        self._then, self._profiles, self._pipeline, self._loop = then, profiles, pipeline, loop
        self._room = MAX_IN_FLIGHT if then.lane == "live" else _MAX_JOB_RECORDS
        self._run_for = lru_cache(maxsize=16)(lambda decoders: Run.without_models(decoders.profile))
        self.max_records = then.max_records
        if pipeline:
            self.max_records = self.max_transaction_records = min(then.max_records, self._room)

    def handle(self, records: Sequence[KafkaRecord], outbox: Outbox) -> None:
        due = list(filter(self._is_due, records))
        if self._pipeline and self._loop:
            for record in due:
                self._start(record, self._loop.run(self._judged(self._pipeline, record)))
        elif due:
            self._then.handle(due, outbox)

    def collect(self, outbox: Outbox) -> None:
        if judged := [record for _, record in self._take_done()]:
            self._then.handle(judged, outbox)

    def oldest_needed(self, partition: int, position: int) -> int:
        return self._partitions[partition].oldest_needed(position)

    async def _judged(self, pipeline: "Pipeline", record: KafkaRecord) -> KafkaRecord:
        """A bad record goes on as it is, since the next stage knows how to refuse it."""
        try:
            message = decode(record.value, "segment", *["segment_batch"] * (self.lane == "job"))
            wires = message.get("segments", [message])
            answers = await pipeline.judge(list(map(checked_segment, wires)), self._run(record, message))
        except SyscombError:
            return record
        except Exception as error:  # its message may quote the user's text
            _log.error("%s while judging %s:%d:%d", type(error).__name__, *record[:3])
            return record
        for wire, each in zip(wires, answers, strict=True):
            wire |= judgement_to_wire(each.segment)
        return record._replace(message=message)

    def _run(self, record: KafkaRecord, message: Message) -> Run:
        if self.lane == "live":
            deadline = message.get("deadline") or record.timestamp + JUDGE_MS
            decoders = self._profiles.named(message.get("profile"), message.get("options"))
            return self._run_for(decoders).live(max(0, deadline - now_ms()) / 1000)
        if not (job := message.get("job")):
            raise SyscombError("it belongs to no job")
        run = self._run_for(self._profiles.pinned(job["profile_hash"]))
        return replace(run, caller=Caller(job["id"], outlasts_outages=True))
