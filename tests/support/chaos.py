"""Live traffic through a pipeline whose processes and broker are killed, added and removed meanwhile."""

import random
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from functools import partial
from itertools import cycle

from support.cluster import await_ready, wait_until
from support.traffic import Feed, Tap

SEPARATE, FUSED = ("join", "combine", "finish"), ("all",)

_DEADLINE_SECONDS = 120  # longer than the broker is away
_SPREAD = 40  # requests that start while one's outputs trickle in, so that every crash finds some half joined
_MAX_BACKLOG = 10_000  # requests
_SECONDS_PER_FAULT = 4  # the least that a fault's share of the traffic lasts


class Havoc:
    """The pool and one worker of each stage, and what can befall them."""

    def __init__(self, kafka, cluster, stages, profiles, seed=0, seconds_down=0):
        self._seconds_down = seconds_down
        self._kafka, self._stages, self._draw = kafka, stages, random.Random(seed)
        self._start = {"pool": partial(cluster.start_pool, profiles.models)}
        served = f"--profile={profiles.plain}", f"--profile={profiles.full}", "--lane=live", "--horizon=5"
        self._start |= {stage: partial(cluster.start, "worker", stage, *served) for stage in stages}
        self.running = {kind: [start()] for kind, start in self._start.items()}
        self._settle()

    def plan(self, rounds=1, resized=None):
        steps = [(self.kill, kind) for kind in self._start]
        steps += [(self.add_and_remove, stage) for stage in resized or self._stages]
        steps = [*steps * rounds, (self.restart, "broker")]
        self._draw.shuffle(steps)
        return steps

    def kill(self, kind):
        self.running[kind].pop().kill()
        time.sleep(self._seconds_down)
        self.running[kind].append(self._start[kind]())
        self._settle()

    def add_and_remove(self, stage):
        self.running[stage].append(self._start[stage]())
        self._settle()
        time.sleep(self._draw.uniform(1, 2))  # the partitions move in a second round
        self.running[stage].pop(self._draw.randrange(2)).stop()
        self._settle()

    def restart(self, _):
        self._kafka.stop()
        self._kafka.start()
        self._settle()

    def _settle(self):
        await_ready(*(process for processes in self.running.values() for process in processes))


def _outcome(result):
    if result["status"] == "failed":
        return "failed"
    reasons = result.get("set_aside", {})
    if any(reasons.get(engine, "no_answer") == "no_answer" for engine in result["missing"]):
        return "joined_short"
    return "without_lm" if "lm" in result["degraded"] else "ok"


class Traffic:
    """Sends requests, going round the segments, and counts what becomes of them. `profiles` are named in turn."""

    def __init__(self, cluster, segments, profiles=(None,), linger_ms=20):
        self.sent = 0
        self._requests = zip(cycle(segments), cycle(profiles))
        self._draw = random.Random(0)
        self._feed = cluster.enter_context(closing(Feed(cluster.broker, linger_ms=linger_ms, batch_size=2**20)))
        self._tap = cluster.enter_context(closing(Tap(cluster.broker, "results", _outcome)))

    def send(self, count, seconds=0):
        """Spread over at least `seconds`, and never far ahead of the results."""
        start, waiting = time.monotonic(), []
        for number in range(count):
            if (ahead := start + seconds * number / count - time.monotonic()) > 0:
                time.sleep(ahead)
            if self.sent - len(self._tap.messages) > _MAX_BACKLOG:
                self._send_outputs(waiting, 0)
                wait_until(lambda: self.sent - len(self._tap.messages) < _MAX_BACKLOG / 2, "the backlog to shrink", 300)
            (source, outputs), profile = next(self._requests)
            request, self.sent = str(self.sent), self.sent + 1
            times = self._feed.request(request, outputs, _DEADLINE_SECONDS, source=source, profile=profile)
            waiting += [(request, engine, text, times) for engine, text in outputs.items()]
            self._send_outputs(waiting, _SPREAD * len(outputs))
        self._send_outputs(waiting, 0)

    def send_during(self, steps, count, log=lambda line: None):
        """Each step is a function and its argument, and gets an equal share of the traffic."""
        for done, (action, target) in enumerate(steps):
            share = count * (done + 1) // len(steps) - count * done // len(steps)
            sender = threading.Thread(target=self.send, args=(share, _SECONDS_PER_FAULT), daemon=True)
            sender.start()
            time.sleep(1)
            log(f"{action.__name__} {target}, with {len(self._tap.messages)} results so far")
            action(target)
            sender.join()

    def count(self):
        with suppress(TimeoutError):
            wait_until(lambda: len(self._tap.messages) == self.sent, "all results", 120)
        time.sleep(2)  # for duplicates
        outcomes, answered = Counter(self._tap.all()), len(self._tap.messages)
        counts = {"requests": self.sent, "lost": self.sent - answered, "duplicates": outcomes.total() - answered}
        return counts | {name: outcomes[name] for name in ("failed", "joined_short", "without_lm")}

    def _send_outputs(self, waiting, leave):
        while len(waiting) > leave:
            request, engine, text, times = waiting.pop(self._draw.randrange(len(waiting)))
            self._feed.output(request, engine, text, **times)
