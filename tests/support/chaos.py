"""Live traffic through a pipeline whose processes and broker are killed, added and removed meanwhile."""

import random
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from functools import partial
from operator import itemgetter

from support.cluster import Cluster, await_ready, wait_until
from support.traffic import Feed, Tap

_STAGES = "join", "combine", "finish"
_DEADLINE_SECONDS = 600  # longer than any outage
_SPREAD = 40  # requests that start while one's outputs trickle in, so that every crash finds some half joined


class _Havoc:
    def __init__(self, kafka, cluster, profile, models, seed):
        self._kafka, self._draw = kafka, random.Random(seed)
        self._start = {"pool": partial(cluster.start_pool, models)}
        for stage in _STAGES:
            self._start[stage] = partial(cluster.start, "worker", stage, "--profile", profile, "--lane", "live")
        self._running = {kind: [start()] for kind, start in self._start.items()}
        self.settle()

    def plan(self, rounds, resized):
        steps = [(self.kill, kind) for kind in self._start] + [(self.add_and_remove, stage) for stage in resized]
        steps = [*steps * rounds, (self.restart, "broker")]
        self._draw.shuffle(steps)
        return steps

    def settle(self):
        await_ready(*(process for processes in self._running.values() for process in processes))

    def kill(self, kind):
        self._running[kind].pop().kill()
        self._running[kind].append(self._start[kind]())

    def add_and_remove(self, stage):
        self._running[stage].append(self._start[stage]())
        self.settle()
        time.sleep(self._draw.uniform(1, 2))  # the partitions move in a second round
        self._running[stage].pop(self._draw.randrange(2)).stop()

    def restart(self, _):
        self._kafka.stop()
        self._kafka.start()


def _send_traffic(feed, segments, gate, draw):
    """One request per unit of `gate`, with its outputs spread among those of its neighbours."""
    waiting = []
    for number, (source, outputs) in enumerate(segments):
        gate()
        times = feed.request(f"r{number}", outputs, _DEADLINE_SECONDS, source=source)
        waiting += [(f"r{number}", engine, text, times) for engine, text in outputs.items()]
        while len(waiting) > (_SPREAD * len(outputs) if number < len(segments) - 1 else 0):
            request_id, engine, text, times = waiting.pop(draw.randrange(len(waiting)))
            feed.output(request_id, engine, text, **times)
    feed.flush()


def run_chaos(
    kafka, folder, segments, profile, models, *, exactly_once, rounds=1, resized=_STAGES, seed=0, log=lambda line: None
):
    """Count what became of the requests. Traffic is paced so that each fault gets an equal share of it."""
    settings = {"exactly_once": exactly_once, "session_timeout": 3}
    with Cluster(kafka.bootstrap, folder, partitions=4, **settings) as cluster:
        havoc = _Havoc(kafka, cluster, profile, models, seed)
        feed = cluster.enter_context(closing(Feed(cluster.broker)))
        tap = cluster.enter_context(closing(Tap(cluster.broker, "results", itemgetter("status", "degraded"))))
        joined = cluster.enter_context(
            closing(Tap(cluster.broker, "segments", lambda segment: len(segment["outputs"])))
        )
        steps = havoc.plan(rounds, resized)
        share = -(-len(segments) // len(steps))
        allowance = threading.Semaphore(0)

        def gate():
            allowance.acquire()
            time.sleep(4 / share)  # a share lasts about four seconds

        sender = threading.Thread(target=_send_traffic, args=(feed, segments, gate, random.Random(seed)), daemon=True)
        sender.start()
        for action, target in steps:
            allowance.release(share)
            time.sleep(1)
            log(f"{action.__name__} {target}, with {len(tap.messages)} results so far")
            action(target)
            havoc.settle()
        sender.join()
        with suppress(TimeoutError):
            wait_until(lambda: len(tap.messages) == len(segments), "all results", 120)
        time.sleep(2)  # for duplicates
        results = tap.all()
        return Counter(
            requests=len(segments),
            lost=len(segments) - len(tap.messages),
            failed=sum(status == "failed" for status, _ in results),
            joined_short=sum(count < len(segments[0][1]) for count in joined.all()),
            duplicates=len(results) - len(tap.messages),
            without_lm=sum("lm" in degraded for _, degraded in results),
        )
