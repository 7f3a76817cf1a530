import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import polib
import pytest
import yaml

from support.catalogues import run, save, shout
from syscomb import Project, SyscombError, check_files

SOURCE = {"hello": "Hello {name}", "pier": "Pier 13 is shut", "quit": "Quit", "save": "Save"}
TEMPLATE = 'msgid "%d file at pier 13"\nmsgid_plural "%d files at pier 13"\nmsgstr[0] ""\nmsgstr[1] ""\n'


def write(path, texts):
    Path(path).write_text(json.dumps(texts, indent=2))


@pytest.fixture
def faulty(project):
    project.add({"en.json": json.dumps(SOURCE)}, "en.json", "{lang}.json", ["de"])
    project.sync()
    assert run("check").stdout == ""
    write("de.json", {"hello": "Hallo {Name}", "pier": "Pier 31 ist zu", "quit": "QUIT", "gone": "Weg"})
    write("en.json", SOURCE | {"quit": "Leave"})
    return project


def test_every_fault_has_its_file_line_and_key(faulty):
    found = json.loads(run("check", "--format", "json", status=1).stdout)
    assert [(each["file"], each["line"], each["key"], each["name"], each["severity"]) for each in found] == [
        ("de.json", 4, "quit", "outdated", "error"),
        ("de.json", None, "save", "missing", "error"),
        ("de.json", 2, "hello", "markup", "error"),
        ("de.json", 3, "pier", "number", "error"),
        ("de.json", 5, "gone", "orphaned", "warning"),
    ]
    assert "\nde.json:3: error: pier: number: " in run("check", "en.json", status=1).stdout


def test_a_text_cannot_forge_an_annotation(project):
    project.add({"en.json": json.dumps({"a\n::error::50%": "Hello"}), "d,e.json": "{}"}, "en.json", "d,e.json", ["de"])
    (line,) = run("check", "--format", "github", status=1).stdout.splitlines()
    assert line.startswith("::error file=d%2Ce.json,line=1,title=missing (de)::a\\n::error::50%25: ")


def test_an_accepted_finding_stays_quiet_until_its_text_changes(faulty):
    (number,) = (each for each in Project().check().findings if each.name == "number")
    assert "number" not in run("check", "--accept", number.id, status=1).stdout + run("check", status=1).stdout
    run("check", "--write-baseline")
    run("check")
    Path("de.json").write_text(Path("de.json").read_text().replace("31", "32"))
    assert [each.name for each in Project().check().findings] == ["number"]
    with pytest.raises(SyscombError, match="no finding has the id"):
        run("check", "--accept", "abc")


def test_any_file_is_checked_with_its_source_and_no_project(tmp_path):
    po = 'msgid ""\nmsgstr "Language: de\\n"\n\nmsgid "Pier %d"\nmsgstr "Pier %s"\n\n'
    po += '#, fuzzy\nmsgid "Ebb"\nmsgstr "Flut"\n'
    found = check_files([save(tmp_path, "x.po", po)]).findings
    assert [(each.line, each.name) for each in found] == [(9, "outdated"), (5, "markup")]
    target, source = save(tmp_path, "de.json", '{"a": "Pier 31"}'), save(tmp_path, "en.json", '{"a": "Pier 13"}')
    assert [(each.name, each.language) for each in check_files([target], source=source).findings] == [("number", "de")]
    with pytest.raises(SyscombError, match="--source"):
        check_files([target])


@pytest.fixture
def sheet(project):
    """Every engine gets the pier's number wrong, in a JSON file and in both forms of a plural."""
    project.add({"en.json": json.dumps(SOURCE), "app.pot": TEMPLATE}, "en.json", "{lang}.json", ["de"])
    with Path("syscomb.toml").open("a") as file:
        file.write('[[files]]\nsource = "app.pot"\ntarget = "{lang}.po"\n')
    project.answers = {
        name: lambda text, own=own: shout(text).replace("13", own)
        for name, own in zip("abc", ("31", "31", "32"), strict=True)
    }
    project.sync()
    run("review", "export")

    def fill(**rows):
        book = openpyxl.load_workbook("review.xlsx")
        for row in list(book.active.rows)[1:]:
            for ending, (column, value) in rows.items():
                if row[2].value.rstrip("]").endswith(ending.strip("_")):
                    row[4 if column == "result" else 5].value = value
        book.save("review.xlsx")

    return fill


