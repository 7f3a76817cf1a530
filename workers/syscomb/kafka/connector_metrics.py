"""The connectors' Prometheus series, which are read from their own counts at each scrape."""

from collections.abc import Iterator, Mapping

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from syscomb.kafka import metrics
from syscomb.remote.engine_queue import EngineQueue

_COUNTS = {
    "characters": "Source characters sent to the engine, retries included",
    "calls": "Calls to the engine, retries included",
    "cached": "Texts that the cache answered",
}
_watched: dict[str, EngineQueue] = {}


class _Queues(Collector):
    def collect(self) -> Iterator[Metric]:
        for count, summary in _COUNTS.items():
            family = CounterMetricFamily(f"syscomb_engine_{count}", summary, labels=["engine"])
            for name, queue in _watched.items():
                family.add_metric([name], getattr(queue.usage, count))
            yield family
        resting = GaugeMetricFamily("syscomb_engine_resting", "1 while the engine is left out", labels=["engine"])
        for name, queue in _watched.items():
            resting.add_metric([name], queue.limiter.refusal() is not None)
        yield resting


metrics.REGISTRY.register(_Queues())


def watch_queues(queues: Mapping[str, EngineQueue]) -> None:
    metrics.name_engines(queues)
    _watched.update(queues)
