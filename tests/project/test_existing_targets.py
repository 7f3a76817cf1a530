"""A second run keeps what people did, and asks only for what is new."""

import json
from pathlib import Path

import openpyxl
import polib
import pytest

from support.catalogues import opened, run, save, shout
from syscomb import SyscombError
from syscomb.project.lock import Lock, LockEntry, read_beside

GOLDEN = Path(__file__).parents[1] / "golden"


def write(name, **texts):
    Path(name).write_text(json.dumps(texts))


def read(name):
    return json.loads(Path(name).read_text())


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def lock(name):
    return read_beside(Path(name)).units


def po(**texts):
    return "\n".join(f'msgctxt "{key}"\nmsgid "{text}"\nmsgstr ""\n' for key, text in texts.items())


def xliff(**texts):
    units = "".join(f'<trans-unit id="{key}"><source>{text}</source></trans-unit>' for key, text in texts.items())
    return f'<xliff version="1.2"><file source-language="en"><body>{units}</body></file></xliff>'


def android(**texts):
    return (
        "<resources>" + "".join(f'<string name="{key}">{text}</string>' for key, text in texts.items()) + "</resources>"
    )


def cues(**texts):
    return "\n".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{text}\n" for n, text in enumerate(texts.values(), 1))


WRITERS = {
    "json": lambda **texts: json.dumps(texts),
    "arb": lambda **texts: json.dumps({"@@locale": "en", **texts}),
    "po": po,
    "xlf": xliff,
    "xml": android,
    "srt": cues,
    "vtt": lambda **texts: "WEBVTT\n\n" + cues(**texts).replace(",", "."),
    "csv": lambda **texts: "id,source\n" + "".join(f"{key},{text}\n" for key, text in texts.items()),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_corrections_stay_and_only_new_or_changed_texts_are_asked_for(engines, suffix):
    source, target = Path(f"en.{suffix}"), Path(f"de.{suffix}")
    source.write_text(WRITERS[suffix](a="Low tide", b="High tide", c="Calm sea"))
    engines.translate(source, target)
    edit(target, "LOW TIDE", "Ebbe")
    edited = target.read_bytes()
    engines.translate(source, target)
    assert (engines.asked, target.read_bytes()) == ([], edited)
    source.write_text(WRITERS[suffix](a="Low tide", b="High tide", c="Rough sea", d="Fresh wind"))
    engines.translate(source, target)
    assert engines.asked == ["Rough sea", "Fresh wind"]
    assert [unit.text for unit in opened(target).units()] == ["Ebbe", "HIGH TIDE", "ROUGH SEA", "FRESH WIND"]
    engines.translate(source, target, "--overwrite")
    assert len(engines.asked) == 4 and "Ebbe" not in target.read_text()
    assert any("Ebbe" in backup.read_text() for backup in Path().glob(f"{target}.bak*"))


def test_texts_that_were_there_before_are_peoples(engines):
    write("en.json", a="Low tide", b="High tide", c="Calm sea")
    write("de.json", a="Ebbe", c="", only="Nur hier")
    engines.translate("en.json", "de.json")
    assert read("de.json") == {"a": "Ebbe", "b": "HIGH TIDE", "c": "CALM SEA", "only": "Nur hier"}


def test_a_copy_of_the_source_is_no_translation(engines):
    for name in "en.json", "de.json":
        write(name, a="Low tide", b="High tide")
    engines.translate("en.json", "de.json")
    assert read("de.json") == {"a": "LOW TIDE", "b": "HIGH TIDE"}


def test_a_persons_text_whose_source_changed_is_named_until_it_is_edited(engines):
    write("en.json", a="Low tide")
    write("de.json", a="Ebbe")
    engines.translate("en.json", "de.json")
    write("en.json", a="Very low tide")
    for _ in range(2):
        assert "a person wrote them: a\n" in engines.translate("en.json", "de.json", "--review", "r.xlsx")
        assert (read("de.json"), engines.asked) == ({"a": "Ebbe"}, [])
    row = list(openpyxl.load_workbook("r.xlsx").active.values)[1]
    assert row[:3] == ("a", "Very low tide", "Ebbe") and row[3].startswith("outdated")
    write("de.json", a="Tiefe Ebbe")
    assert "outdated" not in engines.translate("en.json", "de.json")


def test_a_persons_text_with_placeholders_that_are_gone_moves_to_the_lock(engines):
    write("en.json", a="Hello {name}", b="Low tide", c="Calm sea")
    write("de.json", a="Hallo {name}", b="Ebbe")
    engines.translate("en.json", "de.json")
    write("en.json", a="Hello {user}", d="Fresh wind")
    assert "saved in the lock: a, b\n" in engines.translate("en.json", "de.json")
    engines.translate("en.json", "de.json")
    assert read("de.json") == {"a": "HELLO {user}", "d": "FRESH WIND"}
    assert {key: entry.saved for key, entry in lock("de.json").items()} == {"a": "Hallo {name}", "b": "Ebbe", "d": ""}


def test_a_text_follows_its_source_to_another_key_or_place_in_a_list(engines):
    write("en.json", old="Low tide", steps=["Cast off", "Set sail"])
    engines.translate("en.json", "de.json")
    write("de.json", old="Ebbe", steps=["Ablegen", "SET SAIL"])
    write("en.json", new="Low tide", steps=["Come aboard", "Cast off", "Set sail"])
    engines.translate("en.json", "de.json")
    assert read("de.json") == {"new": "Ebbe", "steps": ["COME ABOARD", "Ablegen", "SET SAIL"]}
    assert engines.asked == ["Come aboard"]


def test_a_po_target_keeps_its_header_its_comments_and_what_is_gone(engines):
    header = 'msgid ""\nmsgstr "Language: de\\nLast-Translator: the team\\n"\n\n'
    entries = '# short!\nmsgid "Low tide"\nmsgstr "Ebbe"\n\n# ask\nmsgid "Calm sea"\nmsgstr ""\n\n'
    entries += 'msgid "Gone"\nmsgstr "Weg"\n'
    Path("de.po").write_text(header + entries)
    Path("app.pot").write_text('msgid "Low tide"\nmsgstr ""\n\nmsgid "Calm sea"\nmsgstr ""\n')
    engines.translate("app.pot", "de.po")
    written = polib.pofile("de.po")
    found = [(entry.msgstr, entry.tcomment, bool(entry.obsolete)) for entry in written]
    assert found == [("Ebbe", "short!", False), ("CALM SEA", "ask", False), ("Weg", "", True)]
    assert written.metadata["Last-Translator"] == "the team"


def test_an_edit_during_the_run_is_not_lost(engines):
    write("en.json", a="Low tide", b="High tide")
    write("de.json", a="Ebbe")
    engines.answers["a"] = lambda text: write("de.json", a="Niedrigwasser") or shout(text)
    engines.translate("en.json", "de.json")
    assert read("de.json.bak") == {"a": "Niedrigwasser"}


@pytest.mark.parametrize(
    ("source", "target", "language", "message"),
    [
        ('{"a": "Low tide"}', None, "fr", "is for de, not fr"),
        ("{}", None, "de", "has no text"),
        ('{"a": "Low tide"}', "<<<<<<< HEAD\n", "de", "not valid JSON.*--overwrite"),
    ],
)
def test_a_target_that_cannot_be_merged_is_left_alone(engines, source, target, language, message):
    write("en.json", a="Low tide")
    engines.translate("en.json", "de.json")
    Path("en.json").write_text(source)
    Path("de.json").write_text(before := target or Path("de.json").read_text())
    with pytest.raises(SyscombError, match=message):
        engines.translate("en.json", "de.json", language=language)
    assert (Path("de.json").read_text(), engines.asked) == (before, [])


def test_subtitles_that_a_person_timed_anew_are_left_alone(engines):
    Path("en.srt").write_text(cues(a="Low tide", b="High tide"))
    engines.translate("en.srt", "de.srt")
    edit("de.srt", "01,900", "01,950")
    with pytest.raises(SyscombError, match="timed anew"):
        engines.translate("en.srt", "de.srt")


def test_combine_replaces_its_own_texts_and_keeps_peoples(engines):
    def combine(*texts):
        write("x.json", **dict(zip("ab", texts, strict=True)))
        run("combine", "x.json", "--source", "en.json", "-o", "de.json")

    write("en.json", a="Low tide", b="High tide")
    combine("Niedrigwasser", "Hochwasser")
    edit("de.json", "Niedrigwasser", "Ebbe")
    combine("Tiefwasser", "Flut")
    assert read("de.json") == {"a": "Ebbe", "b": "Flut"}


def test_the_lock_of_version_1_opens_and_a_damaged_one_is_named(tmp_path):
    stored, copy = Lock(GOLDEN / "lock-v1.lock"), Lock(tmp_path / "copy")
    german = stored.get("de.json")
    assert (german.language, german.units["b"]) == ("de", LockEntry("0a1b2c3d4e5f", "", saved="Flüt"))
    assert german.units["a"].by_person and german.units["c"].retry and german.units["d"].risk == 0.62
    for name in stored.names():
        copy.set(name, stored.get(name))
    assert copy.as_bytes() == (GOLDEN / "lock-v1.lock").read_bytes()
    for damage in "oops", '["de.json","a"]', '["de.json","a","","",{"new":1}]':
        with pytest.raises(SyscombError, match="line 2 of the lock is damaged"):
            Lock(save(tmp_path, "lock", f'{{"syscomb_lock":1}}\n{damage}\n')).get("de.json")
    with pytest.raises(SyscombError, match="upgrade syscomb"):
        Lock(save(tmp_path, "lock", '{"syscomb_lock": 2}\n'))


def test_a_targets_own_settings_stay(engines):
    settings = {"rtl": True, "font": None, "margins": [2, 4], "layout": {"wide": False}}
    write("en.json", a="Low tide", rtl=False, font=3, margins=[1, 1])
    write("de.json", **settings)
    engines.translate("en.json", "de.json")
    assert read("de.json") == {"a": "LOW TIDE", **settings}


def test_a_services_notice_is_not_written_and_is_asked_for_again(engines):
    write("en.json", a="The tide is low today")
    engines.answers = dict.fromkeys("abc", lambda text: "Your quota is exceeded. Please try again later.")
    engines.translate("en.json", "de.json")
    assert read("de.json") == {"a": "The tide is low today"}
    engines.answers = dict.fromkeys("abc", lambda text: "Heute ist Ebbe")
    engines.translate("en.json", "de.json")
    assert read("de.json") == {"a": "Heute ist Ebbe"}
