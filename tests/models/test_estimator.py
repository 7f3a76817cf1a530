import gzip
import subprocess
import tracemalloc
from collections import Counter, defaultdict
from math import log10

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.lm import SYSCOMB, random_sentences
from syscomb.core.errors import SyscombError
from syscomb.models.lm.estimator import LmSettings, train_lm
from syscomb.models.lm.tables import Workspace
from syscomb.models.scorers.kenlm_files import load_model


def read_arpa(path):
    """{words: (log probability, log back-off)}"""
    fields = [line.split("\t") for line in path.read_text().split("\n") if "\t" in line]
    return {tuple(words.split(" ")): (float(p), float(rest[0]) if rest else 0.0) for p, words, *rest in fields}


def plain_model(sentences, options):
    """The same estimate with dictionaries, straight from the definitions."""
    frequencies = Counter(word for sentence in sentences for word in sentence.split())
    known = {word for word, count in frequencies.most_common(options.vocabulary) if count > options.cutoff(1)}
    counts = Counter({("<unk>",): 0})
    for sentence in sentences:
        words = ["<s>", *(word if word in known else "<unk>" for word in sentence.split()), "</s>"]
        for end in range(2, len(words) + 1):
            counts.update(tuple(words[start:end]) for start in range(max(0, end - options.order), end))
    extensions = Counter(ngram[1:] for ngram in counts)
    model, backoffs = {(): 1 / (len(known) + 2)}, {}
    for order in range(1, options.order + 1):
        plain = options.smoothing == "absolute" or order == options.order
        adjusted = {g: counts[g] if plain or g[0] == "<s>" else extensions[g] for g in counts if len(g) == order}
        seen = Counter(adjusted.values())
        discounts = [-1]
        if seen[1] and seen[2] and seen[3]:
            y = seen[1] / (seen[1] + 2 * seen[2])
            discounts = [c - (c + 1) * y * seen[c + 1] / seen[c] for c in (1, 2, 3)]
        discounts = [0, *(discounts if min(discounts) > 0 else (0.5, 1, 1.5))]
        kept = {
            g: c - discounts[min(c, 3)] for g, c in adjusted.items() if order == 1 or counts[g] > options.cutoff(order)
        }
        totals, left = defaultdict(int), defaultdict(float)
        for ngram, count in adjusted.items():
            totals[ngram[:-1]] += count
            left[ngram[:-1]] += count - kept.get(ngram, 0)
        backoffs |= {context: left[context] / total for context, total in totals.items()}
        model |= {g: own / totals[g[:-1]] + backoffs[g[:-1]] * model[g[1:]] for g, own in kept.items()}
    model["<s>",] = 1e-99
    return {ngram: (log10(p), log10(backoffs.get(ngram, 1))) for ngram, p in model.items() if ngram}


def assert_matches_plain_model(sentences, options, path):
    summaries = train_lm(sentences, path, options)
    found, expected = read_arpa(path), plain_model(sentences, options)
    assert found.keys() == expected.keys()
    assert sum(summary.ngrams for summary in summaries) == len(found)
    np.testing.assert_allclose([found[ngram] for ngram in expected], list(expected.values()), atol=2e-6)
    assert load_model(path).order == options.order


OPTIONS = [
    LmSettings(order=2),
    LmSettings(order=6),
    LmSettings(order=4, smoothing="absolute"),
    LmSettings(order=3, vocabulary=40),
    LmSettings(order=4, cutoffs=(0, 1, 2)),
    LmSettings(order=5, smoothing="absolute", vocabulary=2, cutoffs=(1,)),
]


@pytest.mark.parametrize("options", OPTIONS)
def test_the_model_matches_the_definitions_and_sums_to_one(options, tmp_path):
    path = tmp_path / "model.arpa"
    assert_matches_plain_model(random_sentences(600), options, path)
    model = load_model(path)
    words = [ngram[0] for ngram in read_arpa(path) if len(ngram) == 1 and ngram[0] != "<s>"]
    for context in "", "w0", "w0 w1 w0", "w299 never":
        total = sum(10 ** list(model.full_scores(f"{context} {word}", eos=False))[-1][0] for word in words)
        assert total == pytest.approx(1, abs=1e-4)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from("abcé"), min_size=1, max_size=6).map(" ".join), min_size=1, max_size=8),
    st.sampled_from(OPTIONS),
)
def test_tiny_texts_give_models_that_load(tmp_path_factory, sentences, options):
    assert_matches_plain_model(sentences, options, tmp_path_factory.getbasetemp() / "tiny.arpa")


