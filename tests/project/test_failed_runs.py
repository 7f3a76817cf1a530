"""A run that goes wrong says so, and costs nothing that was there."""

import json
import re
from pathlib import Path

import openpyxl
import pytest

from support.catalogues import run, shout
from syscomb import SyscombError, combine


def fail(text):
    return RuntimeError("down")


def lines(name):
    return Path(name).read_text().splitlines()


def test_edited_lines_follow_their_sources_and_others_are_backed_up(engines):
    Path("in.txt").write_text("Low tide\nHigh tide\n")
    engines.translate("in.txt", "out.txt")
    Path("out.txt").write_text("Ebbe\nFlut\n")
    Path("in.txt").write_text("Calm sea\nLow tide\nHigh tide\n")
    engines.translate("in.txt", "out.txt")
    assert lines("out.txt") == ["CALM SEA", "Ebbe", "Flut"] and not list(Path().glob("*.bak*"))
    Path("in.txt").write_text("Calm sea\nLow tide\n")
    engines.translate("in.txt", "out.txt")
    assert (lines("out.txt"), lines("out.txt.bak")[-1]) == (["CALM SEA", "Ebbe"], "Flut")


def test_a_sheet_stays_while_nothing_is_new_and_is_backed_up_once_a_person_changed_it(engines):
    def translate(**texts):
        Path("en.json").write_text(json.dumps(texts))
        engines.translate("en.json", "de.json", "--review", "r.xlsx")

    translate(a="Low tide")
    translate(a="Very low tide")
    assert not list(Path().glob("*.bak*"))
    book = openpyxl.load_workbook("r.xlsx")
    book.active["C2"] = "Ebbe"
    book.save("r.xlsx")
    translate(a="Very low tide")
    assert openpyxl.load_workbook("r.xlsx").active["C2"].value == "Ebbe"
    translate(a="Very low tide", b="Calm sea")
    assert openpyxl.load_workbook("r.bak.xlsx").active["C2"].value == "Ebbe"


def test_lines_that_fail_keep_their_earlier_texts(engines):
    Path("in.txt").write_text("Low tide\nHigh tide\nCalm sea\n")
    engines.translate("in.txt", "out.txt")
    engines.answers = dict.fromkeys("abc", lambda text: fail(text) if "tide" in text else "Ruhige See")
    with pytest.raises(SyscombError, match="no engine translated them"):
        engines.translate("in.txt", "out.txt")
    assert lines("out.txt") == ["LOW TIDE", "HIGH TIDE", "Ruhige See"]


@pytest.mark.parametrize(
    ("source", "cause"), [("", "has no text"), ("\n\n", "has no text"), ("tide\ntide\nsea\n", "most")]
)
def test_blanks_do_not_replace_a_good_file(engines, source, cause):
    Path("in.txt").write_text(source)
    Path("out.txt").write_text("Ebbe\nFlut\nSee\n")
    engines.answers = dict.fromkeys("abc", lambda text: fail(text) if "tide" in text else shout(text))
    with pytest.raises(SyscombError, match=f"was left as it is, since.*{cause}"):
        engines.translate("in.txt", "out.txt")
    assert lines("out.txt") == ["Ebbe", "Flut", "See"]


def test_combine_of_empty_files_leaves_the_output_alone(engines):
    Path("a.txt").write_text("")
    Path("out.txt").write_text("Ebbe\n")
    with pytest.raises(SyscombError, match="was left as it is"):
        run("combine", "a.txt", "-o", "out.txt")


@pytest.mark.parametrize(("name", "content"), [("in.txt", "Low tide\n"), ("in.json", '{"a": "Low tide"}')])
def test_a_failed_engine_fails_the_run_and_keeps_its_earlier_outputs(engines, name, content):
    Path(name).write_text(content)
    suffix = Path(name).suffix
    engines.translate(name, f"out{suffix}", "--keep-outputs", "kept")
    engines.answers["c"] = fail
    with pytest.raises(SyscombError, match="lack c, which failed for the whole run"):
        engines.translate(name, f"other{suffix}", "--keep-outputs", "kept")
    assert "LOW TIDE" in Path(f"kept/c{suffix}").read_text() and "LOW TIDE" in Path(f"other{suffix}").read_text()


