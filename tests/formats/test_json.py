import json

import pytest

from support.catalogues import results_of, run, russian, save, translated
from syscomb import SyscombError


def through(folder, value, *arguments, name="en.json", **named):
    return json.loads(translated(save(folder, name, json.dumps(value)), *arguments, **named))


def test_order_layout_and_other_values_survive(tmp_path):
    value = {"z": {"b": ["café ", 3], "a": ""}, "z.a": "tide", "on": True}
    content = json.dumps(value, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    assert translated(save(tmp_path, "en.json", content)).decode() == content.replace("café", "CAFÉ").replace(
        "tide", "TIDE"
    )


def test_a_description_is_no_text_only_beside_messages(tmp_path):
    entry = {"message": "tide", "description": "a noun"}
    assert through(tmp_path, {"a": entry}) == {"a": {"message": "TIDE", "description": "a noun"}}
    assert through(tmp_path, {"a": entry, "b": "x"})["a"]["description"] == "A NOUN"


def test_plural_keys_get_the_targets_forms(tmp_path):
    source = {"f_zero": "none", "f_one": "{{count}} file", "f_other": "{{count}} files", "step_one": "go"}
    assert list(through(tmp_path, source, "ru", russian).items()) == [
        ("f_zero", "none"),
        ("f_one", "{{count}} файл"),
        ("f_few", "{{count}} файла"),
        ("f_many", "{{count}} файлов"),
        ("f_other", "{{count}} файла"),
        ("step_one", "go"),
    ]


def test_arb_keeps_its_metadata_and_names_its_language_and_faults(tmp_path):
    about = {"description": "a noun", "placeholders": {"who": {"type": "String"}}}
    source = {"@@locale": "en", "a": "tide {who}", "@a": about}
    assert through(tmp_path, source, "pt-BR", name="en.arb", marked=bool) == {
        "@@locale": "pt_BR",
        "a": "TIDE {who}",
        "@a": about | {"x-needs-review": "syscomb: number (7 is lacking)"},
    }


@pytest.mark.parametrize(
    ("language", "message", "wanted"),
    [
        (
            "ru",
            "In {d}: {n, plural, =0{none} one{One file} other{# files}}.",
            "{n, plural, =0{In {d}: none.} one{In {d}: # файл.} few{In {d}: # файла.} many{In {d}: # файлов.} "
            "other{In {d}: # файла.}}",
        ),
        ("ja", "{n,plural, one{{n} file} other{{n} files}}", "{n, plural, other{{n} файла}}"),
        ("de", "{n, plural, =1{a file} other{{n, number} files}}", "{n, plural, =1{a file} other{{n, number} файла}}"),
        (
            "de",
            "{g, select, f{She} other{It}} has {n, plural, offset:1 one{# file} other{# files}}",
            "{g, select, f{{n, plural, offset:1 one{She has # файл} other{She has # файла}}} "
            "other{{n, plural, offset:1 one{It has # файл} other{It has # файла}}}}",
        ),
        ("de", "{n, plural, one{2 files}", "{n, plural, one{2 файла}"),
    ],
)
def test_an_icu_message_is_asked_case_by_case(tmp_path, language, message, wanted):
    assert through(tmp_path, {"a": message}, language, russian) == {"a": wanted}


def test_an_icu_form_that_shows_no_count_is_flagged(tmp_path):
    written = through(tmp_path, {"a": "{n, plural, one{file} other{files}}"}, "ru", name="en.arb")
    assert "plural" in written["@a"]["x-needs-review"]


def test_a_missing_id_is_an_absent_engine(tmp_path):
    files = {"a": {"m": {"x": "Low tide."}}, "b": {"m": {"x": "Low tide."}}, "c": {"m": {"y": "Calm.", "x": "Ebb."}}}
    paths = [save(tmp_path, f"{name}.json", json.dumps(value)) for name, value in files.items()]
    assert json.loads(run("combine", *paths).stdout) == {"m": {"x": "Low tide.", "y": "Calm."}}
    assert results_of(*paths)["m.y"]["engines"] == ["c"]


def test_a_unit_that_no_engine_has_keeps_its_source_and_is_reported(tmp_path):
    source = save(tmp_path, "de.json", '{"x": "Ebbe", "y": "Flut"}')
    done = run("combine", save(tmp_path, "a.json", '{"x": "Low tide"}'), "--source", source)
    assert json.loads(done.stdout) == {"x": "Low tide", "y": "Flut"}
    assert "first y" in done.stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"a": "x",}', "not valid JSON.*line 1"),
        ('{"a": "x", "a": "y"}', "key 'a' twice"),
        ("[" * 100_000, "too deep"),
        ('{"a": "\\ud800"}', "surrogate"),
        ('{\n "outputs": {"a": "x"}\n}', "one object a line"),
    ],
    ids=range(5),
)
def test_a_bad_file_names_its_cause(tmp_path, content, cause):
    with pytest.raises(SyscombError, match=f"en.json: .*{cause}"):
        translated(save(tmp_path, "en.json", content))


