"""The eight engines as Kafka workers: sources go in through syscomb.Client, and one engine is killed halfway."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import syscomb
from benchmarks.queue.setup import Cluster, await_ready, scratch_kafka
from benchmarks.smt.setup import NBEST, Bench, print_table
from syscomb.core.files import read_lines
from syscomb.smt.recipes import RECIPES

STOPPED = "msra-hiero"


def drive(client, sources, rate, deadline):
    """Each request's result, and the seconds that it took."""

    def ask(source):
        start = time.monotonic()
        result = client.result(client.request(source, engines=list(RECIPES), deadline=deadline), deadline + 30)
        return result, time.monotonic() - start

    with ThreadPoolExecutor(len(sources)) as pool:
        futures = []
        for source in sources:
            futures.append(pool.submit(ask, source))
            time.sleep(1 / rate)
    return [future.result() for future in futures]


def summary(phase, answers):
    seconds = [taken for _, taken in answers]
    missing = Counter(name for result, _ in answers for name in result.missing)
    translated = sum(bool(result.text) and result.status != "failed" for result, _ in answers)
    absent = ", ".join(f"{name} {count}" for name, count in missing.items()) or "none"
    return [phase, len(answers), translated, absent, float(np.median(seconds)), max(seconds)]


def main():
    bench = Bench(
        __doc__,
        requests={"type": int, "default": 100},
        rate={"type": float, "default": 1.0, "help": "requests a second"},
        deadline={"type": float, "default": 5.0},
        profile={"default": "profiles/news.json", "help": "in WORK, as experiment.py leaves it"},
    )
    settings = bench.arguments
    sources = list(read_lines(bench.sets["test"] / "source.txt"))[: settings.requests]
    with scratch_kafka() as (kafka, folder), Cluster(kafka.bootstrap, folder) as cluster:
        engines = {name: cluster.start("engine", "run", bench.models / name, f"--nbest={NBEST}") for name in RECIPES}
        await_ready(cluster.start("up", "--profile", bench.work / settings.profile), *engines.values())
        with syscomb.Client(kafka.bootstrap, prefix=cluster.broker.prefix) as client:
            half = len(sources) // 2
            before = drive(client, sources[:half], settings.rate, settings.deadline)
            engines[STOPPED].kill()
            after = drive(client, sources[half:], settings.rate, settings.deadline)
    rows = [summary("All eight", before), summary(f"{STOPPED} killed", after)]
    print_table(["Phase", "Requests", "Translated", "Missing", "Median seconds", "Most"], rows)


if __name__ == "__main__":
    main()
