import gzip
from pathlib import Path

import numpy as np
import pytest

from syscomb.core.errors import SyscombError
from syscomb.models.scorers.contract import fingerprint
from syscomb.models.scorers.opening import open_scorer

ARPA = (
    "\\data\\\nngram 1=5\nngram 2=3\n\n"
    "\\1-grams:\n-2\t<unk>\n-99\t<s>\t-0.5\n-1\t</s>\n-0.75\tfog\t-0.25\n-1.25\tlifts\t-0.125\n\n"
    "\\2-grams:\n-0.25\t<s> fog\n-0.5\tfog lifts\n-0.375\tlifts </s>\n\n\\end\\\n"
)
BINARY = (Path(__file__).parents[1] / "golden" / "kenlm.bin").read_bytes()  # KenLM's build_binary made it from ARPA
UNIGRAMS = "\\data\\\nngram 1=3\n\n\\1-grams:\n-1\t<unk>\n-99\t<s>\n-1\t</s>\n\n\\end\\\n"


def score(path, content, sentences):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    name = fingerprint(path)
    return open_scorer({name: path}).score(name, sentences).tolist()


SOUND = {
    "plain": ARPA,
    "binary": BINARY,
    "CRLF": ARPA.replace("\n", "\r\n"),
    "comment": f"# a remark\n\n{ARPA}",
    "no blank line before the end": ARPA.replace("\n\n\\end", "\n\\end"),
    "blank lines after the end": ARPA + "\n\n",
}


@pytest.mark.parametrize("content", SOUND.values(), ids=SOUND)
def test_scores_are_probabilities_plus_back_offs(content, tmp_path, capfd):
    assert score(tmp_path / "módel.arpa", content, ["fog lifts", "lifts", "", "fog soon soon"]) == [
        [-0.25 - 0.5 - 0.375, 0],
        [-0.5 - 1.25 - 0.375, 0],
        [-0.5 - 1, 0],
        [-0.25 - 0.25 - 2 - 2 - 1, 2],
    ]
    assert capfd.readouterr().err == ""


def test_a_model_without_unk_loads_quietly(tmp_path, capfd):
    content = ARPA.replace("-2\t<unk>\n", "").replace("1=5", "1=4")
    assert score(tmp_path / "model.arpa", content, ["fog lifts", "soon"]) == [[-1.125, 0], [-0.5 - 100 - 1, 1]]
    assert capfd.readouterr().err == ""


def test_text_cannot_end_a_sentence_early_or_pass_for_a_marker(tmp_path):
    odd = ["fog\0lifts", "fog\nlifts", "fog <s> lifts", "fog </s> lifts", "fog \ud800 lifts"]
    plain = ["fog lifts"] * 2 + ["fog soon lifts"] * 3
    assert score(tmp_path / "model.arpa", ARPA, odd) == score(tmp_path / "model.arpa", ARPA, plain)


FAULTS = {
    "byte-order mark": ("\ufeff" + ARPA, "byte-order mark"),
    "UTF-16": (ARPA.encode("utf-16"), "UTF-16"),
    "spaces": (ARPA.replace("\t", " "), "put a tab"),
    "trailing spaces": (ARPA.replace("\n", " \n"), "spaces at the ends"),
    "trailing spaces below the header": (ARPA.replace(":\n", ":  \n"), "spaces at the ends"),
    "bare CR": (ARPA.replace("\n", "\r"), "carriage returns"),
    "prose": ("Made on Tuesday\n" + ARPA, "does not start with \\data\\"),
    "noise": (bytes(range(250, 0, -1)), "does not start with \\data\\"),
    "no end marker": (ARPA.replace("</s>", "stop"), "has no unigram </s>"),
    "unigrams": (UNIGRAMS, "only unigrams"),
    "order 7": (ARPA.replace("2=3\n", "2=3\n" + "".join(f"ngram {n}=1\n" for n in range(3, 8))), "has order 7"),
    "empty": ("", "empty or cut short"),
    "cut at a line": (ARPA[: ARPA.index("-0.375")], "cut short"),
    "cut in a word": (ARPA[: ARPA.index("ts\n-0.375")], "cut short"),
    "cut gzip": (gzip.compress(ARPA.encode())[:-30], "copy or build the model again"),
    "top back-off": (ARPA.replace("fog lifts", "fog lifts\t-0.5"), "back-off weight on its highest order"),
    "count too high": (ARPA.replace("2=3", "2=4"), "`ngram N=`"),
    "count too low": (ARPA.replace("1=5", "1=4"), "`ngram N=`"),
    "count absurd": (ARPA.replace("2=3", f"2={10**15}"), "does not fit in memory"),
    "positive": (ARPA.replace("-0.75", "0.75"), "above 0"),
    "stray word": (ARPA.replace("fog lifts", "fog falls"), "the word falls"),
    "cut binary": (BINARY[:200], "cut short"),
    "unfinished binary": (b"mmap lm http://kheafield.com/code incomplete\n".ljust(200, b"\0"), "cut short"),
    "old binary": (b"mmap lm http://kheafield.com/code format version 4\n".ljust(200, b"\0"), "rebuild it"),
}


@pytest.mark.parametrize(("content", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_faulty_model_fails_on_opening_with_file_cause_and_remedy(content, cause, tmp_path, capfd):
    path = tmp_path / "model.arpa"
    with pytest.raises(SyscombError) as raised:
        score(path, content, [])
    [line] = str(raised.value).splitlines()
    assert line.startswith(f"{path}: ")
    assert cause in line
    assert "; " in line
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("name", ["absent", "."])
def test_an_unreadable_path_is_named(name, tmp_path):
    with pytest.raises(SyscombError, match="cannot be read"):
        fingerprint(tmp_path / name)


def test_a_changed_file_is_refused(tmp_path):
    path = tmp_path / "model.arpa"
    path.write_text(ARPA)
    before = fingerprint(path)
    path.write_text(ARPA.replace("-0.75", "-0.76"))
    with pytest.raises(SyscombError, match="is not the language model"):
        open_scorer({before: path})


def test_fingerprints_never_change_since_profiles_store_them(tmp_path):
    (tmp_path / "small").write_bytes(ARPA.encode())
    (tmp_path / "large").write_bytes(np.arange(20_000_000, dtype="<u4").tobytes())
    assert [fingerprint(tmp_path / name) for name in ("small", "large")] == ["cced47205782eebc", "8627817f1375d81b"]
