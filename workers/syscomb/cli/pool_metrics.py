"""The LM pool's Prometheus metrics."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from syscomb.models.pool.protocol import FAILED, LACKING, OK, REFUSED
from syscomb.models.pool.server import Observer, Pool

_PREFIX = "syscomb_lm_pool_"
_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0)


class PoolMetrics(Observer):
    def __init__(self, pool: Pool, registry: CollectorRegistry) -> None:
        requests = Counter(f"{_PREFIX}requests", "Requests answered", ["outcome"], registry=registry)
        self._requests = {status: requests.labels(status.decode()) for status in (OK, LACKING, REFUSED, FAILED)}
        self._sentences = Counter(f"{_PREFIX}sentences", "Sentences scored", registry=registry)
        self._seconds = Histogram(f"{_PREFIX}request_seconds", "Time to score", buckets=_SECONDS, registry=registry)
        self._restarts = Counter(f"{_PREFIX}restarts", "Scoring processes replaced", registry=registry)
        Gauge(f"{_PREFIX}processes", "Scoring processes", registry=registry).set(pool.processes)
        Gauge(f"{_PREFIX}busy_processes", "Processes at work", registry=registry).set_function(lambda: pool.busy)
        waiting = Gauge(f"{_PREFIX}waiting_segments", "Segments that wait for a scorer", ["scorer"], registry=registry)
        for rater in pool.desk.raters.values():
            waiting.labels(rater.plate.name).set_function(rater.__len__)

    def answered(self, status: bytes, sentences: int, seconds: float) -> None:
        self._requests[status].inc()
        if status == OK:
            self._sentences.inc(sentences)
            self._seconds.observe(seconds)

    def restarted(self) -> None:
        self._restarts.inc()
