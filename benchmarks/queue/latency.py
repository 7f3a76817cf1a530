"""Time from a request's last output to its result, beside a bare kafka-python relay over the same hops."""

import multiprocessing
import os
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np

import syscomb
from benchmarks.queue.setup import (
    FORMS,
    Cluster,
    Feed,
    Tap,
    await_ready,
    cpu_seconds,
    read_suite,
    scratch_kafka,
    suite_parser,
    wait_until,
    write_suite,
)
from kafka import KafkaConsumer, KafkaProducer
from syscomb.core.profile import load_profile
from syscomb.models.loading import lm_files

WARM_UP_SECONDS = 4
HOPS = "inbox", "segments", "candidates", "results"


def relay(bootstrap, source, target, records_per_key, ready):
    """Pass on each key's last record, and do nothing else."""
    os.setsid()  # as the workers do, so that the scheduler treats both alike
    consumer = KafkaConsumer(source, bootstrap_servers=bootstrap, group_id=source, auto_offset_reset="earliest")
    producer = KafkaProducer(bootstrap_servers=bootstrap)
    while not consumer.assignment():
        consumer.poll(1000)
    ready.release()
    seen = Counter()
    while True:
        for batch in consumer.poll(1000).values():
            for record in batch:
                seen[record.key] += 1
                if seen[record.key] == records_per_key:
                    del seen[record.key]
                    producer.send(target, record.value, record.key)


def drive(cluster, segments, rate):
    """Send at a steady rate, and return each request's latency in seconds."""
    sent = []
    with closing(Feed(cluster.broker)) as feed, closing(Tap(cluster.broker, "results", lambda r: r["arrived"])) as tap:
        start = time.time()
        for number, (source, outputs) in enumerate(segments):
            time.sleep(max(0, start + number / rate - time.time()))
            times = feed.request(str(number), outputs, 300, source=source)
            for engine, text in outputs.items():
                last_output = time.time()
                feed.output(str(number), engine, text, **times)
            sent.append(last_output)
        wait_until(lambda: len(tap.messages) == len(segments), "all results", 300)
    return [tap.messages[str(number)][0] - at for number, at in enumerate(sent)][WARM_UP_SECONDS * rate :]


def through_relays(cluster, segments, rate):
    spawn = multiprocessing.get_context("spawn")
    ready, names = spawn.Semaphore(0), [cluster.broker.prefix + hop for hop in HOPS]
    for source, target, count in zip(names, names[1:], [len(segments[0][1]) + 1, 1, 1], strict=False):
        process = spawn.Process(target=relay, args=(cluster.broker.bootstrap, source, target, count, ready))
        process.start()
        cluster.callback(process.kill)
        ready.acquire()
    return drive(cluster, segments, rate)


def through_syscomb(cluster, segments, rate, stages, options=(), models=(), job=None):
    """The latencies, and the workers' CPU seconds for a request."""
    if models:
        await_ready(cluster.start_pool(models))
    workers = cluster.start_workers(*options, stages=stages)
    if job:
        cluster.run("submit", *job, "--detach")
    before = cpu_seconds(workers)
    latencies = drive(cluster, segments, rate)
    if job and not sum(worker.metric("syscomb_lag_records", lane="job") for worker in workers.values()):
        print("  the job ended before the measurement did")
    return latencies, {stage: (used - before[stage]) / len(segments) for stage, used in cpu_seconds(workers).items()}


def past_deadlines(cluster, segments, rate, stages):
    """On a quiet stream, how long after its deadline each request that lacks an output gets its result."""
    cluster.start_workers(stages=stages)
    deadlines = []
    with closing(Feed(cluster.broker)) as feed, closing(Tap(cluster.broker, "results", lambda r: r["arrived"])) as tap:
        for number, (source, outputs) in enumerate(segments[:55]):
            times = feed.request(str(number), [*outputs, "asleep"], 0.3, source=source)
            for engine, text in outputs.items():
                feed.output(str(number), engine, text, **times)
            deadlines.append(times["deadline"] / 1000)
            time.sleep(0.23)
        return [tap.first(str(number)) - deadline for number, deadline in enumerate(deadlines)][5:]


def compute_times(segments):
    combiner, seconds = syscomb.Combiner(), []
    for source, outputs in [segments[0], *segments[:2000]]:
        start = time.perf_counter()
        combiner.combine(outputs, source)
        seconds.append(time.perf_counter() - start)
    return seconds[1:]


def report(name, seconds):
    median, p99 = 1000 * np.percentile(seconds, [50, 99])
    print(f"{name}: median {median:.1f} ms, p99 {p99:.1f} ms, at a load of {os.getloadavg()[0]:.1f}", flush=True)
    return p99


def main():
    parser = suite_parser(__doc__)
    parser.add_argument("--lm-profile", type=Path, help="also measure with this profile, which has a language model")
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=list(FORMS))
    parser.add_argument("--rate", type=int, default=200, help="requests a second")
    parser.add_argument("--seconds", type=int, default=30, help="per measurement")
    parser.add_argument("--plain-only", action="store_true", help="leave out the job and --exactly-once")
    arguments = parser.parse_args()
    segments = read_suite(arguments.suite, arguments.rate * (arguments.seconds + WARM_UP_SECONDS))

    with scratch_kafka() as (kafka, folder):

        def measure(way, **options):
            with Cluster(kafka.bootstrap, folder, partitions=6) as cluster:
                return way(cluster, segments, arguments.rate, **options)

        def measure_workers(name, **options):
            latencies, costs = measure(through_syscomb, **options)
            print(f"  ratio to relay + compute: {report(name, latencies) / floor:.2f}")
            print(
                "  CPU microseconds a request:", ", ".join(f"{stage} {1e6 * cost:.0f}" for stage, cost in costs.items())
            )

        measure(through_relays)  # the broker's JIT needs a run of its own
        floor = report("bare relay", measure(through_relays)) + report("compute", compute_times(segments))
        for form in arguments.forms:
            measure_workers(form, stages=FORMS[form])
            report("  past a deadline", measure(past_deadlines, stages=FORMS[form]))
        first = {"stages": FORMS[arguments.forms[0]]}
        if not arguments.plain_only:
            job = write_suite(read_suite(arguments.suite, 5000 * arguments.seconds), folder / "job")
            measure_workers("with a job running", job=job, **first)
            measure_workers("with --exactly-once", options=["--exactly-once"], **first)
        if arguments.lm_profile:
            models = lm_files(load_profile(arguments.lm_profile))
            measure_workers("with an LM", options=["--profile", arguments.lm_profile], models=models, **first)


if __name__ == "__main__":
    main()
