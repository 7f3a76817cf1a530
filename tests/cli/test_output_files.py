import stat

import openpyxl
import pytest

from support.catalogues import run, save
from support.core_data import noisy_corpus, write_corpus
from syscomb import SyscombError
from syscomb.core.profile import load_profile
from syscomb.project.tuning_sets import read_corpus, read_references


@pytest.fixture
def engines(tmp_path):
    return [
        save(tmp_path, f"{name}.txt", text) for name, text in zip("abc", ["Ebb.\n", "Tide.\n", "Tide.\n"], strict=True)
    ]


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_an_input_that_is_overwritten_is_kept_and_both_keep_its_mode(tmp_path, engines):
    engines[0].chmod(0o600)
    (tmp_path / "link").symlink_to(engines[0])
    save(tmp_path, "a.txt.bak", "older")
    done = run("combine", *engines, "-o", engines[0])
    backup = tmp_path / "a.txt.bak1"
    assert [path.read_text() for path in (engines[0], backup, tmp_path / "a.txt.bak")] == ["Tide.\n", "Ebb.\n", "older"]
    assert (mode(engines[0]), mode(backup)) == (0o600, 0o600)
    assert str(backup) in done.stderr
    engines[0].write_text("Ebb.\n")
    assert "backup" in run("combine", *engines, "-o", tmp_path / "link").stderr


def test_an_output_that_a_person_edited_is_kept(tmp_path, engines):
    run("combine", *engines, "-o", tmp_path / "out")
    run("combine", *engines, "-o", save(tmp_path, "out", "Flood.\n"))
    assert (tmp_path / "out.bak").read_text() == "Flood.\n"


def test_no_backup_is_left_of_an_earlier_output_or_by_a_failed_run(tmp_path, engines):
    run("combine", engines[0], "-o", tmp_path / "out")
    run("combine", *engines, "-o", tmp_path / "out")
    with pytest.raises(SyscombError, match="lines"):
        run("combine", *engines, save(tmp_path, "d.txt", "One.\nTwo.\n"), "-o", engines[0])
    assert not list(tmp_path.glob("*.bak*"))


def test_the_outputs_name_must_suit_the_format(tmp_path):
    path = save(tmp_path, "a.json", '{"x": "Calm."}')
    with pytest.raises(SyscombError, match=r"end the name with \.json"):
        run("combine", path, "-o", tmp_path / "out.po")
    run("combine", path, "-o", tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == "Calm.\n"


def test_the_review_has_the_marked_first_and_then_the_doubtful(tmp_path):
    rows = [
        "sure;Die Flut.;The tide.;The tide.;The tide.",
        "split;Der Wind.;The wind.;A breeze.;One gust.",
        "bad;Ebbe;=Ebb;=Ebb;=Ebb",
    ]
    table = save(tmp_path, "all.csv", "\n".join(["id;source;a;b;c", *rows]))
    run("combine", table, "--forbid", "ebb", "--review", tmp_path / "r.xlsx")
    header, *cells = openpyxl.load_workbook(tmp_path / "r.xlsx").active.rows
    assert [cell.value for cell in header] == [
        "id",
        "source",
        "result",
        "faults",
        "confidence",
        "risk",
        "context",
        "a",
        "b",
        "c",
    ]
    assert [row[0].value for row in cells] == ["bad", "split", "sure"]
    fault = "forbidden_term (no engine's output avoids the forbidden terms)"
    assert [cell.value for cell in cells[0][1:4]] == ["Ebbe", "=Ebb", fault]
    assert {cell.data_type for cell in cells[0]} == {"s", "n"}


def test_tune_takes_the_corrected_rows_of_a_review(tmp_path):
    segments, references = noisy_corpus({"a": 0.6, "b": 0.05, "c": 0.6}, 50)
    engines, sheet = write_corpus(tmp_path, segments, references), tmp_path / "r.xlsx"
    run("combine", *engines, "--review", sheet)
    book = openpyxl.load_workbook(sheet)
    book.active.delete_rows(42, 10)
    for key, _, result, *_ in list(book.active.rows)[1:]:
        result.value = references[int(key.value) - 1]
    book.save(sheet)
    assert len(read_references([sheet], read_corpus(list(map(str, engines))), None)[0]) == 40
    run("tune", *engines, "--ref", sheet, "-o", tmp_path / "p.json")
    weights = {name: engine.agreement[0] for name, engine in load_profile(tmp_path / "p.json").engines.items()}
    assert max(weights, key=weights.get) == "b"


def test_a_catalogues_fuzzy_entries_are_no_references(tmp_path):
    def catalogue(name, flag, text):
        entries = f'msgid "Ebbe"\nmsgstr "The tide is low now."\n\n{flag}msgid "Flut"\nmsgstr "{text}"\n'
        return save(tmp_path, name, entries)

    engine, corrected = catalogue("a.po", "", "Flood."), catalogue("en.po", "#, fuzzy\n", "Something else entirely.")
    assert "100.00" in run("score", engine, "--ref", corrected, "--metric", "bleu").stdout
