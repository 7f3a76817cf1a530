"""/v1/combine and /v1/translate."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from support.cluster import wait_until
from support.serving import OUTPUTS, RIGHT, SOURCE, Server
from syscomb import Combiner
from syscomb.core.profile import Profile, load_profile, save_profile
from syscomb.formats.results import result_fields
from syscomb.project.segments import read_segments

ENGLISH = {"options": {"target_lang": "en-GB"}}
BEARER = {"Authorization": "Bearer sesame"}
RECORDS = [
    {"outputs": OUTPUTS, "source": SOURCE, "id": 7, "note": "a key of the user's own"},
    {"outputs": OUTPUTS, "forbidden": ["ferry"], "options": {"mode": "select"}},
    {"outputs": {"a": [{"text": "Ebb 潮", "score": -1}, "Low tide", ["Ebb", None]], "b": None, "c": {"text": "Ebb"}}},
    {"outputs": {}},
]


def test_combine_answers_as_the_command_does(server, tmp_path):
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, RECORDS)))
    segments = read_segments([str(tmp_path / "in.jsonl")])
    expected = json.loads(json.dumps([result_fields(result) for result in Combiner().combine_all(segments)]))
    assert server.call("/v1/combine", RECORDS).body == expected and expected[0]["text"] == RIGHT
    assert server.call("/v1/combine", RECORDS[0]).body == expected[0]
    assert server.call("/v1/combine", []).body == []


def test_concurrent_requests_each_get_their_own_results(server):
    def ask(number):
        return server.call("/v1/combine", [{"outputs": {"a": f"Pier {number} {row}"}} for row in range(3)]).body

    with ThreadPoolExecutor(32) as pool:
        texts = [[result["text"] for result in results] for results in pool.map(ask, range(200))]
    assert texts == [[f"Pier {number} {row}" for row in range(3)] for number in range(200)]


def test_translate_takes_a_text_or_a_list(server):
    one = server.call("/v1/translate", {"text": SOURCE, **ENGLISH}).body
    assert (one["text"], one["engines"], one["status"]) == (RIGHT, list(OUTPUTS), "ok")
    several = server.call("/v1/translate", {"text": ["tide", "", SOURCE], **ENGLISH}).body
    assert [(result["id"], result["text"]) for result in several] == [("1", "TIDE"), ("2", ""), ("3", RIGHT)]


@pytest.mark.parametrize("wait", [{"deadline": 1.5}, {"quorum": 2, "deadline": 200}])
def test_a_deadline_or_a_quorum_leaves_the_slow_engine_out(server, wait):
    before = server.metric("syscomb_engine_outputs_total", engine="birch", outcome="missing")
    result = server.call("/v1/translate", {"text": f"slow birch {len(wait)}", **ENGLISH, **wait}).body
    assert (result["engines"], result["missing"]) == (["alder", "cedar"], ["birch"])
    assert result["set_aside"] == {"birch": "no_answer"}
    assert server.metric("syscomb_engine_outputs_total", engine="birch", outcome="missing") == before + 1


def test_with_no_translation_at_all_the_result_has_failed(server, services):
    for service in services.values():
        service.script.append((500, {}))
    result = server.call("/v1/translate", {"text": "doomed", **ENGLISH}).body
    assert (result["status"], result["text"]) == ("failed", "") and "birch: HTTP 500" in result["error"]
    assert result["set_aside"] == dict.fromkeys(OUTPUTS, "error")


def test_a_profile_is_picked_by_name_or_by_languages_and_brings_its_engines(guarded, engines_file):
    def ask(**fields):
        return guarded.call("/v1/translate", {"text": "tide", **fields}, **BEARER)

    english, spanish = (load_profile(engines_file.parent / f"{pair}.json").hash for pair in ("de-en", "en-es"))
    assert ask().body["profile_hash"] == english
    for reply in ask(profile="spanish"), ask(options={"source_lang": "en-US", "target_lang": "es-MX"}):
        assert (reply.body["profile_hash"], reply.body["engines"]) == (spanish, ["alder", "birch"])
    assert ask(profile="spanish", options={"target_lang": "en"}).status == 400
    assert "only for de to en, en to es" in ask(options={"target_lang": "fr"}).body["error"]
    assert ask(profile=str(engines_file.parent / "de-en.json")).status == 404
    mixed = [{"outputs": {"alder": "a"}, "profile": name} for name in ("spanish", None, "spanish")]
    assert [each["profile_hash"] for each in guarded.call("/v1/combine", mixed, **BEARER).body] == [
        spanish,
        english,
        spanish,
    ]
    assert (
        "does not know"
        in guarded.call("/v1/combine", {"outputs": {"yew": "Marea"}, "profile": "spanish"}, **BEARER).body["error"]
    )


def test_without_engines_it_only_combines_and_follows_its_profiles_file(tmp_path):
    save_profile(Profile(), tmp_path / "p.json")
    with closing(Server(tmp_path, "--profile", tmp_path / "p.json")) as server:
        reply = server.call("/v1/translate", {"text": "tide", **ENGLISH})
        assert reply.status == 404 and "--engines" in reply.body["error"]
        save_profile(Profile(mode="select"), tmp_path / "p.json")
        wait_until(lambda: server.call("/v1/combine", {"outputs": OUTPUTS}).body["mode"] == "select", "the new profile")
