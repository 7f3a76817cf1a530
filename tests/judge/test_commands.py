"""The judge in `combine`, `explain`, `audit`, `tune` and the server."""

import json
from contextlib import closing

import openpyxl
import pytest

from support.catalogues import run, save
from support.judges import marking
from support.services import write_engines
from support.serving import Server
from syscomb.core.profile import load_profile

PLACES = [f"{kind} {number}" for kind in ("pier", "dock") for number in range(20, 40)]
JUDGE = marking(flood="major", shut="minor")


@pytest.fixture
def files(judge, tmp_path, monkeypatch):
    """`good` is always right, `spare` only says the same in other words, and `poor` has a major error."""
    monkeypatch.chdir(tmp_path)
    texts = {"good": "The ebb has closed", "spare": "The ebb has shut", "poor": "The flood has closed"}
    for name, start in texts.items():
        save(tmp_path, f"{name}.txt", "".join(f"{start} {place}.\n" for place in PLACES))
    save(tmp_path, "source.txt", "".join(f"Die Ebbe hat {place} gesperrt.\n" for place in PLACES))
    write_engines(
        tmp_path / "e.toml",
        {"poor": {"kind": "deepl", "character_price": 1000}},
        judge(JUDGE).settings(repair=False, input_price=1, output_price=1),
    )
    return "--source", "source.txt", "--engines", "e.toml"


def test_errors_that_remain_are_in_results_the_sheet_and_the_explanation(files):
    done = run("combine", "poor.txt", "other=poor.txt", "spare.txt", *files, "--format", "jsonl", "--review", "r.xlsx")
    result = json.loads(done.stdout.splitlines()[0])
    assert result["verdict"] == [{"span": [12, 16], "text": "shut", "severity": "minor", "note": "shut is wrong"}]
    assert "tokens in" in done.stderr and "$0.00" in done.stderr
    assert "shut is wrong" in openpyxl.load_workbook("r.xlsx").active["D2"].value
    explained = run("explain", "poor.txt", "spare.txt", *files, "--line", 1).stdout
    assert 'Judge on poor, penalty 5: major "flood": flood is wrong' in explained and "votes" in explained


def test_audit_says_who_wins_at_what_cost_and_whom_to_drop(files):
    rows = {
        line.split()[0]: line.split()[1:]
        for line in run("audit", "good.txt", "poor.txt", "spare.txt", *files).stdout.splitlines()
        if line
    }
    assert rows["good"] == ["100%", "0.00", "0%", "unknown", "keep"]
    assert rows["poor"] == ["0%", "5.00", "100%", "0%", "$1.20", "drop"]


@pytest.mark.parametrize(("scores", "said"), [((0, -9), "orders 100% of 40"), ((-9, 0), "chooses worse than poor")])
def test_audit_says_whether_the_judge_agrees_with_peoples_scores(files, tmp_path, scores, said):
    (tmp_path / "scores").mkdir()
    for name, score in zip(("good", "poor"), scores, strict=True):
        save(tmp_path / "scores", f"{name}.txt", f"{score}\n" * len(PLACES))
    assert said in run("audit", "good.txt", "poor.txt", *files, "--scores", "scores").output


def test_tune_learns_from_verdicts_alone_and_leaves_the_judge_its_sentences(files, tmp_path):
    run("tune", "good.txt", "poor.txt", "copy=poor.txt", *files, "-o", "p.json")
    weights = {name: engine.agreement[0] for name, engine in load_profile(tmp_path / "p.json").engines.items()}
    assert weights["good"] > weights["poor"]
    done = run("combine", "good.txt", "poor.txt", *files, "--profile", "p.json", "--format", "jsonl")
    assert json.loads(done.stdout.splitlines()[0])["mode"] == "sentence"


def test_the_server_gives_the_same_and_counts_tokens_and_money(files, judge, tmp_path, stack):
    write_engines(tmp_path / "judge.toml", {}, judge(JUDGE).settings(repair=False, input_price=1, output_price=1))
    server = stack.enter_context(closing(Server(tmp_path, "--engines", tmp_path / "judge.toml")))
    expected = json.loads(run("combine", "poor.txt", "spare.txt", *files, "--format", "jsonl").stdout.splitlines()[0])
    outputs = {name: (tmp_path / f"{name}.txt").read_text().splitlines()[0] for name in ("poor", "spare")}
    record = {"outputs": outputs, "source": "Die Ebbe hat pier 20 gesperrt."}
    assert server.call("/v1/combine", record).body == expected
    assert "shut is wrong" in server.call("/v1/explain", record).body["drawing"]
    assert (
        0
        < server.metric("syscomb_engine_cost_dollars_total")
        < server.metric("syscomb_engine_input_tokens_total", engine="judge")
    )
