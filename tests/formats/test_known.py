import gzip

import pytest

from support.catalogues import results_of, save
from syscomb import SyscombError
from syscomb.formats.known import format_of
from syscomb.project.segments import read_segments


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("a.json", '{"id": 1, "outputs": {"a": "x"}}\n{"outputs": {}}', "jsonl"),
        ("a.json", '{"outputs": ["x", "y"]}', "jsonl"),
        ("a.json", '{"outputs": "Outputs"}', "json"),
        ("a.JSON.gz", gzip.compress(b'{"a": "x"}'), "json"),
        ("a", '\ufeff{"outputs": {"a": "x"}}', "jsonl"),
        ("a.xml", '<?xml version="1.0"?>\n<!-- x -->\n<resources/>', "android"),
        ("a.sdlxliff", "<xliff/>", "xliff"),
        ("a.txt", "1\r\n00:00:01,000 --> 00:00:02,000\r\nCalm.", "srt"),
        ("a.txt", '# x\nmsgid ""', "po"),
        ("a.xml", "<b>Low</b> tide.\n", "lines"),
        ("a.ts", "Mati ya hunguteka.\n", "lines"),
        ("a.txt", "Note: calm.\n", "lines"),
        ("a.txt", "<!DOCTYPE html>", "html"),
    ],
    ids=range(13),
)
def test_a_format_is_told_by_name_and_content(tmp_path, name, content, format):
    assert format_of(save(tmp_path, name, content)) == format


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("a.odt", b"PK\x03\x04", "ODT"),
        ("a.txt", "%PDF-1.7", "PDF"),
        ("a.ini", "[main]\nsave = Save", "INI"),
        ("a.ass", "[Script Info]", "SubStation"),
    ],
)
def test_a_format_that_is_lacking_is_refused_by_name_unless_lines_are_asked_for(tmp_path, name, content, format):
    path = save(tmp_path, name, content)
    with pytest.raises(SyscombError, match=f"lacks: {format}"):
        read_segments([str(path)])
    assert len(list(read_segments([str(path)], input_format="lines"))) == len(content.splitlines())


def test_the_flag_settles_a_doubt(tmp_path):
    path = save(tmp_path, "a.json", '{"outputs": {"title": "Results"}, "save": "Save"}')
    assert list(results_of(path)) == ["1"]
    assert list(results_of(path, "--input-format", "json")) == ["outputs.title", "save"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("c.txt", "x\n", "is plain text, but other inputs are JSON"), ("c.json", '{"b": "x"}', "shares no id")],
)
def test_a_file_that_does_not_belong_is_named(tmp_path, name, content, cause):
    paths = [
        save(tmp_path, "a.json", '{"a": "x"}'),
        save(tmp_path, "b.json", '{"a": "x"}'),
        save(tmp_path, name, content),
    ]
    with pytest.raises(SyscombError, match=f"{name}: {cause}"):
        read_segments(list(map(str, paths)))


def test_surplus_blank_lines_at_the_end_are_no_segments(tmp_path):
    paths = [save(tmp_path, "a.txt", "One.\n\n"), save(tmp_path, "b.txt", "One.\n\n \n\r\n")]
    assert [segment.outputs["b"] for segment in read_segments(list(map(str, paths)))] == ["One.", ""]