def test_a_small_budget_is_held_and_changes_nothing(tmp_path):
    sentences = [*random_sentences(40_000, words=5000), "x" * 100_000]
    peaks = []
    for name, memory in ("roomy", 1 << 30), ("tight", 5 << 20):
        tracemalloc.start()
        train_lm(sentences, tmp_path / name, LmSettings(cutoffs=(0, 0, 0, 1), memory=memory, temp_dir=tmp_path))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 5 << 20 < peaks[0] / 5
    assert (tmp_path / "tight").read_bytes() == (tmp_path / "roomy").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["roomy", "tight"]


@pytest.mark.parametrize(("rows", "largest"), [(1, 1), (300, 3), (5000, 2**32 - 1)])
def test_the_sort_merges_any_number_of_runs(rows, largest):
    table = np.random.default_rng(0).integers(0, largest, (rows, 4), np.uint32, endpoint=True)
    with Workspace(20_000, None) as space:
        runs = np.split(table, range(space.sort_rows, rows, space.sort_rows))
        result = np.concatenate(list(space.sort(runs, 3, largest))).tolist()
    assert [row[:3] for row in result] == sorted(table[:, :3].tolist())
    assert sorted(result) == sorted(table.tolist())


def test_markers_in_the_text_are_unknown_words_and_blank_lines_are_skipped(tmp_path):
    train_lm(["old <s> price </s>", "", " \t", "<UNK>"], tmp_path / "marked", LmSettings())
    train_lm(["old <unk> price <unk>", "<unk>"], tmp_path / "plain", LmSettings())
    assert (tmp_path / "marked").read_bytes() == (tmp_path / "plain").read_bytes()


@pytest.mark.parametrize(
    "options", [{"order": 1}, {"order": 7}, {"cutoffs": (1, 0)}, {"order": 2, "cutoffs": (0,) * 3}]
)
def test_impossible_settings_are_refused(options):
    with pytest.raises(SyscombError, match="order"):
        LmSettings(**options)


def train(tmp_path, text, *flags):
    (tmp_path / "text.gz").write_bytes(gzip.compress(text))
    return subprocess.run([*SYSCOMB, "lm", "train", "text.gz", *flags], cwd=tmp_path, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([], {"rain", ",", "then", "sun"}),
        (["--cased"], {"Rain", ",", "then", "sun"}),
        (["--as-is"], {"Rain,", "then", "sun"}),
    ],
)
def test_the_command_tokenises_as_asked(tmp_path, flags, words):
    assert train(tmp_path, "\ufeffRain, then sun\r\n".encode(), *flags, "-o", "model.arpa.gz").returncode == 0
    (tmp_path / "model.arpa").write_bytes(gzip.decompress((tmp_path / "model.arpa.gz").read_bytes()))
    assert {ngram[0] for ngram in read_arpa(tmp_path / "model.arpa")} == {"<s>", "</s>", "<unk>", *words}


def test_tokenize_prints_the_form_that_the_docs_promise():
    text = "“Don’t pay $1,250.75,” said the U.S. envoy.\n\n"
    done = subprocess.run([*SYSCOMB, "lm", "tokenize", "-"], input=text.encode(), capture_output=True)
    assert done.stdout == b'" don\'t pay $ 1,250.75 , " said the u.s . envoy .\n\n'


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        (b"\n \n", [], "has no words"),
        (b"fine\ncaf\xe9\n", [], "text.gz: line 2 is not valid UTF-8"),
        (b"fine\n", ["--memory", "10M"], "raise --memory"),
        (b"fine\n", ["--memory", "500"], "with a unit"),
        (b"fine\n", ["--cutoffs", "-1"], "not a list of counts"),
    ],
)
def test_a_fault_is_one_line_and_leaves_no_model(tmp_path, text, flags, cause):
    done = train(tmp_path, text, "--as-is", *flags, "-o", "model.arpa")
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert cause in line
    assert [path.name for path in tmp_path.iterdir()] == ["text.gz"]
