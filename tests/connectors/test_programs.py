"""Engines on this machine: commands and Python functions."""

import asyncio
import sys

import psutil
import pytest

from support.programs import MOODY_COMMAND, require, talkative_command
from syscomb.connectors.engines_file import open_engines


def command(line, **settings):
    return {"kind": "command", "command": line, **settings}


def test_apertium_translates_each_line_on_its_own(engine):
    require("apertium")
    texts = "the red", "house is big", "The ship is <b>old</b>.\n\nThe sea is big."
    answers = engine(command("apertium -u eng-spa"))(*texts)
    assert answers == ["El rojo", "La casa es grande", "El barco es <b>viejo</b>.\n\nEl mar es grande."]
    assert engine(command("apertium -u eng-spa"))("We sing.") == ["Cantamos."]
    assert engine(command("apertium -u eng-spa", blank_lines=False))(*texts)[0] == "La casa"


@pytest.mark.parametrize("keep_running", [False, True])
@pytest.mark.parametrize(("line", "cause"), [("die", "ended"), ("chatter", "one line"), ("latin", "UTF-8")])
def test_a_line_that_upsets_a_command_costs_no_other(engine, keep_running, line, cause):
    ask = engine(command(MOODY_COMMAND, keep_running=keep_running))
    before, error, after = ask("größe", line, "tide")
    assert (before, after) == ("GRÖSSE", "TIDE") and cause in error


@pytest.mark.parametrize(("line", "cause"), [("sleep 60 | cat", "no answer within"), ("yes", "far more than")])
def test_a_command_that_runs_away_is_ended(engine, line, cause):
    assert cause in engine(command(line, timeout=0.5))("tide")[0]
    running = [child for child in psutil.Process().children(recursive=True) if child.status() != "zombie"]
    assert not {"sleep", "yes"} & {child.name() for child in running}


@pytest.mark.parametrize("style", ["upper", "reversed", "numbered"])
def test_no_stray_or_dropped_line_shifts_a_running_commands_answers(engine, caplog, style):
    ask = engine(command(talkative_command(style), keep_running=True, timeout=1))
    texts = ["one", "before", "two\n\nlines", "after", "three", "late", "four", "dropped", "five"]
    answers = ask(*texts)
    assert "no line within" in answers.pop(7) and texts.pop(7)
    undone = {"upper": str.lower, "reversed": lambda line: line[::-1], "numbered": lambda line: line.split(":")[-1]}
    assert ["\n".join(map(undone[style], answer.split("\n"))) for answer in answers] == texts
    assert not caplog.records


def test_a_command_that_fails_on_a_marker_is_started_for_each_batch(engine, caplog):
    line = 'while read word; do case "$word" in tide) echo Flut;; quay) echo Kai;; *) exit 1;; esac; done'
    assert engine(command(line, keep_running=True))("tide", "quay", "tide") == ["Flut", "Kai", "Flut"]
    assert "for each batch" in caplog.text


def test_a_missing_command_is_tried_once(engine):
    ask = engine(command("no-such-translator 2>/dev/null"))
    assert all("status 127" in error for error in ask(*"abcd")) and ask.usage.calls == 1


def test_a_command_learns_the_languages_and_the_text_stays_data(engine):
    ask = engine(command('sed "s/^/$SYSCOMB_SOURCE_LANG $SYSCOMB_TARGET_LANG /"', languages={"de": "deu"}))
    assert ask("$(echo no); `x`", "a\rb", source_lang="en") == ["en deu $(echo no); `x`", "en deu a b"]


def test_a_function_gets_the_parameters_that_it_has(engine):
    async def polite(texts, target_lang, ending):
        await asyncio.sleep(0)
        return [ValueError("rude") if text == "!" else f"{target_lang} {text}{ending}" for text in texts]

    ask = engine({"kind": "python", "function": polite, "parameters": {"ending": "."}})
    assert ask("tide", "!") == ["de tide.", "ValueError('rude')"]
    assert "list of translations" in engine(lambda text: "one text")("tide")[0]


def test_a_function_is_found_beside_the_engines_file_or_by_an_entry_point(engine, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "shouting.py").write_text("def shout(texts): return [text.upper() for text in texts]")
    (tmp_path / "e.toml").write_text('[engines.it]\nkind = "python"\nfunction = "shouting:shout"')
    open_engines(tmp_path / "e.toml")
    (package := tmp_path / "shouting-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: shouting\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[syscomb.connectors]\nloud = shouting:shout\n")
    assert engine({"kind": "loud", "batch_texts": 1})("tide") == ["TIDE"]
