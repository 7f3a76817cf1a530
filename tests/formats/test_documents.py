"""Markdown, MDX, HTML, DOCX, and subtitles by sentence."""

import io
import re
import zipfile
from pathlib import Path

import docx
import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from support.catalogues import opened, save, shout, translated
from support.samples import DOCUMENTS as SAMPLES
from syscomb import Project, SyscombError

LAST = "The last paragraph stands here alone."


def written(tmp_path, name, language="de", engine=shout):
    return translated(save(tmp_path, name, SAMPLES[name]), language, engine).decode()


def structure(name, text):
    page = (
        text if name.endswith("html") else MarkdownIt("gfm-like", {"linkify": False}).render(text.split("---\n\n")[-1])
    )
    tree = lxml.html.document_fromstring(page)
    own = (each for each in tree.iter("*") if not (each.tag in ("a", "span") and each.get("id")))
    return [
        (each.tag, each.get("href"), each.get("src"), each.text if each.tag in ("code", "script") else "")
        for each in own
    ]


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")], ids=["unix", "windows"]
)
def test_what_is_not_translated_comes_back_byte_for_byte(tmp_path, name, saved):
    assert opened(save(tmp_path, name, saved(SAMPLES[name]))).dump() == saved(SAMPLES[name])


def test_markdown_keeps_code_links_alerts_and_front_matter_and_its_headings_anchors(tmp_path):
    text = written(tmp_path, "a.md", engine=lambda text: shout(text).replace("GETTING STARTED", "Erste Schritte"))
    kept = (
        "title: THE HARBOUR\nslug: harbour",
        "(#getting-started",
        "`make all`",
        "> [!NOTE]\n> MIND",
        '"do not translate"',
        "| LOW WATER |",
    )
    assert all(each in text for each in kept), text
    assert (
        re.search(r'(?m)^# .*id="getting-started".*', text)[0].count("Erste Schritte") == 1
        and "![A BOAT](boat.png)" in text
    )


def test_mdx_keeps_imports_components_and_expressions(tmp_path):
    text = written(tmp_path, "a.mdx")
    assert all(
        each in text
        for each in ("import Tabs from '@theme/Tabs';", "values={[{label: 'Mac'}]}>", "WITH {props.name} AND")
    )


def test_html_gets_its_language_direction_and_attributes_but_not_its_code(tmp_path):
    text = written(tmp_path, "a.html", "ar")
    kept = (
        '<html lang="ar" dir="rtl">',
        'title="OUR GUIDE"',
        'alt="A boat"',
        "<title>THE HARBOUR<",
        "Harbour Ltd",
        "a=1&amp;b=2",
    )
    assert all(each in text for each in kept), text


@pytest.mark.parametrize("name", ["a.md", "a.html"])
@settings(max_examples=40)
@given(
    noise=st.lists(
        st.sampled_from([*'|<>#*_`[]()\\&!-+=~"', ": ", "1. ", " ", "\n", "\n\n", "<b>", "```", "<!--"]), max_size=4
    ).map("".join)
)
def test_no_translation_changes_the_structure(tmp_path, name, noise):
    text = written(tmp_path, name, engine=lambda text: f"{noise}{text} {noise}")
    assert structure(name, text) == structure(name, SAMPLES[name])


@pytest.mark.parametrize("name", SAMPLES)
def test_editing_moving_or_inserting_a_paragraph_costs_only_that_and_peoples_edits_stay(project, name):
    project.add({name: SAMPLES[name]}, name, "{lang}/{name}", ["de"])
    project.sync()
    target, last = Path("de", name), f"<p>{LAST}</p>\n" if name == "a.html" else f"{LAST}\n"
    target.write_text(target.read_text().replace("THE TIDE", "die Flut"))
    heading = re.search("(?m)^(?:# |<h1)", SAMPLES[name]).start()
    moved = SAMPLES[name][:heading] + last + "\n" + SAMPLES[name][heading:].replace(last, "")
    new = last.replace(LAST, "Something quite new.")
    for source, asked in [
        (moved, []),
        (moved.replace(last, f"{last}\n{new}"), ["Something quite new."]),
        (moved.replace(last, f"{last}\n{new}").replace("stands here", "is here"), [LAST.replace("stands", "is")]),
    ]:
        Path(name).write_text(source)
        project.sync()
        assert project.asked == asked and "die Flut" in target.read_text()
        assert structure(name, target.read_text()) == structure(name, source)
    found = {each.name for each in Project().check().findings}
    assert found == {"source_copy"} and not list(Path().rglob("*.bak"))


