"""Prometheus scrapes a running pipeline, and every query that we ship must find its series."""

import json
import re
import subprocess
from contextlib import closing
from functools import partial
from importlib import import_module
from urllib.parse import urlencode

import numpy as np
import yaml

import syscomb
from support.cluster import ROOT, free_port, http_get, wait_until
from support.programs import require
from support.queue_profiles import ENGINES
from support.services import write_engines
from support.serving import Server
from syscomb.checks.listing import CHECKS
from syscomb.combiner.network.screening_codes import SCREENING_REASONS
from syscomb.core.limits import MAX_ENGINES
from syscomb.kafka import metrics

SELECTOR = re.compile(r"\b(?:syscomb_\w+|process_\w+|up)\b(?:\{[^}]*\})?")


def shipped_queries():
    dashboard = json.loads((ROOT / "monitoring/grafana/dashboard.json").read_text())
    rules = yaml.safe_load((ROOT / "monitoring/alerts.yml").read_text())["groups"][0]["rules"]
    targets = [target for panel in dashboard["panels"] for target in panel["targets"]]
    return [entry["expr"].replace("$__rate_interval", "1m") for entry in [*rules, *targets]]


def test_every_dashboard_and_alert_query_finds_its_series(pipeline, tmp_path, stack):
    require("prometheus")
    with syscomb.Client(pipeline.broker.bootstrap, prefix=pipeline.broker.prefix) as client:
        request = client.request("Ebbe", profile="full", deadline=30)
        for engine in ENGINES:
            client.send_output(request, engine, f"The tide turns {engine}.")
        client.result(request)
        client.result(client.send_segment(syscomb.Segment({"east": "Ebb", "west": ""})))
    engines = write_engines(tmp_path / "e.toml", {"same": {"kind": "command", "command": "cat"}})
    http = stack.enter_context(closing(Server(tmp_path, "--engines", engines)))
    http.call("/v1/translate", {"text": "Ebbe"})
    servers = [http, pipeline.pool, *pipeline.workers.values()]
    scrape = {
        "job_name": "syscomb",
        "static_configs": [{"targets": [f"127.0.0.1:{server.port}" for server in servers]}],
    }
    (tmp_path / "prometheus.yml").write_text(
        yaml.dump({"global": {"scrape_interval": "1s"}, "scrape_configs": [scrape]})
    )
    port = free_port()
    files = f"--config.file={tmp_path}/prometheus.yml", f"--storage.tsdb.path={tmp_path}/data"

    def ask(query):
        status, body = http_get(port, f"/api/v1/query?{urlencode({'query': query})}")
        return json.loads(body)["data"]["result"] if status == 200 else None

    with subprocess.Popen(
        ["prometheus", *files, f"--web.listen-address=127.0.0.1:{port}", "--log.level=error"]
    ) as server:
        try:
            wait_until(lambda: ask(f"sum(up) == {len(servers)}") and ask("syscomb_unacknowledged_bytes"), "the scrapes")
            for query in shipped_queries():
                assert ask(query) is not None, f"Prometheus refuses {query}"
                found = [ask(selector) for selector in SELECTOR.findall(query)]
                assert found and all(found), f"a series is missing for {query}"
                labels = {label for series in found for sample in series for label in sample["metric"]}
                assert set(re.findall(r"\w+", " ".join(re.findall(r"by \((.*?)\)", query)))) <= labels, query
        finally:
            server.terminate()
    assert [http_get(server.port, "/healthz")[0] for server in servers] == [200] * 5


def test_every_series_is_documented():
    documented = set(re.findall(r"`(\w+?)(?:_total)?`", (ROOT / "monitoring/README.md").read_text()))
    import_module("syscomb.kafka.connector_metrics")  # which adds its own
    names = {family.name for family in metrics.REGISTRY.collect() if family.name.startswith("syscomb_")}
    assert {name.removeprefix("syscomb_") for name in names} <= documented


def test_invented_engines_share_one_label_but_a_profiles_never_do(monkeypatch):
    monkeypatch.setattr(metrics, "_other_engines", set())
    assert len({metrics.engine_label(f"invented {number}") for number in range(1000)}) == MAX_ENGINES + 1
    metrics.name_engines(["tuned"])
    assert metrics.engine_label("tuned") == "tuned"


def test_each_reason_in_a_results_set_aside_is_counted_once_on_either_lane(pipeline, tmp_path):
    def counts():
        series = [("east", "error"), ("north", "no_answer"), ("west", "blank"), ("east", "blank"), ("north", "blank")]
        metric = partial(pipeline.workers["finish"].metric, "syscomb_engine_set_aside_total")
        return np.array([metric(engine=engine, reason=reason) for engine, reason in series])

    before = counts()
    with syscomb.Client(pipeline.broker.bootstrap, prefix=pipeline.broker.prefix) as client:
        request = client.request("Ebbe", deadline=60, quorum=2)
        client.send_output(request, "east", error="out of memory")
        client.send_output(request, "west", "")
        client.send_output(request, "guest", "Low tide")
        assert client.result(request).set_aside == {"east": "error", "north": "no_answer", "west": "blank"}
    (tmp_path / "in.jsonl").write_text('{"source": "Ebbe", "outputs": {"east": "Low tide", "west": ""}}\n')
    pipeline.run("submit", tmp_path / "in.jsonl")
    assert (counts() - before).tolist() == [1, 1, 2, 0, 0]


def test_reasons_that_come_over_the_queue_get_a_bounded_number_of_labels(monkeypatch):
    monkeypatch.setattr(metrics, "_reasons", set())
    metrics.name_engines(["odd"])
    metrics.count_results("live", [("ok", 0.1, {"odd": f"reason {number}"}, ()) for number in range(1000)])
    (family,) = metrics.SET_ASIDE.collect()
    counts = {each.labels["reason"]: each.value for each in family.samples if each.labels["engine"] == "odd"}
    assert (len(counts), counts["other"]) == (65, 1000 - 64)
    assert len({*SCREENING_REASONS, *(check.name for check in CHECKS), "too_many", "error", "no_answer"}) <= 64


def test_records_behind_a_transaction_that_never_ends_show_as_lag(pipeline):
    join = pipeline.workers["join"]
    with closing(pipeline.broker.producer(transactional_id="stalled")) as producer:
        producer.init_transactions()
        producer.begin_transaction()
        try:
            for _ in range(50):
                producer.send(f"{pipeline.broker.prefix}inbox", b"never committed", partition=0)
            wait_until(lambda: join.metric("syscomb_lag_records") == 50, "the lag", 30, every=0.5)
        finally:
            producer.abort_transaction()
