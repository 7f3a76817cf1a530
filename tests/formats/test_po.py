import subprocess

import polib
import pytest

from support.catalogues import opened, run, russian, save, shout, translated
from support.programs import require
from syscomb import SyscombError

HEADER = r"""# A title.
msgid ""
msgstr ""
"Project-Id-Version: harbour 1\n"
"Language: de\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

"""
TEMPLATE = '#, fuzzy\nmsgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=CHARSET\\n"\n\n'
BODY = """# Ask Ann.
#. A verb.
#: dock.py:7
#, max-length:12
msgctxt "door"
msgid "Open"
msgstr ""

msgid ""
"Low "
"tide"
msgstr   "Ebbe\u2028"

#, read-only
msgid "Acme"
msgstr ""

#~| msgid "Older"
#~ msgid "Old"
#~ msgstr "Alt"
"""


def plural(singular, many, flag="python-format"):
    return f'#, {flag}\nmsgid "{singular}"\nmsgid_plural "{many}"\nmsgstr[0] ""\nmsgstr[1] ""\n'


def checked(folder, data):
    require("msgfmt")
    command = ["msgfmt", "--check", "--use-fuzzy", "-o", folder / "out.mo", save(folder, "out.po", data)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return polib.pofile(str(folder / "out.po"))


@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_only_the_open_entry_changes(tmp_path, mark, line_end):
    content = (mark + HEADER + BODY).replace("\n", line_end)
    path = save(tmp_path, "de.po", content)
    assert opened(path).dump() == content.encode()
    assert translated(path).decode() == content.replace(f'"Open"{line_end}msgstr ""', f'"Open"{line_end}msgstr "OPEN"')


def test_a_unit_has_its_context_note_and_limit(tmp_path):
    unit = opened(save(tmp_path, "de.po", HEADER + BODY)).units()[0]
    assert (unit.id, unit.context, unit.note, unit.limit) == ("door|Open", "door", "A verb.", 12)


def test_a_marked_entry_is_fuzzy_until_a_later_run_does_better(tmp_path):
    marked = translated(save(tmp_path, "de.po", HEADER + BODY), marked=bool)
    entry = polib.pofile(str(save(tmp_path, "marked.po", marked)))[0]
    assert (entry.flags, entry.tcomment) == (["fuzzy", "max-length:12"], "Ask Ann.\nsyscomb: number (7 is lacking)")
    assert translated(tmp_path / "marked.po") == translated(tmp_path / "de.po")


def test_a_fuzzy_draft_that_is_replaced_stays_as_a_comment(tmp_path):
    path = save(tmp_path, "de.po", HEADER + '#, fuzzy\n#| msgid "Shut"\nmsgid "Open"\nmsgstr "Zu"\n')
    assert translated(path).decode() == HEADER + '# syscomb: was "Zu"\nmsgid "Open"\nmsgstr "OPEN"\n'


def test_a_template_gets_the_languages_header_and_forms(tmp_path):
    path = save(tmp_path, "app.pot", TEMPLATE + plural("One file in %(dir)s", "%(count)d files in %(dir)s"))
    catalogue = checked(tmp_path, translated(path, "ru", russian))
    assert (catalogue.metadata["Language"], catalogue.encoding, catalogue[0].fuzzy) == ("ru", "UTF-8", False)
    assert list(catalogue[0].msgstr_plural.values()) == [
        f"%(count)d {word} in %(dir)s" for word in ("файл", "файла", "файлов")
    ]


@pytest.mark.parametrize(("language", "fuzzy"), [("de", False), ("ja", False), ("ru", True)])
def test_a_plural_with_no_count_is_a_guess_beyond_two_forms(tmp_path, language, fuzzy):
    path = save(tmp_path, "app.pot", TEMPLATE + plural("entry", "entries"))
    (entry,) = checked(tmp_path, translated(path, language))
    assert (entry.fuzzy, entry.msgstr_plural[0]) == (fuzzy, "ENTRY" if language != "ja" else "ENTRIES")


@pytest.mark.parametrize(
    ("flag", "source", "answer", "kept"),
    [
        ("python-format", "Hi %(name)s", "Hallo %(Name)s", False),
        ("python-format", "%(share)d%% done", "%(share)d% fertig", False),
        ("c-format", "%s has %d", "%d hat %s", False),
        ("c-format", "%s has %d", "%2$d hat %1$s", True),
        ("python-brace-format", "Hi {name}", "Hallo {name", False),
        ("no-c-format", "50% off", "Halber Preis", True),
        ("c-format", "Done\\n", "Fertig", True),
    ],
)
def test_gettext_accepts_whatever_an_engine_writes(tmp_path, flag, source, answer, kept):
    path = save(tmp_path, "de.po", f'{HEADER}#, {flag}\nmsgid "{source}"\nmsgstr ""\n')
    (entry,) = checked(tmp_path, translated(path, engine=lambda _: answer))
    assert (entry.msgstr.strip(), entry.fuzzy) == ((answer, False) if kept else (source, True))
    assert kept or answer in entry.tcomment


@pytest.mark.parametrize(("count", "dual"), [("%(n)d", "ملفان"), ("%d", "%d files")])
def test_a_form_for_one_number_may_spell_it_out_where_gettext_allows(tmp_path, count, dual):
    path = save(tmp_path, "app.pot", TEMPLATE + plural(f"{count} file", f"{count} files"))
    answer = {"2 files": "ملفان", "3 files": "٣ ملفات", "11 files": "ملفات"}
    (entry,) = checked(tmp_path, translated(path, "ar", lambda text: answer.get(text, text)))
    assert [entry.msgstr_plural[form] for form in (2, 3, 4)] == [dual, f"{count} ملفات", f"{count} files"]


def test_a_declared_charset_is_read_and_written_as_utf8(tmp_path):
    content = HEADER.replace("UTF-8", "ISO-8859-1") + 'msgid "Café \\033[1m"\nmsgstr ""\n'
    written = translated(save(tmp_path, "de.po", content.encode("latin-1")), engine=lambda text: "→" + text)
    assert written.decode() == HEADER + 'msgid "Café \\033[1m"\nmsgstr "→Café \\033[1m"\n'


def test_engines_catalogues_combine_by_id_and_none_of_their_entries_is_lost(tmp_path):
    entries = {"a": {"One": "Eine"}, "b": {"Two": "Zwei", "One": "Eins"}, "c": {"One": "Eins", "Two": "Zwei"}}
    paths = [
        save(tmp_path, f"{name}.po", HEADER + "\n".join(f'msgid "{a}"\nmsgstr "{b}"\n' for a, b in texts.items()))
        for name, texts in entries.items()
    ]
    catalogue = checked(tmp_path, run("combine", *paths).stdout)
    assert [(entry.msgid, entry.msgstr) for entry in catalogue] == [("One", "Eins"), ("Two", "Zwei")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEADER + 'msgid "Open"\nmsgstr "Öf', "line 10 has a string with no closing quote"),
        (HEADER + "Open\n", r"not valid gettext PO.*line 9"),
        (HEADER.replace("(n != 1)", "n / 0") + plural("a", "b"), "Plural-Forms"),
        ((HEADER + BODY).encode("utf-16"), "UTF-8"),
        (HEADER.replace("Language: de", "Language: fr") + BODY, "is for fr, not de"),
    ],
    ids=range(5),
)
def test_a_bad_file_names_its_cause(tmp_path, content, cause):
    with pytest.raises(SyscombError, match=f"de.po: .*{cause}"):
        translated(save(tmp_path, "de.po", content), engine=shout)


