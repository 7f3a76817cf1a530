"""Connectors as workers, `translate` as a job, and `serve` as a gateway."""

import asyncio
from contextlib import closing

import pytest

from support.cluster import await_ready, wait_until
from support.queue_records import TOPICS, Log, sent
from support.services import KEY, write_engines
from support.serving import KINDS, OUTPUTS, RIGHT, SOURCE, Server, translator_for
from syscomb import Options, Segment
from syscomb.connectors.engines_file import EnginesFile, open_engines
from syscomb.core.threads import BackgroundLoop
from syscomb.kafka.stages import connector
from syscomb.kafka.stages.connector import ConnectorStage
from syscomb.kafka.transport.outbox import Outbox
from syscomb.kafka.wire.messages import now_ms
from syscomb.pipeline.flow import Pipeline
from syscomb.pipeline.services import Services
from syscomb.server import gateway
from syscomb.server.backend import WaitPolicy
from syscomb.server.profiles import PoolSettings, ServedProfiles
from syscomb.server.refusals import RefusalError

GERMAN = {"options": {"target_lang": "de"}}


def test_the_next_owner_asks_again_for_what_was_in_flight_and_for_nothing_else(stack):
    asked = []

    async def engine(texts):
        asked.extend(texts)
        await asyncio.sleep(100 * (asked.count("slow") == 1 and texts == ["slow"]))
        return [text.upper() for text in texts]

    def own(committed, bookmark, answers):
        table = {"kind": "python", "function": engine, "concurrency": 9, "batch_texts": 1, "pairs": ["*:de"]}
        pipeline, outbox = Pipeline(Services(open_engines({"it": table}))), Outbox(TOPICS)
        stack.callback(lambda: loop.run(pipeline.close()).result())
        stage = ConnectorStage("it", pipeline, loop)
        stage.handle(log.records[stage.assign(0, committed, bookmark) :], outbox)
        wait_until(lambda: stage.collect(outbox) or len(outbox.records) == answers, "the outputs")
        return stage, {each["id"]: each.get("text") or each["error"] for each in sent(outbox, "inbox")}

    loop, log = stack.enter_context(closing(BackgroundLoop())), Log("requests", now_ms())
    for source in "a", "slow", "b":
        log.add("request", source, source=source)
    log.add("request", "french", source="c", options={"target_lang": "fr"})
    first, outputs = own(0, "", 3)
    assert outputs == {"a": "A", "b": "B", "french": "it does not translate this language pair"} and first.is_busy()
    second, outputs = own(4, first.bookmark(0, 4), 1)
    assert outputs == {"slow": "SLOW"} and sorted(asked) == ["a", "b", "slow", "slow"] and not second.is_busy()


@pytest.mark.parametrize("flags", [[], ["--exactly-once"]])
def test_a_worker_keeps_many_requests_in_flight_and_answers_them_before_it_stops(cluster, feed, tap, mock, flags):
    service, inbox = mock("openai", delay=lambda texts: 2), tap("inbox")
    engines = write_engines(cluster.folder / "e.toml", {"llm": service.settings(), "other": {"kind": "deepl"}})
    cluster.environment["MOCK_KEY"] = KEY
    worker = cluster.start("engine", "run", "--engines", engines, "--name", "llm", *flags)
    await_ready(worker)
    for number in range(40):
        feed.send("requests", "request", str(number), source=f"pier {number}", **GERMAN)
    wait_until(lambda: len(service.calls) == 40, "the calls")
    assert worker.stop() == 0 and service.most_in_flight > 20
    assert [inbox.first(str(number))["text"] for number in range(40)] == [f"PIER {number}" for number in range(40)]


def test_the_gateway_and_the_job_give_what_one_process_gives(pipeline, mock, stack, tmp_path):
    tables = {name: mock(kind, translator_for(name)).settings() for name, kind in KINDS.items()}
    engines = write_engines(tmp_path / "e.toml", tables)
    pipeline.environment["MOCK_KEY"] = KEY
    worker = pipeline.start("engine", "run", "--engines", engines)
    stack.callback(worker.kill)
    (tmp_path / "in.de").write_text(f"{SOURCE}\n\ntide\n")
    translate = "translate", tmp_path / "in.de", "--engines", engines, "--target-lang=en-GB", "--format=jsonl"
    assert pipeline.run(*translate).stdout == pipeline.run(*translate, "--bootstrap=").stdout

    server = stack.enter_context(closing(Server(tmp_path, "--engines", engines, environment=pipeline.environment)))
    await_ready(worker, server)
    result = server.call("/v1/translate", {"text": SOURCE, "options": {"target_lang": "en-GB"}}).body
    assert (result["text"], result["engines"], result["id"]) == (RIGHT, list(OUTPUTS), "1")
    assert server.call("/translate", {"q": ["a", " ", "b"], "target": "de"}).body["translatedText"][::2] == ["A", "B"]
    results = server.call("/v1/combine", [{"outputs": {"a": text}, "id": "same"} for text in ("One", "Two")]).body
    assert [(each["id"], each["text"]) for each in results] == [("same", "One"), ("same", "Two")]
    assert "no profile is named" in server.call("/v1/combine", {"outputs": OUTPUTS, "profile": "none"}).body["error"]
    assert worker.metric("syscomb_engine_characters_total", engine="birch") == len(SOURCE) + 2
    assert server.stop() == 0


def test_a_gateway_says_whether_the_workers_or_the_broker_are_away(kafka, cluster, monkeypatch):
    monkeypatch.setattr(gateway, "_WORKERS_SECONDS", 0.3)
    monkeypatch.setattr(gateway, "_PROBE_SECONDS", 0.5)
    catalogue = ServedProfiles([], EnginesFile({}), PoolSettings((), None, 1), is_gateway=True)
    backend = gateway.Gateway(catalogue, cluster.broker)

    def status():
        with pytest.raises(RefusalError) as refusal:
            asyncio.run(backend.combine([Segment(OUTPUTS)], [catalogue.choose(None, Options())], WaitPolicy()))
        return refusal.value.status

    try:
        with kafka.frozen():
            wait_until(lambda: not backend.is_ready(), "the probe to fail")
            assert status() == 503
        wait_until(lambda: status() == 504, "the broker's return")
    finally:
        asyncio.run(backend.close())


def test_a_stage_is_full_until_an_answer_comes(stack, monkeypatch):
    monkeypatch.setattr(connector, "MAX_IN_FLIGHT", 2)

    async def slow(texts):
        await asyncio.sleep(0.2)
        return texts

    loop, log, outbox = stack.enter_context(closing(BackgroundLoop())), Log("requests", now_ms()), Outbox(TOPICS)
    pipeline = Pipeline(Services(open_engines({"it": slow})))
    stack.callback(lambda: loop.run(pipeline.close()).result())
    stage = ConnectorStage("it", pipeline, loop)
    stage.assign(0, 0, "")
    for source in "ab":
        assert not stage.is_full()
        stage.handle([log.add("request", source, source=source)], outbox)
    assert stage.is_full()
    while stage.is_full():
        stage.collect(outbox)
    assert sent(outbox, "inbox")[0]["text"] == "a"
