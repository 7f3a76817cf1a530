"""A source takes over what an existing target has."""

import json

import pytest

from support.catalogues import opened, save, translated
from syscomb import Options, Result, SyscombError
from syscomb.project.pending_units import PendingUnits, check_language, prepare

GERMAN = Options(target_lang="de")
XLIFF_1 = (
    '<xliff version="1.2"><file original="a" source-language="en"><body>\n'
    '<trans-unit id="a"><source>Low tide</source></trans-unit>\n'
    '<trans-unit id="b"><source>Calm sea</source></trans-unit>\n</body></file></xliff>\n'
)
XLIFF_2 = (
    '<xliff version="2.0" srcLang="en"><file id="f">\n'
    '<unit id="a"><segment><source>Low tide</source></segment></unit>\n'
    '<unit id="b"><segment><source>Calm sea</source></segment></unit>\n</file></xliff>\n'
)
SOURCES = {
    "a.po": '#: a.c:1\nmsgid "Low tide"\nmsgstr ""\n\nmsgid "Calm sea"\nmsgstr ""\n',
    "a.json": '{"a": "Low tide", "m": {"b": "Calm sea"}}',
    "a.arb": '{"@@locale": "en", "a": "Low tide", "b": "Calm sea"}',
    "a.xml": '<resources>\n<string name="a">Low tide</string>\n<string name="b">Calm sea</string>\n</resources>\n',
    "1.xlf": XLIFF_1,
    "2.xlf": XLIFF_2,
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\nLow tide\n\n2\n00:00:03,000 --> 00:00:04,000\nCalm sea\n\n",
    "a.vtt": "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\nLow tide\n\n00:00:03.000 --> 00:00:04.000\nCalm sea\n",
    "a.csv": "id,source\na,Low tide\nb,Calm sea\n",
}


def merged(folder, name, source, target, fault=""):
    """What is still asked for, and the file."""
    catalogue = opened(save(folder, name, source), None, "de")
    earlier = opened(save(folder, "de." + name, target), None, "de")
    check_language(earlier, "de")
    catalogue.keep_header(earlier)
    assert prepare(catalogue, GERMAN) == prepare(catalogue, GERMAN)
    own, theirs = ({unit.id for unit in each.units()} for each in (catalogue, earlier))
    for key in own & theirs:
        catalogue.keep(key, earlier, key, fault)
    segments = (pending := PendingUnits(catalogue, GERMAN)).job.segments
    pending.job.fill(Result(text="neu") for _ in segments)
    catalogue.keep_extra(earlier, theirs - own)
    return [each.source for each in segments], catalogue.dump().decode()


@pytest.mark.parametrize("name", SOURCES)
def test_a_target_comes_back_with_its_corrections_and_marks(tmp_path, name):
    first = translated(save(tmp_path, name, SOURCES[name]), marked=lambda source: "Calm" in source)
    target = first.decode().replace("LOW TIDE", "Ebbe")
    assert merged(tmp_path, name, SOURCES[name], target) == ([], target)


@pytest.mark.parametrize("name", [name for name in SOURCES if name not in ("a.json", "a.srt")])
def test_a_kept_text_can_be_flagged(tmp_path, name):
    target = translated(save(tmp_path, name, SOURCES[name]))
    _, written = merged(tmp_path, name, SOURCES[name], target, "outdated")
    units = opened(save(tmp_path, name, written)).units()
    assert [(unit.text, unit.flagged) for unit in units] == [("LOW TIDE", True), ("CALM SEA", True)]


def test_po_keeps_its_header_and_comments_and_retires_and_revives_entries(tmp_path):
    header = '# By Ann.\nmsgid ""\nmsgstr ""\n"Language: de_DE\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n\n'
    low = 'msgid "Low tide"\nmsgstr ""\n"Eb"\n"be"\n\n'
    old = '#: b.c:2\nmsgid "Gone"\nmsgstr "Weg"\n\n#~ msgid "Calm sea"\n#~ msgstr "Flaute"\n'
    assert merged(tmp_path, "a.po", SOURCES["a.po"], f"{header}# Checked.\n#: old.c:9\n{low}{old}") == (
        [],
        f'{header}# Checked.\n#: a.c:1\n{low}msgid "Calm sea"\nmsgstr "Flaute"\n\n#~ msgid "Gone"\n#~ msgstr "Weg"\n',
    )


def test_json_keeps_what_only_the_target_has_and_reuses_its_texts(tmp_path):
    target = {"@metadata": {"authors": ["Ann"]}, "a": "Ebbe", "own": {"x": "Nur hier"}, "rtl": False}
    asked, written = merged(tmp_path, "a.json", '{"a": "Low tide", "b": "Low tide", "c": "Calm"}', json.dumps(target))
    assert (asked, json.loads(written)) == (["Calm"], target | {"b": "Ebbe", "c": "neu"})


def test_a_table_keeps_the_targets_other_columns_and_rows(tmp_path):
    target = "id,en,fr\na,Low tide,Marée basse\nz,Gone,Parti\n"
    catalogue = opened(save(tmp_path, "a.csv", "id,en\na,Low tide\n"), "en", "de")
    earlier = opened(save(tmp_path, "b.csv", target), "en", "de")
    catalogue.keep_header(earlier)
    catalogue.keep_extra(earlier, ["z"])
    assert catalogue.dump().decode() == target


def test_a_target_in_another_language_is_refused(tmp_path):
    with pytest.raises(SyscombError, match="is for fr, not de"):
        merged(tmp_path, "a.arb", SOURCES["a.arb"], '{"@@locale": "fr", "a": "Marée"}')


def test_only_units_that_are_not_locked_are_reopened(tmp_path):
    content = 'msgid "Low"\nmsgstr "Tief"\n\n#, read-only\nmsgid "Calm"\nmsgstr "Ruhig"\n'
    catalogue = opened(save(tmp_path, "de.po", content))
    prepare(catalogue, GERMAN)
    catalogue.reopen(["Low", "Calm"])
    assert [each.source for each in PendingUnits(catalogue, GERMAN).job.segments] == ["Low"]