@pytest.mark.parametrize(
    ("named", "wanted", "is_same"),
    [
        ("sr@latin", "sr-Latn", True),
        ("sr@latin", "sr", False),
        ("zh_CN", "zh-TW", False),
        ("zh_CN", "zh-Hans", True),
        ("pt_BR", "pt-PT", False),
        ("de_DE.UTF-8", "fr", False),
        ("iw", "he", True),
    ],
)
def test_a_file_for_another_script_or_region_is_refused(tmp_path, named, wanted, is_same):
    path = save(tmp_path, "a.po", HEADER.replace("Language: de", f"Language: {named}") + BODY)
    if is_same:
        assert f"Language: {named}\\n" in translated(path, wanted).decode()
    else:
        with pytest.raises(SyscombError, match="is for"):
            translated(path, wanted)


def test_a_templates_plural_rule_is_the_sources(tmp_path):
    path = save(tmp_path, "a.pot", HEADER.replace("Language: de", "Language: ") + plural("%d file", "%d files"))
    (entry,) = checked(tmp_path, translated(path, "ru", russian))
    assert list(entry.msgstr_plural.values()) == ["%d файл", "%d файла", "%d файлов"]


def test_a_header_that_is_not_first_stays_the_only_one(tmp_path):
    path = save(tmp_path, "a.po", f'msgid "Low"\nmsgstr ""\n\n{HEADER}msgid "Calm"\nmsgstr ""\n')
    assert [entry.msgstr for entry in checked(tmp_path, translated(path))] == ["LOW", "CALM"]
