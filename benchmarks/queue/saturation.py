"""Live requests per CPU second while a backlog keeps the batches full, beside `syscomb combine`."""

from contextlib import closing

from benchmarks.queue.setup import (
    FORMS,
    Cluster,
    Feed,
    cpu_seconds,
    read_suite,
    scratch_kafka,
    suite_parser,
    timed_run,
    wait_until,
    write_suite,
)

parser = suite_parser(__doc__)
parser.add_argument("--requests", type=int, default=20_000)
parser.add_argument("--forms", nargs="+", choices=FORMS, default=list(FORMS))
arguments = parser.parse_args()
segments = read_suite(arguments.suite, arguments.requests)


def microseconds(cluster, stages):
    """Each worker's CPU time for a request. They stand still while the backlog is written."""
    workers = cluster.start_workers(stages=stages)
    before, last = cpu_seconds(workers), workers[stages[-1]]
    with closing(Feed(cluster.broker, linger_ms=20)) as feed:
        for start in range(0, len(segments), 5000):  # for less than the session's timeout
            with workers[stages[0]].frozen():
                for number, (source, outputs) in enumerate(segments[start : start + 5000], start):
                    times = feed.request(str(number), outputs, 300, source=source)
                    for engine, text in outputs.items():
                        feed.output(str(number), engine, text, **times)
                feed.flush()
            wait_until(lambda sent=number: last.metric("syscomb_results_total") > sent, "the results", 600, every=1)
    return {stage: 1e6 * (used - before[stage]) / len(segments) for stage, used in cpu_seconds(workers).items()}


with scratch_kafka() as (kafka, folder):
    with Cluster(kafka.bootstrap, folder, partitions=0) as cluster:
        files = [write_suite(part, folder / str(len(part))) for part in (segments[:1], segments)]
        start_up, whole = (timed_run(cluster, "combine", *each, "--jobs", 1)[1] for each in files)
    alone = 1e6 * (whole - start_up) / len(segments)
    print(f"combine: {alone:.0f} microseconds a segment", flush=True)
    for name in arguments.forms:
        with Cluster(kafka.bootstrap, folder, partitions=6, session_timeout=45) as cluster:
            costs = microseconds(cluster, FORMS[name])
        each = ", ".join(f"{stage} {cost:.0f}" for stage, cost in costs.items())
        print(f"{name}: {each}; requests per CPU second against combine: {alone / sum(costs.values()):.2f}", flush=True)
