import shutil
import sqlite3
from contextlib import closing

import pytest

from support.cluster import ROOT
from support.services import KEY, write_engines
from syscomb import Options, Segment, SyscombError
from syscomb.connectors.engines_file import open_engines
from syscomb.core.profile import Profile
from syscomb.pipeline.engine_client import EngineClient
from syscomb.remote import cache, checked_cache
from syscomb.remote.cache import FILE_NAME, OutputCache, default_folder


def test_nothing_is_paid_for_twice_but_failures_are_asked_again(mock, engine, tmp_path):
    service = mock("openai")
    service.script.append((500, {}))
    assert engine(service.settings(concurrency=1, retries=0), tmp_path)("a", "b") == ["HTTP 500", "B"]
    again = engine(service.settings(timeout=5, rate=100), tmp_path)  # how it is delivered changes no output
    assert again("a", "b") == ["A", "B"] and service.texts == ["a", "b", "a"] and again.usage.cached == 1


@pytest.mark.parametrize(
    ("settings", "options"),
    [({"model": "other"}, {}), ({"prompt": "Briefly."}, {}), ({}, {"target_lang": "es"}), ({}, {"source_lang": "en"})],
)
def test_what_could_change_an_output_is_asked_anew(mock, engine, tmp_path, settings, options):
    service = mock("openai")
    engine(service.settings(), tmp_path)("a")
    engine(service.settings(**settings), tmp_path)("a", **options)
    assert len(service.calls) == 2


def test_only_its_owner_can_read_it_and_it_holds_no_key(mock, engine, tmp_path):
    engine(mock("libretranslate").settings(), tmp_path / "cache")("tide")
    files = list((tmp_path / "cache").iterdir())
    assert len(files) == 3 and all(path.stat().st_mode & 0o077 == 0 for path in [tmp_path / "cache", *files])
    content = b"".join(path.read_bytes() for path in files)
    assert b"TIDE" in content and KEY.encode() not in content


@pytest.mark.parametrize("version", [1, 2])
def test_a_cache_of_each_format_still_answers(engine, tmp_path, version):
    shutil.copy(ROOT / f"tests/golden/outputs-v{version}.sqlite", tmp_path / FILE_NAME)
    ask = engine({"kind": "command", "command": "rev"}, tmp_path)
    assert ask("low tide", source_lang="en") == ["edit wol"] and ask.usage.calls == 0


def test_a_damaged_or_later_cache_is_named(engine, tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(SyscombError, match="upgrade syscomb"):
        engine(list_of, tmp_path)
    (tmp_path / FILE_NAME).write_text("something else entirely")
    with pytest.raises(SyscombError, match="cannot serve as the cache"):
        engine(list_of, tmp_path)


def test_a_cache_that_fails_midway_costs_no_output(engine, tmp_path, caplog):
    ask = engine(list_of, tmp_path)
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
        database.execute("DROP TABLE outputs")
    assert ask("a", "b") == ["a", "b"] and len(caplog.records) == 1


@pytest.fixture
def shared(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    assert default_folder() == tmp_path / "home/syscomb"
    return default_folder()


def test_an_output_with_a_certain_fault_is_neither_kept_nor_served(engine, tmp_path):
    answers = {"Hello {name}": "Hallo", "tide": "Flut"}

    def run():
        ask = engine(lambda texts: [answers[text] for text in texts], tmp_path)
        heard = ask(*answers)
        ask.client.close()
        with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
            return heard, ask.usage.cached, sorted(text for (text,) in database.execute("SELECT text FROM outputs"))

    assert run() == (["Hallo", "Flut"], 0, ["Flut"])
    answers["Hello {name}"] = "Hallo {name}"
    assert run() == (["Hallo {name}", "Flut"], 1, ["Flut", "Hallo {name}"])
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database, database:  # as the first format leaves it
        database.execute("UPDATE outputs SET text = replace(text, ' {name}', ''), checked = 0")
    assert run() == (["Hallo {name}", "Flut"], 1, ["Flut", "Hallo {name}"])


def test_an_output_that_cannot_be_checked_is_asked_for_again(engine, tmp_path, monkeypatch):
    shutil.copy(ROOT / "tests/golden/outputs-v1.sqlite", tmp_path / FILE_NAME)
    monkeypatch.setattr(checked_cache, "_certainly_faulty", lambda outputs: 1 / 0)
    ask = engine({"kind": "command", "command": "rev"}, tmp_path)
    assert ask("low tide", source_lang="en") == ["edit wol"] and ask.usage.calls == 1


def test_projects_and_versions_of_a_script_share_no_outputs(shared, tmp_path):
    def run(project, word):
        (folder := tmp_path / project).mkdir(exist_ok=True)
        (folder / "rules.sed").write_text(f"s/tide/{word}/")
        table = {"kind": "command", "command": "tee -a asked.txt | sed -f rules.sed"}
        with closing(
            EngineClient(open_engines(write_engines(folder / "e.toml", {"it": table})), Profile(), shared)
        ) as client:
            (heard,) = client.ask([Segment({}, "tide", None, Options())]).result()
        return heard.segment.outputs["it"], client.usage["it"].cached

    runs = [run("a", "Flut"), run("a", "Flut"), run("a", "Ebbe"), run("b", "Ebbe")]
    assert runs == [("Flut", 0), ("Flut", 1), ("Ebbe", 0), ("Ebbe", 0)]


def test_only_the_default_cache_drops_what_was_used_longest_ago(shared, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_SHARED_BYTES", 100_000)
    for folder in shared, tmp_path / "named":
        with closing(OutputCache(folder)) as store:
            for number in range(300):
                store.put([(b"%d" % number, "x" * 900)])
                assert store.get(b"0")
            assert store.get(b"299") and bool(store.get(b"1")) == (folder != shared)
    assert (shared / FILE_NAME).stat().st_size <= 100_000


def test_a_default_cache_that_is_damaged_or_cannot_be_made_stops_no_run(engine, shared, caplog):
    shared.parent.write_text("a file in the way")
    assert engine(list_of, shared)("a") == ["a"] and "not kept" in caplog.text
    shared.parent.unlink()
    shared.mkdir(parents=True)
    (shared / FILE_NAME).write_text("something else entirely")
    assert engine(list_of, shared)("a") == ["a"]
    assert (again := engine(list_of, shared))("a") == ["a"] and again.usage.cached == 1


def list_of(texts):
    return texts
