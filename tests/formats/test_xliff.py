import pytest

from support.catalogues import opened, run, save, translated
from syscomb import SyscombError


def version_1(units):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!-- Exported. -->
<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">
  <file original="app" source-language="en" target-language="de" datatype="plaintext">
    <body>
      {units}
    </body>
  </file>
</xliff>
"""


def version_2(units):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" xmlns:slr="urn:oasis:names:tc:xliff:sizerestriction:2.0" '
        f'version="2.0" srcLang="en" trgLang="de"><file id="f">{units}</file></xliff>\n'
    )


def unit(key, source, target="", attributes=""):
    return f'<trans-unit id="{key}"{attributes}><source>{source}</source>{target}</trans-unit>'


def test_inline_codes_and_escaped_text_each_stay_what_they_were(tmp_path):
    source = 'Fish &amp; <g id="1">chips &lt;b&gt;</g><x id="2"/> <ph id="3">&lt;br/&gt;</ph>'
    target = 'FISH &amp; <g id="1">CHIPS &lt;b&gt;</g><x id="2"/> <ph id="3">&lt;br/&gt;</ph>'
    path = save(tmp_path, "a.xlf", version_1(unit(1, source)))
    assert opened(path).units()[0].source == 'Fish & <g id="1">chips <b></g><x id="2"/> <ph id="3">&lt;br/&gt;</ph>'
    assert translated(path).decode() == version_1(unit(1, source, f'<target state="translated">{target}</target>'))


@pytest.mark.parametrize(
    "units",
    [
        unit(1, "Tide", "<target>Flut</target>"),
        unit(1, "Tide", attributes=' translate="no"'),
        unit(1, "Tide", '<target state="final"/>'),
        unit(1, "Tide", attributes=' approved="yes"'),
        f'<group translate="no">{unit(1, "Tide")}</group>',
    ],
)
def test_a_translated_or_locked_unit_stays(tmp_path, units):
    content = version_1(units).replace("\n", "\r\n")
    assert translated(save(tmp_path, "a.xlf", content)).decode() == content


def test_a_source_that_is_translated_elsewhere_in_the_file_gets_that_text(tmp_path):
    path = save(tmp_path, "a.xlf", version_1(unit(1, "Tide", "<target>Flut</target>") + unit(2, "Tide")))
    assert '<target state="translated">Flut<' in translated(path).decode()


def test_a_marked_unit_needs_review_and_has_a_note(tmp_path):
    path = save(tmp_path, "a.xlf", version_1(unit(1, "Tide", '<target state="new">Tide</target>')))
    flagged = '<target state="needs-review-translation">TIDE</target><note>syscomb: number (7 is lacking)</note>'
    assert translated(path, marked=bool).decode() == version_1(unit(1, "Tide", flagged))


def test_version_2_flags_by_a_sub_state_which_a_later_run_clears(tmp_path):
    source, target = '<source><pc id="1">Tide</pc></source>', '<target><pc id="1">TIDE</pc></target>'
    path = save(tmp_path, "a.xlf", version_2(f'<unit id="u"><segment>{source}</segment></unit>'))
    marked = translated(path, marked=bool)
    assert marked.decode() == version_2(
        '<unit id="u"><notes><note>syscomb: number (7 is lacking)</note></notes>'
        f'<segment state="initial" subState="syscomb:needs-review">{source}{target}</segment></unit>'
    )
    assert translated(save(tmp_path, "b.xlf", marked)).decode() == version_2(
        f'<unit id="u"><segment state="translated">{source}{target}</segment></unit>'
    )


def test_codes_that_an_engine_broke_leave_the_source_in_its_place(tmp_path):
    path = save(tmp_path, "a.xlf", version_1(unit(1, '<g id="1">Tide</g>')))
    written = translated(path, engine=lambda _: '</g>Flut\x07<g id="1">')
    assert opened(save(tmp_path, "b.xlf", written)).units()[0].text == '<g id="1">Tide</g>'
    assert b"needs-review" in written


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (version_1(unit(1, "Tide", attributes=' maxwidth="9" size-unit="char"')), 9),
        (version_1(unit(1, 'Tide<x id="1"/>', attributes=' maxwidth="9"')), 9 + len('<x id="1"/>')),
        (version_1(unit(1, "Tide", attributes=' maxwidth="9" size-unit="em"')), None),
        (version_2('<unit id="u" slr:sizeRestriction="2,9"><segment><source>Tide</source></segment></unit>'), 9),
    ],
    ids=range(4),
)
def test_a_limit_counts_the_characters_that_are_shown(tmp_path, content, limit):
    assert opened(save(tmp_path, "a.xlf", content)).units()[0].limit == limit


def test_the_limit_chooses_among_the_engines(tmp_path):
    def file(name, *texts):
        units = [unit(key, "Settings", f"<target>{text}</target>", ' maxwidth="9"' * (key == 1)) for key, text in texts]
        return save(tmp_path, name, version_1("".join(units)))

    paths = (
        file("a.xlf", (1, "Einstellungen")),
        file("b.xlf", (1, "Einstellungen")),
        file("c.xlf", (1, "Optionen"), (2, "Optionen")),
    )
    run("combine", *paths, "-o", tmp_path / "out.xlf")
    assert opened(tmp_path / "out.xlf").texts() == {"1": "Optionen", "2": "Optionen"}


def test_files_whose_ids_stand_for_other_sources_are_refused(tmp_path):
    paths = [save(tmp_path, f"{word}.xlf", version_1(unit(1, word, "<target>x</target>"))) for word in ("Tide", "Wind")]
    with pytest.raises(SyscombError, match=r"Wind\.xlf: has another source for '1'"):
        run("combine", *paths)


@pytest.mark.parametrize("levels", [1, 30])
def test_entities_are_refused(tmp_path, levels):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(levels))
    content = f'<!DOCTYPE xliff [<!ENTITY e0 "ha">{entities}]>' + version_2(f"&e{levels};")
    with pytest.raises(SyscombError, match="XML entities"):
        opened(save(tmp_path, "a.xlf", content))


def one_file(target_language, unit):
    languages = f'source-language="en" target-language="{target_language}"'
    return f'<file {languages}><body><trans-unit id="a">{unit}</trans-unit></body></file>'


@pytest.mark.parametrize(
    ("language", "unit", "wanted"),
    [
        ("en", "<source>Tide</source><target>Tide</target>", "TIDE"),
        (
            "de",
            '<source>Tide</source><seg-source><mrk mid="1">Tide</mrk></seg-source><target><mrk mid="1"/></target>',
            '<mrk mid="1">TIDE</mrk>',
        ),
    ],
)
def test_a_target_that_is_no_translation_is_open(tmp_path, language, unit, wanted):
    path = save(tmp_path, "a.xlf", f"<xliff>{one_file(language, unit)}</xliff>")
    written = opened(save(tmp_path, "b.xlf", translated(path)))
    assert (written.declared().target, written.texts()) == ("de", {"a": wanted})


def test_files_for_two_languages_are_refused(tmp_path):
    files = "".join(one_file(language, "<source>Tide</source>") for language in ("de", "fr"))
    with pytest.raises(SyscombError, match="is for de and fr"):
        translated(save(tmp_path, "a.xlf", f"<xliff>{files}</xliff>"))
