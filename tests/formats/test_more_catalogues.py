"""YAML, .properties, Apple's formats, .resx, Qt and Fluent."""

import json
import plistlib
import re
from pathlib import Path

import javaproperties
import pytest
import yaml
from fluent.syntax import FluentParser, ast
from hypothesis import given, settings
from hypothesis import strategies as st

from support.catalogues import opened, russian, save, shout, translated
from support.samples import CATALOGUES as SAMPLES
from syscomb import SyscombError

FORMS = ["%d файл", "%d файла", "%d файлов", "%d файла"]
NASTY = st.text("aé 潮\n\t\"'\\:=#!|<>&*-[].,;/%@`~?", min_size=1, max_size=12)


def written(tmp_path, name, language="de", engine=shout, **more):
    return translated(save(tmp_path, name, SAMPLES[name]), language, engine, **more).decode()


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")], ids=["unix", "windows"]
)
def test_a_file_comes_back_byte_for_byte_and_reads_alike_however_it_was_saved(tmp_path, name, saved):
    catalogue = opened(save(tmp_path, name, saved(SAMPLES[name])), "en", "de")
    assert catalogue.dump() == saved(SAMPLES[name])
    assert catalogue.units() == opened(save(tmp_path, name, SAMPLES[name]), "en", "de").units()
    assert all(catalogue.line(unit.id) for unit in catalogue.units())


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=40)
@given(text=NASTY.filter(str.strip))
def test_no_text_breaks_out_of_its_place(tmp_path, name, text):
    catalogue = opened(save(tmp_path, name, SAMPLES[name]), "en", "de")
    catalogue.retarget("de")
    units = [unit for unit in catalogue.units() if unit.state != "locked"]
    for unit in units:
        catalogue.put(unit.id, text)
    again = opened(save(tmp_path, name, catalogue.dump()), "en", "de").texts()
    assert again.keys() == catalogue.texts().keys()
    for unit in units:
        is_fluent = name.endswith("ftl")  # its indentation is no text, and its escapes are literals
        assert (
            re.sub(r'\s|\{"|"\}|"', "", again[unit.id]) == re.sub(r'\s|"', "", text)
            if is_fluent
            else again[unit.id] == text
        )


def test_rails_gets_its_root_key_and_plural_forms_and_keeps_what_is_no_text(tmp_path):
    text = written(tmp_path, "en.yml", "ru", lambda text: russian(text) if "file" in text else shout(text))
    top = yaml.safe_load(text)["ru"]
    assert top["files"] == {
        "zero": "No files",
        **{k: v.replace("%d", "%{count}") for k, v in zip(("one", "few", "many", "other"), FORMS, strict=True)},
    }
    assert top["intro"] == "FIRST LINE\nSECOND LINE\n" and top["order"] == [":day", ":month"] and top["precision"] == 2
    assert top["again"] == top["hello"] == "HELLO, %{name}" and "  # On the start page\n" in text
    assert next(iter(yaml.safe_load(written(tmp_path, "en.yml", "no")))) == "no"
    assert opened(tmp_path / "en.yml").units()[0].note == "On the start page"


def test_properties_are_escaped_for_every_java_and_for_message_format(tmp_path):
    text = written(tmp_path, "m.properties", "fr", lambda text: f"l'été: {text}")
    assert text.isascii() and javaproperties.loads(text) == {
        "hello": "l''été: Hello, {0}",
        "long key": "l'été: First part, second part",
        "empty": "",
    }


def test_strings_in_utf_16_stay_so(tmp_path):
    data = translated(save(tmp_path, "a.strings", SAMPLES["a.strings"].encode("utf-16")))
    assert data.decode("utf-16") == SAMPLES["a.strings"].replace("Hello, ", "HELLO, ").replace(
        '= "Say \\"hi', '= "SAY \\"HI'
    )


def test_a_stringsdict_gets_the_languages_forms(tmp_path):
    files = plistlib.loads(written(tmp_path, "a.stringsdict", "ru", russian).encode())["files"]
    assert files["NSStringLocalizedFormatKey"] == "%#@count@" and files["count"]["NSStringFormatValueTypeKey"] == "d"
    assert [files["count"][form] for form in ("one", "few", "many", "other")] == FORMS


def test_a_string_catalogue_gains_a_language_beside_its_others(tmp_path):
    text = written(tmp_path, "a.xcstrings", "ru", russian, marked=lambda source: source == "Save")
    strings = json.loads(text)["strings"]
    plural = strings["%d files"]["localizations"]["ru"]["variations"]["plural"]
    assert [plural[form]["stringUnit"]["value"] for form in ("one", "few", "many", "other")] == FORMS
    assert (
        strings["Save"]["localizations"]["ru"]["stringUnit"]["state"] == "needs_review"
        and "localizations" not in strings["ACME"]
    )
    assert list(strings["%d files"]["localizations"]) == ["en", "fr", "ru"] and '"" : {\n\n    },' in text


def test_resx_leaves_the_designers_data(tmp_path):
    assert written(tmp_path, "a.resx") == SAMPLES["a.resx"].replace("Hello, {0} &amp; all", "HELLO, {0} &amp; ALL")


def test_qt_gets_its_own_number_of_forms_and_its_state(tmp_path):
    text = written(
        tmp_path, "app.ts", "ru", lambda text: russian(text.replace("(s)", "s")), marked=lambda source: "Open" in source
    )
    assert re.findall("<numerusform>(.*)<", text) == [form.replace("%d", "%n") for form in FORMS[:3]]
    assert (
        'language="ru"' in text
        and '<translation type="unfinished">&amp;Open &apos;%1&apos;<' in text
        and "syscomb: number" in text
    )
    assert written(tmp_path, "app.ts", "tr").count("<numerusform>") == 1


