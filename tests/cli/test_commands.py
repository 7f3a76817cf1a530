import json
import subprocess
import sys

import pytest

from support.core_data import EXAMPLE, EXAMPLE_ENGINES, noisy_corpus, run_syscomb, write_corpus
from syscomb import SyscombError
from syscomb.core.files import read_lines
from syscomb.core.profile import load_profile
from syscomb.project.segments import name_engines, read_segments

REFERENCE = EXAMPLE / "reference.txt"


def write(folder, contents):
    for name, content in contents.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [folder / name for name in contents]


def test_the_example_combines_to_its_reference():
    assert run_syscomb("combine", *EXAMPLE_ENGINES, "--source", EXAMPLE / "source.txt").stdout == REFERENCE.read_text()


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "syscomb", "--help"], capture_output=True, text=True, check=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numba", "numpy", "kafka", "scipy"}


@pytest.mark.parametrize(
    "saved",
    [
        b"Low\rtide.\nCalm.\n",
        b"\xef\xbb\xbfLow\rtide.\r\nCalm.\r\n",
        b"Low\rtide.\nCalm.",
        b"Low\rtide.\n\xef\xbb\xbfCalm.\n",
    ],
)
def test_only_a_line_feed_ends_a_line_and_marks_are_dropped(tmp_path, saved):
    assert list(read_lines(*write(tmp_path, {"a.txt": saved}))) == ["Low\rtide.", "Calm."]


def test_engines_are_named_by_stem_by_hand_or_by_path():
    assert list(name_engines(["x/a.txt", "b=x/c.txt", "x/d.txt.gz", "x/e.txt", "y/e.txt"])) == [
        "a",
        "b",
        "d",
        "x/e.txt",
        "y/e.txt",
    ]
    with pytest.raises(SyscombError, match="given twice"):
        name_engines(["a.txt", "a.txt"])


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("One.\n\nTwo.\nThree.\n", ["has 4 lines", "has 3"]),
        ("Één.\nTwo.\nThree.\n".encode("cp1252"), ["line 1", "UTF-8"]),
        ("One.\nTwo.\nThree.\n".encode("utf-16-le"), ["UTF-16"]),
        ("One.\rTwo.\rThree.\r", ["carriage returns"]),
        (None, ["No such file"]),
    ],
)
def test_a_bad_file_gives_one_line_and_keeps_the_old_output(tmp_path, content, said):
    write(tmp_path, {"a.txt": "One.\nTwo.\nThree.\n", "b.txt": "One.\nTwo.\nThree.\n", "out": "old"})
    if content:
        write(tmp_path, {"c.txt": content})
    done = run_syscomb("combine", *(tmp_path / f"{name}.txt" for name in "abc"), "-o", tmp_path / "out")
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert all(part in done.stderr for part in ["c.txt", *said])
    assert [path.read_text() for path in tmp_path.glob("*out*")] == ["old"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"version": 1, "weights": {"wor', "not valid JSON"),
        ("[]", "no version"),
        ('{"version": 2}', "upgrade"),
        ('{"version": 1, "weights": {"words": NaN}}', "weights.words"),
        ('{"version": 1, "engines": {"a": {"agreement": [-1, 1, 1, 1]}}}', "engines.a.agreement"),
    ],
)
def test_a_damaged_profile_names_the_file_and_the_cause(tmp_path, content, cause):
    with pytest.raises(SyscombError, match=f"p.json: .*{cause}"):
        load_profile(*write(tmp_path, {"p.json": content}))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "not valid JSON"),
        ('{"output": {}}', '"outputs" is missing'),
        ('{"outputs": {"a": 5}}', "is not text"),
        ('{"outputs": {"a": "\\ud800"}}', "surrogate"),
        ('{"outputs": {"a": {"text": "x", "score": 1' + "0" * 400 + "}}}", "too large for a number"),
        ('{"outputs": {"a": "x"}, "options": {"mood": "word"}}', "no option"),
        (json.dumps({"outputs": {"a": "x" * 300_000, "b": "x" * 300_000}}), "over the limit"),
    ],
    ids=range(7),
)
def test_a_bad_json_line_names_the_line_and_the_cause(tmp_path, line, cause):
    (path,) = write(tmp_path, {"in.jsonl": '{"outputs": {"a": "fine"}}\n' + line})
    with pytest.raises(SyscombError, match=f"in.jsonl: line 2.*{cause}"):
        list(read_segments([str(path)]))


def test_json_lines_files_merge_by_engine(tmp_path):
    paths = write(
        tmp_path, {"a.jsonl": '{"outputs": {"a": "x"}}', "b.jsonl": '{"source": "s", "outputs": {"b": ["y"]}}\n\n'}
    )
    (segment,) = read_segments(list(map(str, paths)))
    assert (segment.source, segment.outputs) == ("s", {"a": "x", "b": [("y", None)]})


