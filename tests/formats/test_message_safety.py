"""No written text breaks the program that reads it."""

import json

import pytest

from support.catalogues import opened, russian, save, translated
from syscomb import Options, Result
from syscomb.project.pending_units import PendingUnits

BROKEN = {"status": "degraded", "degraded": ["markup"]}


def filled(path, *results, language="de", verbatim=False):
    job = PendingUnits(opened(path, None, language), Options(target_lang=language)).job
    job.catalogue.verbatim = verbatim
    written = save(path.parent, f"out{path.suffix}", job.fill(results))
    return job, [unit.text for unit in opened(written).units()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '{"a": "Hi {name}"}'),
        ("a.arb", '{"a": "Hi {name}"}'),
        ("a.po", 'msgctxt ""\nmsgid "Hi {name}"\nmsgstr ""\n'),
        ("a.xml", '<resources><string name="a">Hi {name}</string></resources>'),
        (
            "a.xlf",
            '<xliff><file><body><trans-unit id="a"><source>Hi {name}</source></trans-unit></body></file></xliff>',
        ),
        ("a.csv", "id,source\na,Hi {name}\n"),
    ],
)
def test_the_source_stands_where_no_engine_kept_the_placeholders(tmp_path, name, content):
    path, result = save(tmp_path, name, content), Result(text="Hallo {Name}", **BROKEN)
    job, texts = filled(path, result)
    (key,) = job.untranslated
    assert texts == ["Hi {name}"]
    assert 'stands in for "Hallo {Name}"' in job.notes[key]
    assert filled(path, result, verbatim=True)[1] == ["Hallo {Name}"]


def test_a_subtitle_that_lost_its_italics_stays_translated(tmp_path):
    path = save(tmp_path, "a.srt", "1\n00:00:01,000 --> 00:00:02,000\n<i>Tide</i>\n")
    assert filled(path, Result(text="Flut", **BROKEN))[1] == ["Flut"]


def test_only_the_form_for_a_lone_number_may_leave_out_its_count(tmp_path):
    path = save(tmp_path, "a.json", '{"f_one": "{{count}} file", "f_other": "{{count}} files"}')
    results = Result(text="Eine Datei", **BROKEN), Result(text="Dateien", **BROKEN)
    assert filled(path, *results)[1] == ["Eine Datei", "{{count}} files"]


@pytest.mark.parametrize("answer", ["{n} Boote}", "{n} {Boote", "{n} {Boote}"])
def test_an_assembled_message_is_parsed_again(tmp_path, answer):
    source = "{n, plural, other{# boats}}"
    path = save(tmp_path, "a.json", json.dumps({"a": source}))
    assert filled(path, Result(text=answer), language="ja")[1] == [source]


@pytest.mark.parametrize(
    ("name", "source", "answer", "wanted"),
    [
        ("a.json", "{n, plural, other{# by {a}}}", "2 d'{a}", "{n, plural, other{# d''{a}}}"),
        ("a.json", "{n, plural, other{# to {a}}}", "2 '{a}'", "{n, plural, other{# ''{a}''}}"),
        ("a.json", "{n, plural, other{# of it}}", "l'2 po'", "{n, plural, other{l''# po''}}"),
        ("a.json", "#7 has {n, plural, other{# x}}", "#7 hat 2 y", "{n, plural, other{'#'7 hat # y}}"),
        ("a.json", "{n, plural, other{# '{'}}", "2 x '{'", "{n, plural, other{# x '{'}}"),
        (
            "a.json",
            "{n, plural, other{# x}} {g, select, other{y}}",
            "2 z",
            "{n, plural, other{{g, select, other{{n} z}}}}",
        ),
        ("a.arb", "{n, plural, other{{n} by {a}}}", "2 d'{a}", "{n, plural, other{{n} d’{a}}}"),
        ("a.json", "By {a}", "C'est d'{a}", "C'est d’{a}"),
        ("a.json", 'To "{a}"', "Naar '{a}'", "Naar ‘{a}’"),
        ("a.json", "To '{a}'", "Naar '{a}'", "Naar '{a}'"),
        ("a.json", "By {{a}}", "D'{{a}}", "D'{{a}}"),
        ("a.json", "It''s {0}", "C'est {0}", "C''est {0}"),
    ],
)
def test_apostrophes_and_number_signs_stay_text(tmp_path, name, source, answer, wanted):
    path = save(tmp_path, name, json.dumps({"a": source}))
    assert json.loads(translated(path, "ja", lambda _: answer))["a"] == wanted


@pytest.mark.parametrize(
    ("flag", "source", "answer", "wanted"),
    [
        ("java-format", "Open {0}", "Ouvrir l'élément {0}", "Ouvrir l''élément {0}"),
        ("csharp-format", "Open {0}", "Ouvrir l'élément {0}", "Ouvrir l'élément {0}"),
        ("max-length:99", "By {a}", "D'{a}", "D’{a}"),
        ("python-brace-format", "By {a}", "D'{a}", "D'{a}"),
        ("sh-format", "No $name", "Pas de $nom", "No $name"),
        ("sh-format", "No $name", "Pas de ${name}", "Pas de ${name}"),
        ("c-format", "Width %*d", "Largeur % * d", "Width %*d"),
        ("scheme-format", "Hello ~a", "Bonjour ~ a", "Hello ~a"),
        ("qt-format", "%1 of %2", "%2の%1", "%2の%1"),
        ("qt-format", "%1 of %2", "%1 sur %3", "%1 of %2"),
        ("ruby-format", "Hi %{name}", "Salut %{nom}", "Hi %{name}"),
    ],
)
def test_each_of_gettexts_formats_has_its_own_directives(tmp_path, flag, source, answer, wanted):
    path = save(tmp_path, "a.pot", f'#, {flag}\nmsgid "{source}"\nmsgstr ""\n')
    assert filled(path, Result(text=answer))[1] == [wanted]


@pytest.mark.parametrize(
    "count", ['<x id="INTERPOLATION" equiv-text="{{ n }}"/>', '<x id="INTERPOLATION" equiv-text="{{ a[\'b\'] }}"/>']
)
def test_angulars_plural_is_asked_with_numbers(tmp_path, count):
    source = f"<source>{{VAR_PLURAL, plural, =1 {{one file}} other {{{count} files}}}}</source>"
    path = save(tmp_path, "a.xlf", f'<xliff><file><body><trans-unit id="a">{source}</trans-unit></body></file></xliff>')
    (unit,) = opened(save(tmp_path, "b.xlf", translated(path, "ru", russian))).units()
    assert unit.text.replace(count, "N") == (
        "{VAR_PLURAL, plural, =1{one file} one{N файл} few{N файла} many{N файлов} other{N файла}}"
    )