def test_a_paragraph_is_corrected_in_review(project):
    project.add({"a.md": SAMPLES["a.md"]}, "a.md", "{lang}/a.md", ["de"])
    project.sync()
    (unit,) = (each for each in Project().doubtful_units(every=True) if each.source == LAST)
    assert not Project().correct([(unit.file, unit.id, "# Der *letzte*.", unit.seen)])[0].refusal
    Path("a.md").write_text(SAMPLES["a.md"].replace("Mind the gap", "Mind the step"))
    project.sync()
    assert Path("de/a.md").read_text().endswith("\n\\# Der \\*letzte\\*.\n") and project.asked == ["Mind the step."]


def test_docx_keeps_its_runs_formatting_and_its_other_parts(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Please ")
    paragraph.add_run("wait for").bold = True
    paragraph.add_run(" the tide.")
    document.add_table(1, 1).cell(0, 0).text = "Low water"
    document.sections[0].header.paragraphs[0].text = "Harbour notes"
    document.save(tmp_path / "a.docx")
    data = translated(tmp_path / "a.docx", engine=lambda text: f"{shout(text)} <&>")
    result = docx.Document(io.BytesIO(data))
    assert [(each.text, each.bold) for each in result.paragraphs[0].runs] == [
        ("PLEASE ", None),
        ("WAIT FOR", True),
        (" THE TIDE. <&>", None),
    ]
    assert (
        result.tables[0].cell(0, 0).text == "LOW WATER <&>"
        and "HARBOUR NOTES" in result.sections[0].header.paragraphs[0].text
    )
    old, new = zipfile.ZipFile(tmp_path / "a.docx"), zipfile.ZipFile(io.BytesIO(data))
    assert {name for name in old.namelist() if old.read(name) != new.read(name)} == {
        "word/document.xml",
        "word/header1.xml",
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.md", "> " * 200 + "deep", "more than 30 deep"),
        ("a.md", "word " * 30_000, "over 100,000"),
        ("a.docx", "PK", "DOCX|docx"),
    ],
    ids=range(3),
)
def test_a_document_past_a_limit_is_refused(tmp_path, name, content, message):
    with pytest.raises(SyscombError, match=message):
        opened(save(tmp_path, name, content)).units()


def cues(*texts, seconds=3):
    return "".join(
        f"{n + 1}\n00:00:{seconds * n:02},000 --> 00:00:{seconds * n + seconds:02},000\n{text}\n\n"
        for n, text in enumerate(texts)
    )


def cue_texts(path):
    return [block.split("\n", 2)[2] for block in Path(path).read_text().strip().split("\n\n")]


GERMAN = "Ich habe wirklich niemals gesagt, dass ich die ganze Sache aufgeben würde."


def test_a_sentences_cues_are_asked_together_and_shared_out_and_edits_stay(project):
    source = "<i>I never said that I would</i>", "<i>give it up.</i>", "- Really?\n- Yes", "he lied."
    project.add({"en.srt": cues(*source)}, "en.srt", "{lang}.srt", ["de"])
    project.answers = dict.fromkeys("abc", lambda text: GERMAN if "never" in text else shout(text))
    project.sync()
    assert project.asked[0] == "I never said that I would give it up." and len(project.asked) == 3
    assert cue_texts("de.srt")[:2] == [
        "<i>Ich habe wirklich niemals gesagt,</i>",
        "<i>dass ich die ganze Sache aufgeben würde.</i>",
    ]
    Path("de.srt").write_text(Path("de.srt").read_text().replace("wirklich ", ""))
    Path("en.srt").write_text(cues(*source[:3], "he joked."))
    project.sync()
    assert project.asked == ["he joked."] and cue_texts("de.srt")[0] == "<i>Ich habe niemals gesagt,</i>"


@pytest.mark.parametrize(
    ("language", "text", "line"),
    [
        ("de", f"{GERMAN[:-1]}, nur weil es an diesem Abend etwas schwieriger wurde.", 42),
        ("ja", "私はそれをあきらめるとは一度も言っていませんし、これからも言うつもりはありません。", 16),
    ],
)
def test_lines_keep_their_limits(tmp_path, language, text, line):
    path = save(tmp_path, "a.srt", cues("I never said that I would", "give it up just because of that."))
    pieces = cue_texts(save(tmp_path, "b.srt", translated(path, language, lambda _: text)))
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(len(each.split("\n")) <= 2 and max(map(len, each.split("\n"))) <= line for each in pieces), pieces


def test_a_text_that_nobody_could_read_in_time_gives_way_to_one_that_fits(project):
    project.add({"en.srt": cues("We must leave right now.", seconds=1)}, "en.srt", "{lang}.srt", ["de"])
    long = "Wir müssen jetzt sofort von hier weg."
    project.answers = {"a": lambda _: long, "b": lambda _: long, "c": lambda _: "Wir müssen jetzt sofort weg."}
    project.sync()
    assert cue_texts("de.srt") == ["Wir müssen jetzt sofort weg."]
