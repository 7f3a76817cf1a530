"""The workers' Prometheus series. monitoring/README.md explains each."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, disable_created_metrics

from syscomb.core.limits import MAX_ENGINES
from syscomb.core.records import Candidates, Status
from syscomb.pipeline.join import Fate, Outcome

disable_created_metrics()
REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 2.5, 5, 10, 30, 60)
_CHANCES = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8)
_STAGE = ("stage", "lane")


def _counter(name: str, summary: str, *labels: str) -> Counter:
    return Counter(f"syscomb_{name}", summary, labels, registry=REGISTRY)


def _gauge(name: str, summary: str, *labels: str) -> Gauge:
    return Gauge(f"syscomb_{name}", summary, labels, registry=REGISTRY)


def _histogram(name: str, summary: str, *labels: str) -> Histogram:
    return Histogram(f"syscomb_{name}_seconds", summary, labels, registry=REGISTRY, buckets=_SECONDS)


READY = _gauge("ready", "1 while the lane is in its group and reaches the broker", *_STAGE)
RECORDS = _counter("records", "Records read", *_STAGE)
BATCH_SECONDS = _histogram("batch", "Time to handle one batch of records", *_STAGE)
LAG = _gauge("lag_records", "Records not yet read in this worker's partitions", *_STAGE)
UNACKNOWLEDGED = _gauge("unacknowledged_bytes", "Output that the broker has not yet acknowledged", *_STAGE)
REBALANCES = _counter("rebalances", "Times that partitions were gained or lost", *_STAGE)
COMMIT_FAILURES = _counter("commit_failures", "Offset commits that were refused", *_STAGE)
RECONNECTS = _counter("reconnects", "Times that a Kafka error made the lane start again from its last commit", *_STAGE)
DEAD_LETTERS = _counter("dead_letters", "Records sent to the dead letters", *_STAGE, "reason")

JOINS = _counter("joins", "Requests closed", "outcome")
OPEN_REQUESTS = _gauge("open_requests", "Requests that wait for outputs", "stage")
OUTPUTS = _counter("engine_outputs", "What became of each output that came or was expected", "engine", "outcome")
MISROUTED = _counter("misrouted", "Inbox records that were in the wrong partition", "engine")
SKIPPED_REQUESTS = _counter("engine_skipped", "Requests that were past their deadline when read", "engine")

SEGMENTS = _counter("segments", "Segments decoded", "lane")
AGREEMENT = _counter("engine_agreement", "Sum over votes of an engine's similarity to the result, 0 to 1", "engine")
VOTES = _counter("engine_votes", "Segments on which an engine voted", "engine")
SET_ASIDE = _counter("engine_set_aside", "Results in which an engine was not heard", "engine", "reason")
UNKNOWN_ENGINES = _counter("unknown_engine_votes", "Votes of engines that the profile does not name", "lane")

RESULTS = _counter("results", "Results published", "lane", "status")
MARKS = _counter("marks", "Results with a mark, such as major_error or unjudged", "lane", "mark")
RISK = Histogram("syscomb_risk", "Results' chance of a major error", ["lane"], registry=REGISTRY, buckets=_CHANCES)
END_TO_END_SECONDS = _histogram("end_to_end", "From a request's creation to its result", "lane")
LENGTH_OFFSET = _gauge("length_offset", "The word-count offset that was last applied", "lane")
CHUNKS_LOST = _counter("chunks_lost", "Chunks of jobs that were given up", "stage")

LM_SECONDS = _histogram("lm", "Time for one batch of language-model scores", *_STAGE)
LM_FALLBACKS = _counter("lm_fallbacks", "Live segments that went on without a language model or scorer", "stage")
LM_WAITS = _counter("lm_waits", "Times that a job's batch was put back to wait for the LM pool", "stage")
PROFILE_STALE = _gauge("profile_stale", "1 if the file changed but could not be loaded", "profile")

HTTP_REQUESTS = _counter("http_requests", "Requests that `serve` has answered", "route", "status")
HTTP_SECONDS = _histogram("http", "Time to answer a request", "route")
HTTP_IN_FLIGHT = _gauge("http_in_flight", "Texts and segments in the requests being served")
HTTP_HELD_BYTES = _gauge("http_held_bytes", "Bytes in the bodies of the requests being served")
RESULT_BYTES = _gauge("gateway_read_bytes", "Bytes of results that a gateway has read since it started")

_configured_engines: set[str] = set()
_other_engines: set[str] = set()
_reasons: set[str] = set()
_marks: set[str] = set()
_MAX_REASONS = 64  # more than this release has; they come over the queue, perhaps from another


def name_engines(engines: Iterable[str]) -> None:
    """Give a profile's engines labels of their own."""
    _configured_engines.update(engines)


def engine_label(engine: str) -> str:
    """Anyone can invent an engine, so only the first few that no profile names get their own series."""
    return engine if engine in _configured_engines else _bounded(engine, _other_engines, MAX_ENGINES)


def _bounded(value: str, seen: set[str], most: int) -> str:
    if len(seen) < most:
        seen.add(value)
    return value if value in seen else "other"


def expect_joins() -> None:
    """Start the counters at zero, so that Prometheus sees the first of each as an increase."""
    for outcome in get_args(Outcome):
        JOINS.labels(outcome)


@cache
def _output_counters(label: str) -> dict[Fate, Counter]:
    """All of an engine's counters start together, for the same reason."""
    MISROUTED.labels(label)
    return {fate: OUTPUTS.labels(label, fate) for fate in get_args(Fate)}


def count_output(engine: str, fate: Fate, count: int = 1) -> None:
    _output_counters(engine_label(engine))[fate].inc(count)


@cache
def _result_counters(lane: str) -> dict[str, Counter]:
    for mark in "major_error", "unjudged", "repaired":
        MARKS.labels(lane, mark)
    return {status: RESULTS.labels(lane, status) for status in get_args(Status)}


def count_results(lane: str, results: Iterable[tuple[str, float, Mapping[str, str], Sequence[str]]]) -> None:
    """Each is a status, a risk, a `set_aside` and marks. With none, the counters start at zero."""
    counters, risks = _result_counters(lane), RISK.labels(lane)
    for status, risk, set_aside, marks in results:
        counters[status].inc()
        for mark in marks:
            MARKS.labels(lane, _bounded(mark, _marks, _MAX_REASONS)).inc()
        if status != "failed":
            risks.observe(risk)
        for engine, reason in set_aside.items():
            SET_ASIDE.labels(engine_label(engine), _bounded(reason, _reasons, _MAX_REASONS)).inc()


@cache
def _vote_counters(label: str) -> tuple[Counter, Counter]:
    return VOTES.labels(label), AGREEMENT.labels(label)


def count_decoded(decoded: Sequence[Candidates], lane: str, profile_engines: Collection[str]) -> None:
    agreements = defaultdict(list)
    for candidates in decoded:
        for engine, agreement in zip(candidates.engines, candidates.agreement, strict=False):
            agreements[engine].append(agreement)
    for engine, values in agreements.items():
        votes, agreement_sum = _vote_counters(engine_label(engine))
        votes.inc(len(values))
        agreement_sum.inc(sum(values))
        if profile_engines and engine not in profile_engines:
            UNKNOWN_ENGINES.labels(lane).inc(len(values))
    SEGMENTS.labels(lane).inc(len(decoded))
    LM_FALLBACKS.labels("combine").inc(sum("lm" in each.degraded or "scorer" in each.degraded for each in decoded))
