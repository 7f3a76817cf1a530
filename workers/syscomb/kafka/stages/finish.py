"""The finish stage of live requests: candidates in, results out."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from syscomb.combiner.finish.finisher import Finisher
from syscomb.combiner.finish.length import RecentLengths
from syscomb.core.profile import Profile
from syscomb.core.records import Candidates, Result
from syscomb.kafka import metrics
from syscomb.kafka.stages.failures import dead_letter, isolate, salvage_caller
from syscomb.kafka.stages.profiles import Profiles
from syscomb.kafka.stages.scorers import Scorers
from syscomb.kafka.transport import topics
from syscomb.kafka.transport.outbox import BATCH_SEGMENTS, Outbox
from syscomb.kafka.transport.stage import KafkaRecord, Lane, Stage
from syscomb.kafka.wire.convert import candidates_from_wire, result_to_wire
from syscomb.kafka.wire.messages import BadRecordError, Message, decode, now_ms
from syscomb.models.case.model import restore_texts
from syscomb.models.files import open_case_model


class Finishers:
    """One profile's finisher for each lane, and the lengths of its recent live results."""

    def __init__(self, lanes: Sequence[Lane], scorers: Scorers, profile: Profile) -> None:
        self.profile = profile
        self.recent = RecentLengths(profile.length_ratio)
        self._finishers = {
            lane: Finisher(profile, scorers.open(profile.but(language_models=(), scorers=()), lane)) for lane in lanes
        }
        if profile.case_model:  # its search is the only kernel of this stage
            restore_texts(open_case_model(profile.case_model), ["the first words"], [None], None)

    def finish(self, candidates: Sequence[Candidates], lane: Lane, offset: float) -> list[Result | BadRecordError]:
        metrics.LENGTH_OFFSET.labels(lane).set(offset)
        return isolate(partial(self._finishers[lane].finish, offset=offset, lm_optional=lane == "live"), candidates)


def failed_result(result_id: str | None, error: BadRecordError) -> Result:
    return Result(text="", id=result_id, status="failed", error=str(error), risk=1.0)


def expect_results(lane: Lane) -> None:
    metrics.LENGTH_OFFSET.labels(lane)
    metrics.count_results(lane, [])


class LiveFinish(Stage):
    max_records = BATCH_SEGMENTS

    def __init__(self, profiles: Profiles[Finishers], adapt_length: bool | None) -> None:
        super().__init__("finish", "live", topics.CANDIDATES, [topics.RESULTS])
        self._profiles = profiles
        self._adapt_length = adapt_length
        self._observing = threading.Lock()  # in `worker all`, three threads share this stage
        self._end_to_end = metrics.END_TO_END_SECONDS.labels(self.lane)
        self._fallbacks = metrics.LM_FALLBACKS.labels(self.name)
        expect_results(self.lane)

    def handle(self, records: Sequence[KafkaRecord], outbox: Outbox) -> None:
        batches: dict[Finishers, list[tuple[KafkaRecord, Message, Candidates]]] = defaultdict(list)
        for record in records:
            message: Message = {}
            try:
                message = record.message or decode(record.value, "candidates")
                if not message.get("id"):
                    raise BadRecordError("malformed", "live candidates need an 'id'")
                candidates = candidates_from_wire(message["items"][0])
                batches[self._finishers_for(candidates, message)].append((record, message, candidates))
            except BadRecordError as error:
                self._reject(record, message or error.salvage, error, outbox)
        for finishers, batch in batches.items():
            all_candidates = [candidates for _, _, candidates in batch]
            if finishers.profile.adapts(self._adapt_length):
                with self._observing:
                    finishers.recent.observe(all_candidates)
            outcomes = finishers.finish(all_candidates, self.lane, finishers.recent.offset)
            for (record, message, candidates), outcome in zip(batch, outcomes, strict=True):
                try:
                    if isinstance(outcome, BadRecordError):
                        raise outcome
                    self._fallbacks.inc("lm" in outcome.degraded and "lm" not in candidates.degraded)
                    self._publish(record, message, outcome, outbox)
                except BadRecordError as error:
                    self._reject(record, message, error, outbox)

    def _finishers_for(self, candidates: Candidates, message: Message) -> Finishers:
        """The version of the profile that decoded them or, while a change spreads among workers, the one at hand."""
        if candidates.error:
            return self._profiles.named(None)
        return self._profiles.with_hash(candidates.profile_hash) or self._profiles.named(message.get("profile"))

    def _publish(self, record: KafkaRecord, caller: Message, result: Result, outbox: Outbox) -> None:
        fields = {
            **result_to_wire(result),
            "metadata": caller.get("metadata"),
        }
        fields |= {name: caller[name] for name in ("token", "outputs") if caller.get(name) is not None}
        outbox.add(topics.RESULTS, caller["id"], "result", fields, record.headers)
        if reply_to := caller.get("reply_to"):
            outbox.add_reply(reply_to)
        metrics.count_results(self.lane, [(result.status, result.risk, result.set_aside, result.degraded)])
        self._end_to_end.observe(max(0, now_ms() - (caller.get("created") or record.timestamp)) / 1000)

    def _reject(self, record: KafkaRecord, message: Message, error: BadRecordError, outbox: Outbox) -> None:
        dead_letter(self, record, error, outbox)
        if caller := salvage_caller(record, message):
            self._publish(record._replace(headers=caller[1]), caller[0], failed_result(caller[0]["id"], error), outbox)