def test_fluent_asks_a_sentence_for_each_variant(tmp_path):
    text = written(tmp_path, "en.ftl", "ru", russian)
    assert not any(isinstance(each, ast.Junk) for each in FluentParser().parse(text).body)
    assert "[few] You have { $n } файла here.\n" in text and "*[other] You have { $n } файла here.\n" in text
    assert ".accesskey = s\n" in written(tmp_path, "en.ftl") and ".gender = neuter\n" in written(tmp_path, "en.ftl")
    assert "Hello, { $name }" in written(tmp_path, "en.ftl", engine=lambda text: text.replace("$name", "$nom"))


# By sample: a person's edit, what only they added, and a change to the source that must cost one text.
EDITS = {
    "en.yml": (
        ("HELLO, %{name}", "Hallo: %{name}"),
        ("  precision: 2", "  # Ours\n  precision: 3\n  own:\n    a: Eigen"),
        ("Cancel", "Stop"),
    ),
    "m.properties": (("HELLO", "Hall\\u00f6"), ("empty", "# Ours\nown = Eigen\nempty"), ("second part", "last part")),
    "a.strings": (("HELLO", "Hallo"), ('\n"say"', '\n/* Ours */\n"own" = "Eigen";\n"say"'), ("Say", "Shout")),
    "a.stringsdict": (
        ("%d FILES", "%d Dateien"),
        ("<key>one</key>", "<key>zero</key><string>Eigen</string><key>one</key>"),
        ("%d file<", "%d page<"),
    ),
    "a.resx": (
        ("HELLO", "Hallo"),
        ("</root>", '  <data name="Own"><value>Eigen</value></data>\n</root>'),
        ("</root>", '<data name="N"><value>New</value></data></root>'),
    ),
    "app.ts": (
        ("&amp;OPEN", "&amp;Öffne"),
        ("<translation>&amp;", "<translatorcomment>Eigen</translatorcomment><translation>&amp;"),
        ("</context>", "<message><source>New</source></message></context>"),
    ),
    "en.ftl": (
        ("HELLO, { $name }", "{ $g ->\n [f] Liebe { $name }\n *[m] Lieber { $name }\n }"),
        ("    .gender = neuter", "    .gender = feminine\n    .own = Eigen"),
        ("Save it", "Keep it"),
    ),
}


@pytest.mark.parametrize("name", EDITS)
def test_peoples_work_stays_and_a_change_costs_one_text(project, name):
    project.add({name: SAMPLES[name]}, name, "{lang}/{name}", ["de"])
    project.sync()
    target, (edit, addition, change) = Path("de", name), EDITS[name]
    assert edit[0] in target.read_text() and addition[0] in target.read_text()
    target.write_text(target.read_text().replace(*edit, 1).replace(*addition, 1))
    Path(name).write_text(SAMPLES[name].replace(*change))
    project.sync()
    assert len(project.asked) == 1 and edit[1] in target.read_text()
    assert all(word in target.read_text() for word in re.findall("Eigen|Ours|: 3|feminine", addition[1]))
    assert "0 of 1" in project.sync() and not list(Path().rglob("*.bak"))


def test_a_string_catalogue_is_synced_in_place_for_each_language(project):
    project.add({"a.xcstrings": SAMPLES["a.xcstrings"]}, "a.xcstrings", "a.xcstrings", ["de", "fr"])
    project.sync()
    assert "%d fichiers" in Path("a.xcstrings").read_text() and "0 of 2" in project.sync()
    Path("a.xcstrings").write_text(
        Path("a.xcstrings").read_text().replace('"value" : "%d files"', '"value" : "%d pages"')
    )
    assert "outdated" in project.sync() and project.asked == ["2 pages", "1000000 pages"]
    assert all(text in Path("a.xcstrings").read_text() for text in ("%d PAGES", "%d fichiers"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yml", "a: [b", "not valid YAML"),
        ("a.yml", "a: b\n---\nc: d", "several YAML documents"),
        ("a.yml", "[" * 200 + "]" * 200, "nested over 100"),
        ("a.properties", "a = \\u12", "line 1 has a broken escape"),
        ("a.properties", b"a = gr\xf6\xdfe", "not valid UTF-8"),
        ("a.strings", '"a" = "b";\n"c" = "d"', "line 2 is not of the form"),
        ("a.strings", '// Greets\r"a" = "b";\r', "CR alone"),
        ("a.xcstrings", "{}", "no string catalogue"),
        ("a.resx", "<html/>", "has the root <html>"),
        ("a.stringsdict", "<plist>" + "<dict>" * 5000, "not well-formed"),
        ("a.ftl", "a = b\nc = {", "line 2 is not valid Fluent"),
        ("a.ftl", "a = " + "{" * 5000, "nested too deeply"),
    ],
    ids=range(12),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(SyscombError, match=message):
        opened(save(tmp_path, name, content)).units()


@pytest.mark.parametrize(("language", "forms"), [("es", 2), ("pt-BR", 2), ("fr", 2), ("tr", 1), ("ru", 3), ("cy", 5)])
def test_qt_gets_as_many_plural_forms_as_qt_has(tmp_path, language, forms):
    assert written(tmp_path, "app.ts", language, shout).count("<numerusform>") == forms