def test_corrections_go_into_the_right_files_and_forms_and_count_as_peoples(project, sheet):
    rows = list(openpyxl.load_workbook("review.xlsx").active.values)[1:]
    assert len(rows) == 3 and {row[9] for row in rows if row[2] == "pier"} == {"PIER 32 IS SHUT"}
    sheet(pier=("result", "Pier 13 ist zu"), _1=("result", "%d Dateien an Pier 13"))
    assert "2 row(s) imported" in run("review", "import").stderr
    (entry,) = polib.pofile("de.po")
    assert entry.msgstr_plural == {0: "%d FILE AT PIER 31", 1: "%d Dateien an Pier 13"} and entry.fuzzy
    assert [each.id[-3:] for each in Project().doubtful_units()] == ["[0]"]
    sheet(_0=("approved", "x"))
    assert "3 row(s) imported" in run("review", "import").stderr and not polib.pofile("de.po")[0].fuzzy
    write("en.json", SOURCE | {"pier": "Pier 13 is closed"})
    project.sync()
    assert json.loads(Path("de.json").read_text())["pier"] == "Pier 13 ist zu" and not project.asked


@pytest.mark.parametrize(
    ("change", "correction", "cause"),
    [
        (
            lambda: write("en.json", SOURCE | {"pier": "Pier 14"}),
            {"pier": ("result", "Pier 13")},
            "pier: its source has changed",
        ),
        (lambda: write("de.json", {"pier": "Mole 13"}), {"pier": ("result", "Pier 13")}, "changed in the file since"),
        (lambda: None, {"_1": ("result", "%s Dateien an Pier 13")}, "[1]: markup"),
        (lambda: None, {"pier": ("result", None)}, "it is empty"),
    ],
)
def test_a_row_is_refused_by_name_and_changes_nothing(sheet, capsys, change, correction, cause):
    sheet(**correction), change()
    before = [Path(name).read_bytes() for name in ("de.json", "de.po")]
    (outcome,) = Project().import_review("review.xlsx")
    assert cause in f"{outcome.correction.id}: {outcome.refusal}"
    assert [Path(name).read_bytes() for name in ("de.json", "de.po")] == before


def test_only_the_projects_targets_are_written_and_an_edited_sheet_is_never_lost(sheet):
    (unit, *_) = Project().doubtful_units()
    assert "no target" in Project().correct([("en.json", unit.id, "Hi", unit.seen)])[0].refusal
    sheet(pier=("result", "Pier 13 ist zu"))
    run("review", "export")
    assert "Pier 13 ist zu" in str(list(openpyxl.load_workbook("review.bak.xlsx").active.values))


def test_the_action_and_the_hook_run_check(project, tmp_path):
    project.add({"en.json": '{"save": "Save the drawing"}'}, "en.json", "{lang}.json", ["de"])
    root, runner = Path(__file__).parents[2], tmp_path / "runner"
    runner.mkdir()
    (runner / "syscomb").symlink_to(sys.prefix)  # as the Action's first step installs it
    step = yaml.safe_load((root / "action.yml").read_text())["runs"]["steps"][-1]["run"]
    (hook,) = yaml.safe_load((root / ".pre-commit-hooks.yaml").read_text())
    environment = os.environ | {"RUNNER_TEMP": str(runner), "CHECKED_PATH": ".", "GITHUB_WORKSPACE": "."}
    for command, start in (step, "::error file=de.json"), (f"{runner}/syscomb/bin/{hook['entry']}", "de.json: error"):
        done = subprocess.run(command, shell=True, env=environment, capture_output=True, text=True)
        assert done.returncode == 1 and done.stdout.startswith(start)
