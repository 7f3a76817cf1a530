import io
import re
import zipfile

import openpyxl
import pytest

from support.catalogues import opened, results_of, run, save, translated
from syscomb import SyscombError


def workbook(folder, name, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(folder / name)
    return folder / name


@pytest.mark.parametrize(
    ("content", "wanted"),
    [
        ('id,source\na,"Low, tide"\n', 'id,source,target\na,"Low, tide","LOW, TIDE"\n'),
        (
            "\ufeffKey;Source;Target\r\na;Low, tide;\r\nb;Calm;Still\r\n",
            "\ufeffKey;Source;Target\r\na;Low, tide;LOW, TIDE\r\nb;Calm;Still\r\n",
        ),
        ("Export, May\n\nid\ttext\n\na\tCalm\n", "Export, May\n\nid\ttext\ttarget\n\na\tCalm\tCALM\n"),
        ('id\tsource\na\t"Low" tide\n', 'id\tsource\ttarget\na\t"Low" tide\t"LOW" TIDE\n'),
        ('key,en,fr\r\na,"Low\ntide",x\r\n', 'key,en,fr,de\r\na,"Low\ntide",x,"LOW\nTIDE"\r\n'),
        ("id,source\na,'=sum(1)\nb,- low\n", "id,source,target\na,'=sum(1),'=SUM(1)\nb,- low,- LOW\n"),
        ("key,English,German\na,Low,\nb,Calm,Still\n", "key,English,German\na,Low,LOW\nb,Calm,Still\n"),
        ("Source (en),Target (fr),Target (de)\nLow,Bas,\n", "Source (en),Target (fr),Target (de)\nLow,Bas,LOW\n"),
        ("Nr.,Englisch,Deutsch\n1,Low,\n", "Nr.,Englisch,Deutsch\n1,Low,LOW\n"),
        ("key,en,de-AT,de\na,Low,Seicht,\n", "key,en,de-AT,de\na,Low,Seicht,LOW\n"),
    ],
    ids=range(10),
)
def test_a_table_comes_back_as_it_was_saved(tmp_path, content, wanted):
    assert translated(save(tmp_path, "a.csv", content), source_lang="en").decode() == wanted


def test_a_fault_gets_a_column(tmp_path):
    path = save(tmp_path, "a.csv", "source,max_length\nLow,7\nCalm,\n")
    assert [unit.limit for unit in opened(path).units()] == [7, None]
    assert translated(path, marked="Calm".__eq__).decode() == (
        "source,max_length,target,faults\nLow,7,LOW,\nCalm,,CALM,syscomb: number (7 is lacking)\n"
    )


@pytest.mark.parametrize("header", ["id,source,a,b,c", "ID, Source, a, b, c"])
def test_one_table_has_a_column_for_each_engine(tmp_path, header):
    path = save(tmp_path, "all.csv", f"{header},score\nx,Ebbe,Ebb,Low tide,Low tide,3\n")
    assert results_of(path)["x"]["engines"] == ["a", "b", "c"]
    assert run("combine", path).stdout.splitlines()[1] == "x,Ebbe,Ebb,Low tide,Low tide,3,Low tide"


def test_a_table_of_engines_alone_needs_no_ids(tmp_path):
    assert results_of(save(tmp_path, "all.csv", "a,b,c\nEbb,Low tide,Low tide\n"))["1"]["text"] == "Low tide"


def test_a_table_for_each_engine_is_matched_by_id(tmp_path):
    paths = [
        save(tmp_path, "a.csv", "id,text\n2,Calm\n"),
        save(tmp_path, "b.tsv", "id\ttranslation\n1\tEbb\n2\tStill\n"),
        workbook(tmp_path, "c.xlsx", one=[["id", "target"], [2.0, "Still"], [1, "Ebb"]]),
    ]
    assert run("combine", *paths).stdout == "id,text\n2,Still\n1,Ebb\n"


@pytest.mark.parametrize("lines", ["Yes,sir\nNo,sir\n", "Source, please.\nCalm.\n", "id\nCalm.\n"])
def test_files_with_no_header_of_ids_are_lines(tmp_path, lines):
    assert run("combine", *(save(tmp_path, f"{name}.csv", lines) for name in "abc")).stdout == lines


def test_a_workbook_keeps_its_other_cells_and_gains_no_formula(tmp_path):
    path = workbook(tmp_path, "a.xlsx", notes=[["=1+1"]], texts=[["Export"], ["id", "source"], [1, "low"]])
    book = openpyxl.load_workbook(io.BytesIO(translated(path, engine=lambda _: "=A1\x07")))
    assert (book["notes"]["A1"].data_type, book["texts"]["A1"].value) == ("f", "Export")
    assert (book["texts"]["C3"].data_type, book["texts"]["C3"].quotePrefix) == ("s", True)
    book.save(tmp_path / "b.xlsx")
    assert opened(tmp_path / "b.xlsx").texts() == {"1": "=A1\x07"}


def edited(path, old, new):
    """The workbook, with other XML in its first sheet."""
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as archive, zipfile.ZipFile(path, "w") as written:
        for name in archive.namelist():
            data = archive.read(name)
            written.writestr(name, re.sub(old, new, data.decode()) if name.endswith("sheet1.xml") else data)
    return path


def values(data, **how):
    return list(openpyxl.load_workbook(io.BytesIO(data), read_only=True, **how).active.values)


def test_a_result_that_is_too_long_for_a_cell_costs_only_its_row(tmp_path):
    path = workbook(tmp_path, "a.xlsx", one=[["source"], ["low"], ["calm"]])
    _, long, short = values(translated(path, engine=lambda text: "x" * 40_000 if text == "low" else "still"))
    assert (long[1], short[1], "40,000 characters" in long[2]) == (None, "still", True)


def test_a_source_that_is_too_long_for_a_cell_is_refused(tmp_path):
    path = edited(workbook(tmp_path, "a.xlsx", one=[["source"], [7]]), 't="n"><v>7', 't="str"><v>' + "x" * 40_000)
    with pytest.raises(SyscombError, match=r"row 2 .* too long for a cell"):
        translated(path)


def test_formulas_keep_their_values_for_a_second_language(tmp_path):
    path = workbook(tmp_path, "a.xlsx", one=[["id", "en", "fr"], ["a", "low", "=B2"], ["b", "=B2"]])
    with pytest.raises(SyscombError, match=r"formula in B3 .* no stored value"):
        translated(path, source_lang="en")
    edited(path, r'<c r="B3"[^>]*><f>B2</f>(<v ?/>|<v></v>)', '<c r="B3" t="str"><f>B2</f><v>low</v>')
    both = translated(save(tmp_path, "b.xlsx", translated(path, source_lang="en")), "fr", source_lang="en")
    assert values(both)[1:] == [("a", "low", "=B2", "LOW"), ("b", "=B2", "LOW", "LOW")]
    assert values(both, data_only=True)[2][1] == "low"


def test_merged_cells_are_passed_over_and_never_unfolded(tmp_path):
    path = workbook(tmp_path, "a.xlsx", one=[["source", "target"], ["Menu"], ["low"]])
    merged = '<mergeCells><mergeCell ref="A2:B2"/><mergeCell ref="C3:Z1048576"/></mergeCells>'
    _, heading, row = values(translated(edited(path, "</sheetData>", "</sheetData>" + merged), marked=bool))
    assert (heading[1], row[1], row[26]) == (None, "LOW", "syscomb: number (7 is lacking)")


def test_an_existing_workbook_keeps_its_formatting(tmp_path):
    path = workbook(tmp_path, "a.xlsx", one=[["id", "source"], ["a", "low"]])
    book = openpyxl.load_workbook(io.BytesIO(translated(path)))
    book.active["C2"].font = openpyxl.styles.Font(bold=True)
    book.save(tmp_path / "de.xlsx")
    catalogue = opened(workbook(tmp_path, "a.xlsx", one=[["id", "source"], ["a", "low"], ["b", "calm"]]))
    catalogue.keep_header(earlier := opened(tmp_path / "de.xlsx"))
    catalogue.keep("a", earlier, "a")
    catalogue.put("b", "still")
    sheet = openpyxl.load_workbook(io.BytesIO(catalogue.dump())).active
    assert (sheet["C2"].font.bold, list(sheet.values)[1:]) == (True, [("a", "low", "LOW"), ("b", "calm", "still")])


@pytest.mark.parametrize(
    ("source", "answer", "guard"),
    [
        ("+{0} coin(s)", "+{0} Münze(n)", ""),
        ("Sum", "+A1&B1", "'"),
        ("+1 life", "+SUM(A1)", "'"),
        ("'+1 life", "+1 Leben", "'"),
        ("Minus five", "-5", ""),
    ],
)
def test_a_result_gets_an_apostrophe_unless_its_source_does_without(tmp_path, source, answer, guard):
    written = translated(save(tmp_path, "a.csv", f"id,source\na,{source}\n"), engine=lambda _: answer)
    assert written.decode() == f"id,source,target\na,{source},{guard}{answer}\n"


@pytest.mark.parametrize(
    ("content", "cause"), [(b" " * 5_000_000, "zip bomb"), (b'<!ENTITY a "b">', "entities")], ids=range(2)
)
def test_a_workbook_that_would_swell_is_refused(tmp_path, content, cause):
    path = workbook(tmp_path, "a.xlsx", one=[["source"], ["low"]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings2.xml", content)
    with pytest.raises(SyscombError, match=cause):
        opened(path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,source\na,Low, tide\n", "row 2 has more cells than the header"),
        ("a.csv", 'id,source\na,"Low\nb,tide\n', "line 3 is not valid CSV"),
        ("a.csv", "id,en,fr\na,Low,Bas\n", 'no column named "source"'),
        ("a.csv", "id,source,limit\na,Low,few\n", "row 2 has the limit 'few'"),
        ("a.csv", "id,source\na,Café\n".encode("cp1252"), "line 2 is not valid UTF-8"),
        ("a.csv", "Low tide, soon\nCalm, now\n", "has no header"),
        ("a.xlsx", "id,source\n", "not a whole XLSX workbook"),
    ],
    ids=range(7),
)
def test_a_bad_table_names_its_cause(tmp_path, name, content, cause):
    with pytest.raises(SyscombError, match=f"{name}: .*{cause}"):
        translated(save(tmp_path, name, content))


def test_an_empty_column_of_sources_is_no_order_to_be_blank(tmp_path):
    assert results_of(save(tmp_path, "a.csv", "id,source,alder,birch\n1,,Ebbe,Ebbe\n"))["1"]["text"] == "Ebbe"
