"""Each parameter of the vendors' protocols is honoured or refused by name. Files and glossaries, by their clients."""

import io
import json
import shutil
import socket
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import deepl
import libretranslatepy
import pytest
import requests

from support.cluster import wait_until
from support.samples import CATALOGUES, DOCUMENTS
from support.services import write_engines
from support.serving import OUTPUTS, RIGHT, SOURCE, Server
from syscomb.server.glossaries import GlossaryStore


@pytest.fixture
def client(server):
    return deepl.DeepLClient("any", server_url=server.url)


def test_xml_reaches_engines_as_words_and_ignored_tags_stay(client, services):
    text = 'Don&#x27;t pay <x id="9"></x> &amp; <b>go</b> <keep>as it is</keep>'
    result = client.translate_text(text, target_lang="DE", tag_handling="xml", ignore_tags=["x", "keep"])
    assert result.text == 'DON\'T PAY <x id="9"></x> &amp; <b>GO</b> <keep>as it is</keep>'
    assert "Don't pay <x1/> & <g2>go</g2> <x3/>" in services["alder"].texts


def test_html_is_split_into_blocks_in_both_protocols(client, server):
    text, right = '<p>Tide &lt; 3</p><p translate="no">Ebb</p>', '<p>TIDE &lt; 3</p><p translate="no">Ebb</p>'
    assert client.translate_text(text, target_lang="DE", tag_handling="html").text == right
    assert server.call("/translate", {"q": text, "source": "en", "target": "de", "format": "html"}).body == {
        "translatedText": right
    }


def test_formality_context_and_instructions_reach_the_engines(client, services):
    client.translate_text(
        "you sit", target_lang="DE", formality="less", context="a sofa", custom_instructions=["Rhyme."]
    )
    assert (services["birch"].calls[-1].body["formality"], services["birch"].calls[-1].body["context"]) == (
        "prefer_less",
        "a sofa",
    )
    assert all(
        each in services["alder"].calls[-1].body["messages"][0]["content"] for each in ("familiar", "a sofa", "Rhyme.")
    )


def test_what_cannot_be_honoured_is_refused_by_name(server, tmp_path, stack):
    body = {"text": ["tide"], "target_lang": "de"}
    for name, value in {
        "style_id": "1",
        "translation_memory_id": "1",
        "tag_handling": "rtf",
        "glossary_id": "1",
    }.items():
        reply = server.call("/v2/translate", body | {name: value, "source_lang": "en"})
        assert reply.status in (400, 404) and name in reply.body["message"]
    plain = stack.enter_context(
        closing(
            Server(
                tmp_path, "--engines", write_engines(tmp_path / "e.toml", {"it": {"kind": "command", "command": "cat"}})
            )
        )
    )
    assert "formality" in plain.call("/v2/translate", body | {"formality": "more"}).body["message"]
    assert plain.call("/v2/translate", body | {"formality": "prefer_more"}).status == 200


def test_a_glossary_decides_among_the_engines_and_can_be_changed(client):
    def translate(glossary):
        return client.translate_text(SOURCE, source_lang="DE", target_lang="EN-GB", glossary=glossary).text

    old = client.create_glossary("ships", "DE", "EN", {"Fähre": "boat"})
    assert "boat" in translate(old) and client.get_glossary_entries(old) == {"Fähre": "boat"}
    entries = deepl.api_data.MultilingualGlossaryDictionaryEntries("DE", "EN", {"Hafen": "port"})
    new = client.create_multilingual_glossary("places", [entries])
    client.update_multilingual_glossary_dictionary(
        new, deepl.api_data.MultilingualGlossaryDictionaryEntries("DE", "EN", {"Wind": "wind"})
    )
    assert "port" in translate(new.glossary_id)
    assert (
        client.get_multilingual_glossary_entries(new, "DE", "EN").dictionaries[0].entries == "Hafen\tport\nWind\twind"
    )
    client.delete_glossary(old), client.delete_multilingual_glossary(new)
    assert client.list_multilingual_glossaries() == []