def test_kept_catalogues_grow_with_the_source(engines):
    for texts in {"a": "Low tide"}, {"a": "Low tide", "b": "Calm sea"}:
        Path("en.json").write_text(json.dumps(texts))
        engines.translate("en.json", "de.json", "--keep-outputs", "kept")
    assert json.loads(Path("kept/b.json").read_text()) == {"a": "LOW TIDE", "b": "CALM SEA"}


def test_kept_outputs_do_not_replace_an_input(engines):
    Path("a.txt").write_text("Low tide\n")
    with pytest.raises(SyscombError, match="another folder"):
        engines.translate("a.txt", "out.txt", "--keep-outputs", ".")
    assert (lines("a.txt"), engines.asked) == (["Low tide"], [])


def test_results_that_lack_most_engines_are_marked_and_asked_for_again(engines):
    Path("en.json").write_text('{"a": "Low tide"}')
    engines.answers |= {"b": fail, "c": fail}
    with pytest.raises(SyscombError, match="lack b, c"):
        engines.translate("en.json", "de.json", "--review", "r.xlsx")
    assert openpyxl.load_workbook("r.xlsx").active["D2"].value.startswith("few_engines")
    engines.answers |= dict.fromkeys("bc", lambda text: "Ebbe")
    engines.translate("en.json", "de.json")
    assert Path("de.json").read_text() == '{"a": "Ebbe"}'
    assert combine(["Ebbe", "Ebbe", ""], "Low tide").status == "ok"


def test_a_result_with_no_text_has_no_confidence():
    assert combine(["", ""], "Low tide").confidence == 0


def test_spans_that_every_engine_translates_are_hidden_from_them(engines):
    Path("en.json").write_text(
        json.dumps({"a": 'Read <a href="/rules">this</a>, {{name}}', "b": "Dear {0} and {user}"})
    )
    engines.answers = dict.fromkeys("abc", lambda text: text.upper())
    engines.translate("en.json", "de.json")
    written = json.loads(Path("de.json").read_text())
    assert written == {"a": 'READ <a href="/rules">THIS</a>, {{name}}', "b": "DEAR {0} AND {user}"}


def test_where_they_are_still_lost_the_source_stands_and_every_unit_is_named(engines):
    source = {f"k{number}": f"Hello {{name}}, in room {number}" for number in range(12)}
    Path("en.json").write_text(json.dumps(source))
    engines.answers = dict.fromkeys("abc", lambda text: re.sub(r"\{\w+\}", "du", text.upper()))
    assert f"translation, in: {', '.join(source)}\n" in engines.translate("en.json", "de.json")
    assert json.loads(Path("de.json").read_text()) == source
    engines.answers = dict.fromkeys("abc", shout)
    engines.translate("en.json", "de.json")
    assert json.loads(Path("de.json").read_text())["k0"] == "HELLO {name}, IN ROOM 0"


@pytest.mark.parametrize(
    ("name", "content", "flags", "message"),
    [
        ("in.txt", "Low tide\n" + "sea " * 40_000, (), "line 2 has 156 KiB, over the limit of 128"),
        ("in.json", json.dumps({"a": "sea " * 40_000}), (), "the unit 'a' has 156 KiB"),
        ("in.rst", "Low tide\n", (), "lacks: RST"),
        ("README", "Run:\n```sh\nmake all\n```\n", (), "fenced code"),
        ("in.txt", "Low tide\n", ("--target-lang", "fr"), "--target-lang takes one value"),
    ],
    ids=range(5),
)
def test_what_would_go_wrong_is_refused_before_anything_is_paid(engines, name, content, flags, message):
    Path(name).write_text(content)
    with pytest.raises(SyscombError, match=message):
        engines.translate(name, "out", *flags)
    assert not engines.asked


def test_outputs_are_cached_unless_that_is_declined(engines):
    Path("in.txt").write_text("Low tide\n")
    for _ in range(2):
        run("translate", "in.txt", "--engines", "engines.toml", "--target-lang", "de")
    assert engines.asked == ["Low tide"]
    engines.translate("in.txt", "out.txt")
    assert engines.asked == ["Low tide"]