def test_json_lines_in_and_out_with_options_per_line():
    outputs = {"a": "Low\ntide.", "b": [{"text": "Low\ntide.", "score": -1.5}], "c": "Ebb\ntide."}
    lines = json.dumps({"id": "é", "outputs": outputs}) + "\n" + json.dumps({"outputs": outputs, "required": ["Ebb"]})
    first, second = map(
        json.loads, run_syscomb("combine", "-", "--format", "jsonl", stdin="\ufeff" + lines).stdout.splitlines()
    )
    assert (first["id"], first["text"], first["words"][0]["engines"]) == ("é", "Low\ntide.", ["a", "b"])
    assert (second["id"], second["text"]) == ("2", "Ebb\ntide.")
    as_text = run_syscomb("combine", "-", stdin=lines)
    assert as_text.stdout == "Low tide.\nEbb tide.\n"
    assert "--format jsonl" in as_text.stderr


def test_tune_then_combine_then_score(tmp_path):
    engines = write_corpus(tmp_path, *noisy_corpus({"a": 0.2, "b": 0.25, "c": 0.3}, 60))
    source, reference = ["--source", tmp_path / "source.src"], ["--ref", tmp_path / "reference.ref"]
    assert "Expected gain: +" in run_syscomb("tune", *engines, *source, *reference, "-o", tmp_path / "p.json").stderr
    assert load_profile(tmp_path / "p.json").length_ratio == pytest.approx(1.07, abs=0.05)
    run_syscomb("combine", *engines, *source, "--profile", tmp_path / "p.json", "-o", tmp_path / "combined")
    header, alone, combined = run_syscomb("score", engines[0], tmp_path / "combined", *reference).stdout.splitlines()
    assert header.split() == ["system", "BLEU", "chrF2", "TER"]
    assert float(combined.split()[1]) > float(alone.split()[1])
    assert "p=0.00" in combined


@pytest.mark.parametrize(("mixing", "in_search"), [("free", True), ("splices", False)])
def test_a_language_model_guides_the_search_only_with_free_mixing(tmp_path, mixing, in_search):
    engines = write_corpus(tmp_path, *noisy_corpus({"a": 0.2, "b": 0.25, "c": 0.3}, 40))
    reference, model, saved = (tmp_path / name for name in ("reference.ref", "model.arpa", "p.json"))
    run_syscomb("lm", "train", reference, "--order=3", "-o", model)
    run_syscomb("tune", *engines, "--ref", reference, "--lm", model, "--mixing", mixing, "-o", saved)
    profile = load_profile(saved)
    assert (profile.mixing, profile.language_models[0].in_search) == (mixing, in_search)


def test_explain_draws_text_as_text(tmp_path):
    nasty = "<script>alert(1)</script> [red]\x1b[2J"
    engines = write(
        tmp_path,
        {
            f"{name}.txt": f"First.\nSee {word} {nasty}\n"
            for name, word in zip("abc", ["it", "it", "that"], strict=True)
        },
    )
    drawn = run_syscomb("explain", *engines, "--line", 2).stdout
    assert "[red]\\x1b[2J" in drawn
    assert "\x1b" not in drawn
    assert "First" not in drawn
    assert "67%" in drawn
    run_syscomb("explain", *engines, "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "<script>alert" not in page
    assert "&lt;script&gt;alert" in page
    assert page.count("<details") == 2


def test_audit_prints_and_plots(tmp_path):
    done = run_syscomb("audit", *EXAMPLE_ENGINES, "--ref", REFERENCE, "--plot", tmp_path / "plot.png")
    assert "All engines combined: 100.00 BLEU" in done.stdout
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("command", ["audit", "tune"])
def test_blank_outputs_are_reported(tmp_path, command):
    segments, references = noisy_corpus({"a": 0.2, "b": 0.25, "c": 0.3}, 12)
    segments[4].outputs["b"] = segments[9].outputs["b"] = ""
    engines, saved = write_corpus(tmp_path, segments, references), ["-o", tmp_path / "p.json"] * (command == "tune")
    done = run_syscomb(command, *engines, "--ref", tmp_path / "reference.ref", *saved)
    assert "b is blank in 2 of 12 segments, first 5" in done.stderr


def test_explain_names_the_rule_that_refused_a_text_and_the_reason_for_a_silent_engine(tmp_path):
    verbs = {"a": "", "b": "brought ", "c": "delivered "}
    texts = {f"{name}.txt": f"The courier {verb}the parcel in the morning.\n" for name, verb in verbs.items()}
    drawn = run_syscomb("explain", *write(tmp_path, texts | {"d.txt": "\n"})).stdout
    assert "Refused by content_vote: The courier the parcel in the morning." in drawn
    assert "blank" in drawn