def test_glossaries_of_version_1_open(tmp_path):
    store = GlossaryStore(shutil.copy(Path(__file__).parents[1] / "golden/glossaries-v1.sqlite", tmp_path))
    assert [(each.name, each.dictionaries) for each in store.all()] == [("ships", {"de:en": {"Fähre": "ferry"}})]


def test_usage_is_counted_and_the_language_detected(client, server):
    before = client.get_usage().character.count
    assert client.translate_text(SOURCE, target_lang="EN-GB").detected_source_lang == "DE"
    assert client.get_usage().character.count == before + len(SOURCE)
    assert libretranslatepy.LibreTranslateAPI(server.url).detect(SOURCE)[0]["language"] == "de"
    reply = server.call("/translate", {"q": SOURCE, "source": "auto", "target": "en", "alternatives": 2}).body
    assert (reply["translatedText"], reply["detectedLanguage"]["language"]) == (RIGHT, "de")
    assert reply["alternatives"] == list(OUTPUTS.values())[:2]


def test_the_routes_that_clients_call_on_connecting(server):
    german = next(each for each in server.call("/v3/languages?resource=translate_text").body if each["lang"] == "de")
    assert german["usable_as_source"] and german["usable_as_target"] and "formality" in german["features"]
    assert server.call("/v3/languages?resource=write").body == [] and server.call("/health").body == {"status": "ok"}
    assert ".docx" in server.call("/frontend/settings").body["supportedFilesFormat"]


def test_an_engine_that_hangs_is_given_up_sooner_than_on_other_routes(server, services):
    started = time.monotonic()
    assert server.call("/v2/translate", {"text": ["alder is slow"], "target_lang": "de"}).status == 200
    assert time.monotonic() - started < 10  # the default elsewhere


@pytest.mark.parametrize("name", [*CATALOGUES, *DOCUMENTS, "a.txt", "a.json"])
def test_a_file_comes_back_alike_from_both_protocols(client, server, name):
    data = (CATALOGUES | DOCUMENTS | {"a.txt": "low\r\n\r\ntide\r\n", "a.json": '{"a": "tide"}'})[name].encode()
    handle = client.translate_document_upload(data, target_lang="DE", filename=name)
    wait_until(lambda: client.translate_document_get_status(handle).status.value != "translating", "the file")
    client.translate_document_download(handle, stream := io.BytesIO(), chunk_size=9999)
    reply = requests.post(
        f"{server.url}/translate_file", {"source": "auto", "target": "de"}, files={"file": (name, data)}
    )
    assert requests.get(reply.json()["translatedFileUrl"]).content == stream.getvalue() != data
    assert name != "a.txt" or stream.getvalue() == b"LOW\r\n\r\nTIDE\r\n"
    with pytest.raises(deepl.DeepLException):
        client.translate_document_get_status(handle)


def test_a_bad_file_a_wrong_key_and_a_failure_are_said(client, server, services):
    with pytest.raises(deepl.DeepLException, match="not valid JSON"):
        client.translate_document_upload(b"{", target_lang="DE", filename="../a.json")
    for service in services.values():
        service.script.append((500, {}))
    handle = client.translate_document_upload(json.dumps({"a": "tide"}), target_lang="DE", filename="a.json")
    assert server.call(f"/v2/document/{handle.document_id}", {"document_key": "guess"}).status == 404
    wait_until(lambda: client.translate_document_get_status(handle).error_message, "the failure")


@pytest.mark.skipif(sys.platform != "linux", reason="it sets another process's limit")
def test_idle_connections_neither_stop_the_server_nor_fill_its_log(tmp_path, stack):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        server = stack.enter_context(closing(Server(tmp_path)))
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    with ExitStack() as idle:
        first, *_ = [idle.enter_context(socket.create_connection(("127.0.0.1", server.port), 30)) for _ in range(400)]
        assert server.call("/v1/combine", {"outputs": OUTPUTS}).body["text"] == RIGHT and first.recv(1) == b""
    assert server.log.count("longest idle") == 1 and "Traceback" not in server.log
