"""The Prometheus series of the engines and the judge, which are read from their own counts at each scrape."""

from collections.abc import Iterator, Mapping

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from syscomb.core.verdicts import JUDGE
from syscomb.kafka import metrics
from syscomb.remote.service_queue import ServiceQueue

_COUNTS = {
    "characters": "Source characters sent to the engine, retries included",
    "calls": "Calls to the engine, retries included",
    "cached": "Texts that the cache answered",
    "failures": "Texts that got no answer",
    "input_tokens": "Tokens that an LLM was sent",
    "output_tokens": "Tokens that an LLM wrote",
}
_watched: dict[str, ServiceQueue] = {}


class _Queues(Collector):
    def collect(self) -> Iterator[Metric]:
        for count, summary in _COUNTS.items():
            family = CounterMetricFamily(f"syscomb_engine_{count}", summary, labels=["engine"])
            for name, queue in _watched.items():
                family.add_metric([name], getattr(queue.usage, count))
            yield family
        cost = CounterMetricFamily(
            "syscomb_engine_cost_dollars", "US dollars, if the price is known", labels=["engine"]
        )
        for name, queue in _watched.items():
            if queue.price:
                cost.add_metric([name], queue.usage.cost or 0.0)
        yield cost
        resting = GaugeMetricFamily("syscomb_engine_resting", "1 while the engine is left out", labels=["engine"])
        for name, queue in _watched.items():
            resting.add_metric([name], queue.limiter.refusal() is not None)
        yield resting


metrics.REGISTRY.register(_Queues())


def watch_queues(queues: Mapping[str, ServiceQueue]) -> None:
    metrics.name_engines(queues.keys() - {JUDGE})
    _watched.update(queues)
