"""The combine stage of live requests: segments in, candidates out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby

from syscomb.combiner.decoder import Decoder
from syscomb.core.errors import SyscombError
from syscomb.core.inputs import check_size
from syscomb.core.profile import Profile
from syscomb.core.records import Candidates, Segment
from syscomb.kafka import metrics
from syscomb.kafka.stages.failures import (
    MAX_CAUSE_LENGTH,
    check_context,
    dead_letter,
    isolate,
    salvage_caller,
)
from syscomb.kafka.stages.profiles import Profiles
from syscomb.kafka.stages.scorers import Scorers
from syscomb.kafka.transport import topics
from syscomb.kafka.transport.outbox import BATCH_SEGMENTS, Outbox
from syscomb.kafka.transport.stage import KafkaRecord, Lane, Stage
from syscomb.kafka.wire.convert import candidates_to_wire, echo_caller, segment_from_wire
from syscomb.kafka.wire.messages import BadRecordError, Message, Reason, decode


class Decoders:
    """One profile's decoder for each lane, compiled and ready."""

    def __init__(self, lanes: Sequence[Lane], scorers: Scorers, profile: Profile) -> None:
        self.profile = profile
        self._decoders = {lane: Decoder(profile, scorers.open(profile.but(case_model=None), lane)) for lane in lanes}
        for decoder in self._decoders.values():
            decoder.warm_up()

    def decode(
        self, segments: Sequence[Segment], lane: Lane, all_lengths: bool, documents: bool = False
    ) -> list[Candidates | BadRecordError]:
        decode = partial(
            self._decoders[lane].decode, all_lengths=all_lengths, lm_optional=lane == "live", documents=documents
        )
        # Halving a batch to find the request whose patterns take too long would run them several times.
        runs = [list(run) for _, run in groupby(segments, _run_key)] if lane == "live" else [segments]
        outcomes = [outcome for run in runs for outcome in isolate(decode, run)]
        decoded = [outcome for outcome in outcomes if isinstance(outcome, Candidates)]
        metrics.count_decoded(decoded, lane, self.profile.engines)
        return outcomes


def _run_key(segment: Segment) -> int | None:
    return id(segment) if segment.options.protect else None


def checked_segment(wire: Message) -> Segment:
    reason: Reason = "malformed"
    try:
        segment, reason = segment_from_wire(wire), "oversize"
        check_size(segment)
    except SyscombError as error:
        raise BadRecordError(reason, str(error)) from None
    return segment


def _why_unanswered(errors: Mapping[str, str]) -> str:
    causes = "; ".join(f"{engine}: {error}" for engine, error in errors.items())
    return f"every engine failed ({causes})"[:MAX_CAUSE_LENGTH] if errors else "no engine answered by the deadline"


class LiveCombine(Stage):
    max_records = BATCH_SEGMENTS

    def __init__(self, profiles: Profiles[Decoders], adapt_length: bool | None) -> None:
        super().__init__("combine", "live", topics.SEGMENTS, [topics.CANDIDATES])
        self._profiles = profiles
        self._adapt_length = adapt_length
        for series in metrics.SEGMENTS, metrics.UNKNOWN_ENGINES:
            series.labels(self.lane)
        metrics.LM_FALLBACKS.labels(self.name)

    def handle(self, records: Sequence[KafkaRecord], outbox: Outbox) -> None:
        batches: dict[Decoders, list[tuple[KafkaRecord, Message, Segment]]] = defaultdict(list)
        for record in records:
            message: Message = {}
            try:
                message = record.message or decode(record.value, "segment")
                check_context(message, record)
                if message.get("error") or not message["outputs"]:
                    cause = message.get("error") or _why_unanswered(message.get("errors") or {})
                    self._pass_on(record, message, Candidates([], error=cause), outbox)
                else:
                    segment = checked_segment(message)
                    batches[self._profiles.named(message.get("profile"), message.get("options"))].append(
                        (record, message, segment)
                    )
            except BadRecordError as error:
                self._reject(record, message or error.salvage, error, outbox)
        for decoders, batch in batches.items():
            all_lengths = decoders.profile.adapts(self._adapt_length)
            outcomes = decoders.decode([segment for _, _, segment in batch], self.lane, all_lengths)
            for (record, message, _), outcome in zip(batch, outcomes, strict=True):
                try:
                    if isinstance(outcome, BadRecordError):
                        raise outcome
                    self._pass_on(record, message, outcome, outbox)
                except BadRecordError as error:
                    self._reject(record, message, error, outbox)

    def _pass_on(self, record: KafkaRecord, segment: Message, candidates: Candidates, outbox: Outbox) -> None:
        candidates.id = segment["id"]
        # The request may have expected other engines than the profile knows.
        errors = segment.get("errors") or {}
        if absent := {*(segment.get("engines") or ()), *errors}.difference(segment.get("outputs", ())):
            reasons = {engine: "error" if engine in errors else "no_answer" for engine in sorted(absent)}
            candidates.set_aside = {**candidates.set_aside, **reasons}
        candidates.missing = sorted({*candidates.missing, *absent})
        fields = {name: segment.get(name) for name in ("id", "profile", "metadata")} | echo_caller(segment)
        fields |= {"created": segment.get("created") or record.timestamp, "items": [candidates_to_wire(candidates, 0)]}
        if segment.get("with_outputs"):
            outputs = segment["outputs"].items()
            fields["outputs"] = {name: each if isinstance(each, str) else each[0]["text"] for name, each in outputs}
        outbox.add(topics.CANDIDATES, segment["id"], "candidates", fields, record.headers)

    def _reject(self, record: KafkaRecord, message: Message, error: BadRecordError, outbox: Outbox) -> None:
        dead_letter(self, record, error, outbox)
        if caller := salvage_caller(record, message):
            self._pass_on(record._replace(headers=caller[1]), caller[0], Candidates([], error=str(error)), outbox)
