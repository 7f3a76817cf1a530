"""Other services' own clients, and our OpenAPI document, against the server."""

import subprocess
import sys
from contextlib import closing
from urllib.error import HTTPError

import deepl
import libretranslatepy
import pytest
import requests

from support.services import write_engines
from support.serving import RIGHT, SOURCE, Server


def test_deepls_client_translates_and_lists_languages(guarded):
    client = deepl.Translator("sesame", server_url=guarded.url)
    results = client.translate_text([SOURCE, "größe"], target_lang="EN-GB", formality="prefer_more")
    assert [(each.text, each.detected_source_lang) for each in results] == [(RIGHT, "DE"), ("GRÖSSE", "DE")]
    assert [(each.code, each.name) for each in client.get_source_languages()] == [("DE", "German"), ("EN", "English")]
    assert [each.code for each in client.get_target_languages()] == ["EN", "ES"]
    assert not client.get_usage().any_limit_reached
    with pytest.raises(deepl.DeepLException, match="no profile for any language to fr"):
        client.translate_text("tide", target_lang="FR")
    with pytest.raises(deepl.AuthorizationException):
        deepl.Translator("wrong", server_url=guarded.url).translate_text("tide", target_lang="ES")


def test_deepls_older_clients_send_forms(guarded):
    form = {"auth_key": "sesame", "text": ["a & b", "größe"], "target_lang": "es", "source_lang": ""}
    translations = requests.post(f"{guarded.url}/v2/translate", data=form).json()["translations"]
    assert [each["text"] for each in translations] == ["A & B", "GRÖSSE"]


def test_libretranslates_client_translates_and_lists_languages(guarded):
    client = libretranslatepy.LibreTranslateAPI(guarded.url, "sesame")
    assert client.translate(SOURCE, "de", "en") == client.translate(SOURCE, "auto", "en") == RIGHT
    assert {each["code"]: each["targets"] for each in client.languages()} == {"de": ["en"], "en": ["es"], "es": []}
    with pytest.raises(HTTPError, match="403"):
        libretranslatepy.LibreTranslateAPI(guarded.url).translate(SOURCE, "de", "en")


def test_libretranslates_bodies_may_be_json_or_multipart(server, services):
    reply = server.call("/translate", {"q": ["a", "b"], "source": "en", "target": "zt", "format": "text"})
    assert reply.body == {"translatedText": ["A", "B"]} and services["birch"].calls[-1].target == "ZH-HANT"
    parts = {"q": (None, "größe\n潮"), "source": (None, "auto"), "target": (None, "de")}
    assert requests.post(f"{server.url}/translate", files=parts).json()["translatedText"] == "GRÖSSE\n潮"
    assert {"de", "en", "zh"} <= {language["code"] for language in server.call("/languages").body}


def test_a_failure_never_passes_for_an_empty_translation(server, services):
    for path, body in (
        ("/translate", {"q": "x", "target": "de"}),
        ("/v2/translate", {"text": ["x"], "target_lang": "de"}),
    ):
        for service in services.values():
            service.script.append((500, {}))
        assert server.call(path, body).status == 502


def test_schemathesis_finds_no_fault(tmp_path, stack, mock):
    (tmp_path / "same.py").write_text("def same(texts): return texts")
    engines = {
        "same": {"kind": "python", "function": "same:same"},
        "formal": mock("deepl", str).settings(pairs=["en:de"]),
    }
    server = stack.enter_context(closing(Server(tmp_path, "--engines", write_engines(tmp_path / "e.toml", engines))))
    # No schema can say what a sound file or a glossary's entries are, so those may be refused.
    (tmp_path / "schemathesis.toml").write_text(
        '[[operations]]\ninclude-path = ["/translate_file", "/v2/document", "/v2/glossaries", "/v3/glossaries"]\n'
        "checks.positive_data_acceptance.enabled = false"
    )
    flags = "--max-examples=8", "--seed=1", "--no-color", "--request-timeout=120"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", *flags]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and " passed" in done.stdout, done.stdout + done.stderr
