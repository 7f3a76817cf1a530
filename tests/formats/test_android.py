import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.catalogues import opened, run, russian, save, translated
from syscomb import SyscombError


def resources(*lines):
    body = "".join(f"    {line}\n" for line in lines)
    root = '<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">'
    return f'<?xml version="1.0" encoding="utf-8"?>\n{root}\n{body}</resources>\n'


def plurals(**forms):
    items = [f'    <item quantity="{name}">{text}</item>' for name, text in forms.items()]
    return resources('<plurals name="files">', *items, "</plurals>")


@pytest.mark.parametrize(
    ("source", "text", "target"),
    [
        (r"It\'s \"low\"\nnow", 'It\'s "low"\nnow', r"IT\'S \"LOW\"\nNOW"),
        ('"It\'s  low "', "It's  low ", r"IT\'S \u0020LOW\u0020"),
        ("Low\n      tide \\u00e9", "Low tide é", "LOW TIDE É"),
        (r"\@home now", "@home now", r"\@HOME NOW"),
        ('<a href="x">Low</a> &amp; tide', '<a href="x">Low</a> & tide', '<a href="x">LOW</a> &amp; TIDE'),
        ("&lt;b&gt;Low&lt;/b&gt;", "<b>Low</b>", "&lt;b&gt;LOW&lt;/b&gt;"),
        ("<![CDATA[<b>Low</b>]]>", "<b>Low</b>", "<![CDATA[<b>LOW</b>]]>"),
    ],
)
def test_engines_get_the_text_that_an_app_shows(tmp_path, source, text, target):
    path = save(tmp_path, "strings.xml", resources(f'<string name="a">{source}</string>'))
    assert opened(path).texts() == {"a": text}
    assert translated(path).decode() == resources(f'<string name="a">{target}</string>')


@given(st.text("a @?'\"\\\n\t&<>", min_size=1))
def test_any_text_is_read_as_it_was_written(tmp_path_factory, text):
    folder = tmp_path_factory.getbasetemp()
    catalogue = opened(save(folder, "strings.xml", resources('<string name="a">x</string>')))
    catalogue.put("a", text)
    assert opened(save(folder, "strings.xml", catalogue.dump())).texts() == {"a": text}


def test_untranslatable_strings_go_and_references_stay_and_a_fault_is_a_comment(tmp_path):
    fixed = '<string name="app" translatable="false">Acme</string>'
    kept = (
        '<string name="b">@string/app</string>',
        "<!-- [CHAR LIMIT=8] -->",
    )
    path = save(tmp_path, "strings.xml", resources(fixed, *kept, '<string name="c">Tide</string>'))
    assert opened(path).units()[2].limit == 8
    assert translated(path, marked=bool).decode() == resources(
        *kept, "<!-- syscomb: number (7 is lacking) -->", '<string name="c">TIDE</string>'
    )


@pytest.mark.parametrize("count", ["%d", '<xliff:g id="count">%1$d</xliff:g>'])
def test_plurals_get_the_targets_forms(tmp_path, count):
    path = save(tmp_path, "strings.xml", plurals(one="One file", other=f"{count} files"))
    assert translated(path, "ru", russian).decode() == plurals(
        one=f"{count} файл", few=f"{count} файла", many=f"{count} файлов", other=f"{count} файла"
    )
    assert translated(path, "ja").decode() == plurals(other=f"{count} FILES")


def test_the_engines_forms_are_not_dropped_for_want_of_a_language(tmp_path):
    source = save(tmp_path, "en.xml", plurals(one="%d file", other="%d files"))
    wanted = plurals(one="%d файл", few="%d файла", many="%d файлов", other="%d файла")
    engines = [save(tmp_path, f"{name}.xml", wanted) for name in "abc"]
    with pytest.raises(SyscombError, match="give --target-lang"):
        run("combine", *engines, "--source", source)
    assert run("combine", *engines, "--source", source, "--target-lang", "ru").stdout == wanted
    assert run("combine", save(tmp_path, "few.xml", plurals(one="%d файл")), *engines).stdout == wanted


def test_an_item_is_a_string_and_a_tag_may_be_both_text_and_element(tmp_path):
    line = '<item type="string" name="a">{} &lt;b&gt; <b>{}</b></item>'
    path = save(tmp_path, "strings.xml", resources(line.format("type", "bold")))
    assert translated(path).decode() == resources(line.format("TYPE", "BOLD"))
