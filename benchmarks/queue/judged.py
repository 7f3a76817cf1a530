"""Live requests through two workers whose judge is slow and rate-limited, and then goes down while they are killed."""

import argparse
import sys
import time
from collections import Counter
from contextlib import closing
from threading import Timer

from aiohttp import web

from benchmarks.queue.setup import Cluster, Tap, await_ready, scratch_kafka, wait_until
from support.judges import MockJudge, marking
from support.services import KEY, write_engines
from syscomb import Client, Segment

CALL_SECONDS, OUTAGE_SECONDS, SESSION_SECONDS = 2, 60, 6
DEADLINE = 30  # seconds
WORDS = {"a": "flood", "b": "flood", "c": "ebb"}


class LimitedJudge(MockJudge):
    """Takes so many calls in each second, and refuses the rest at once. `paid` has each verdict's time and source."""

    def __init__(self, limit):
        self.limit, self.taken, self.paid = limit, Counter(), []
        super().__init__(self._judge, delay=lambda texts: CALL_SECONDS * (not self.is_down))

    def _judge(self, segment):
        self.paid.append((time.time(), segment["source"]))
        return marking(flood="major")(segment)

    async def _handle(self, request):
        self.taken[second := int(time.time())] += 1
        if self.taken[second] > self.limit:
            return web.json_response({"error": {"message": "slow down"}}, status=429, headers={"Retry-After": "1"})
        return await super()._handle(request)


def send(client, rate, seconds, sent):
    """`sent` gets, by id, the time and the number that the result must have."""
    start = time.time()
    for count in range(round(rate * seconds)):
        time.sleep(max(0, start + count / rate - time.time()))
        number = 1000 + len(sent)
        outputs = {
            name: f"The {word} comes at {number}." for name, word in [("a", "flood"), ("b", "flood"), ("c", "ebb")]
        }
        sent[client.send_segment(Segment(outputs, f"Die Ebbe kommt um {number}."), deadline=DEADLINE)] = (
            time.time(),
            number,
        )


def harms(sent, results, judge):
    first = {key: each[0] for key, each in results.items()}
    return {
        "lost": len(sent.keys() - first.keys()),
        "doubled": sum(len(each) - 1 for each in results.values()),
        "crossed": sum(str(sent[key][1]) not in result["text"] for key, (_, result) in first.items()),
        "late by over a second": sum(at > sent[key][0] + DEADLINE + 1 for key, (at, _) in first.items()),
        "paid for twice": len(judge.paid) - len({source for _, source in judge.paid}),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=int, default=20, help="the judge's calls a second")
    parser.add_argument("--rate", type=float, help="each worker's own `rate`; by default, they must find the limit")
    given, sent = parser.parse_args(), {}
    with (
        scratch_kafka() as (kafka, folder),
        Cluster(kafka.bootstrap, folder, partitions=4, exactly_once=True, session_timeout=SESSION_SECONDS) as cluster,
        closing(LimitedJudge(given.limit)) as judge,
    ):
        settings = judge.settings(repair=False, **({"rate": given.rate} if given.rate else {}))
        flags = "--lane=live", "--engines", write_engines(folder / "judge.toml", {}, settings), "--cache", folder / "c"
        workers = [cluster.start("worker", "all", *flags, MOCK_KEY=KEY) for _ in range(2)]
        await_ready(*workers)
        tap = cluster.enter_context(closing(Tap(cluster.broker, "results", lambda result: (time.time(), result))))
        client = cluster.enter_context(Client(kafka.bootstrap, prefix=cluster.broker.prefix))
        start = time.time()
        send(client, 1.2 * given.limit, 60, sent)
        share = sum(start + 10 <= at < start + 60 for at, _ in judge.paid) / 50 / given.limit
        print(f"offered 120% of the judge's limit, it gave {share:.0%}", flush=True)

        def replace_worker():
            workers.pop(0).kill()
            workers.append(cluster.start("worker", "all", *flags, MOCK_KEY=KEY))

        for seconds in 5, 50, 110:
            Timer(seconds, replace_worker).start()
        for seconds, is_down in (25, True), (25 + OUTAGE_SECONDS, False):
            Timer(seconds, setattr, [judge, "is_down", is_down]).start()
        send(client, given.limit / 2, 150, sent)
        wait_until(lambda: len(tap.messages) >= len(sent), "all results", 120)
        time.sleep(2)  # for duplicates
        found, results = harms(sent, tap.messages, judge), [(key, *each[0]) for key, each in tap.messages.items()]
    unjudged = [sent[key][0] - start for key, _, result in results if "unjudged" in result["degraded"]]
    latest = max(at - sent[key][0] - DEADLINE for key, at, _ in results)
    print(f"{len(sent)} requests: {found}; the latest came {latest:.1f} s after its deadline")
    print(f"{len(unjudged)} unjudged, sent from {min(unjudged):.0f} to {max(unjudged):.0f} s; the outage was 85 to 145")
    sys.exit(any(found[harm] for harm in ("lost", "doubled", "crossed")))


if __name__ == "__main__":
    main()