def test_a_value_that_differs_from_itself_is_no_second_key(tmp_path):
    assert translated(save(tmp_path, "en.json", '{"a": "tide", "b": NaN}')) == b'{"a": "TIDE", "b": NaN}'


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ({"c_one": "a", "c_two": "b", "c_other": "c d"}, {"c_one": "A", "c_two": "B", "c_other": "C D"}),
        (
            {"a": {"message": "x", "description": "y"}, "b": {"message": "x", "tone": "y"}},
            {"a": {"message": "X", "description": "y"}, "b": {"message": "X", "tone": "y"}},
        ),
        (
            {"a": {"placeholders": {"p": {"content": "x"}}}, "b": {"message": "x", "tone": "y"}},
            {"a": {"placeholders": {"p": {"content": "x"}}}, "b": {"message": "X", "tone": "y"}},
        ),
        ({"a": {"title": "x", "message": "y"}}, {"a": {"title": "X", "message": "Y"}}),
        ([{"id": "a", "defaultMessage": "x", "file": "y"}], [{"id": "a", "defaultMessage": "X", "file": "y"}]),
        ([{"id": "a", "translation": "x"}], [{"id": "a", "translation": "X"}]),
        (
            {"@metadata": {"authors": ["Ann"]}, "locale": "en", "language": "Language"},
            {"@metadata": {"authors": ["Ann"]}, "locale": "ja", "language": "LANGUAGE"},
        ),
    ],
)
def test_no_key_is_lost_and_only_texts_are_translated(tmp_path, source, wanted):
    assert through(tmp_path, source, "ja") == wanted


def test_comments_stay_above_their_keys(tmp_path):
    content = '{\n // One "a": b\n "a": "x // y",\n /* Two */\n "b": "z"\n}'
    assert translated(save(tmp_path, "a.json", content)).decode() == content.replace("x // y", "X // Y").replace(
        "z", "Z"
    )


def test_the_other_conventions_for_plurals_get_the_targets_forms(tmp_path):
    one, other = "{{count}} file", "{{count}} files"
    source = {"a": one, "a_plural": other, "b": one, "b_other": other, "c": {"one": "%d file", "other": "%d files"}}
    written = through(tmp_path, source, "ru", russian)
    forms = ["файл", "файла", "файлов"]
    assert [written[f"a_{form}"].split()[1] for form in range(3)] == forms
    assert [written[f"b_{form}"].split()[1] for form in ("one", "few", "many")] == forms
    assert [written["c"][form] for form in ("one", "few", "many")] == [f"%d {form}" for form in forms]


def test_ordinals_get_the_targets_forms(tmp_path):
    source = {f"p_ordinal_{form}": "{{count}}" + end for form, end in (("one", "st"), ("two", "nd"), ("other", "th"))}
    written = through(tmp_path, source, "fr", {"1st": "1er", "21st": "21e"}.get)
    assert written == {"p_ordinal_one": "{{count}}er", "p_ordinal_other": "{{count}}e"}
