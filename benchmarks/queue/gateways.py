"""The bytes that a gateway reads from Kafka, alone and as one of four that each get the same traffic."""

import re
from contextlib import ExitStack, closing

from benchmarks.queue.setup import Cluster, read_suite, scratch_kafka, suite_parser
from support.cluster import http_get
from support.serving import Server


def bytes_read(server):
    return float(re.search(r"(?m)^syscomb_gateway_read_bytes\w* (\S+)", http_get(server.port, "/metrics")[1])[1])


parser = suite_parser(__doc__)
parser.add_argument("--requests", type=int, default=500, help="for each gateway")
arguments = parser.parse_args()

records = [{"source": source, "outputs": each} for source, each in read_suite(arguments.suite, arguments.requests)]
with scratch_kafka() as (kafka, folder), Cluster(kafka.bootstrap, folder) as cluster:
    cluster.start_workers("--lane=live", stages=["all"])
    for count in 1, 4:
        with ExitStack() as stack:
            servers = [
                stack.enter_context(closing(Server(folder, environment=cluster.environment))) for _ in range(count)
            ]
            for start in range(0, len(records), 50):
                assert all(server.call("/v1/combine", records[start : start + 50]).status == 200 for server in servers)
            print(f"{count} gateway(s), bytes read by each: {[round(bytes_read(server)) for server in servers]}")
