import random
import subprocess
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.lm import SYSCOMB, running_pool
from syscomb.core.errors import SyscombError
from syscomb.models.case.model import CaseInput, load_case_model, restore_texts
from syscomb.models.case.pieces import LOWER, TAGS, lower
from syscomb.models.case.search import find_regrets
from syscomb.models.case.training import train_case_model
from syscomb.models.lm.estimator import LmSettings, train_lm
from syscomb.models.scorers.opening import open_scorer
from syscomb.text.tokens import tokenize

GOLDEN = Path(__file__).parents[1] / "golden" / "case-v1.case"


def corpus(count=1500):
    """(text, source) pairs. Only the source tells Turkey from turkey, and only the context May from may."""
    chance = random.Random(0)
    for _ in range(count):
        name, thing = chance.choice(["Ola", "McDonald", "Ingrid"]), chance.choice(["boat", "iPhone", "lamp"])
        stranger = "".join(chance.choices("bdgklmnprt", k=3) + chance.choices("aeiou", k=2)).title()
        yield chance.choice(
            [
                (f"The {thing} draws {chance.randint(2, 99)} mW.", None),
                (f"In May, {name} may sell the {thing} to NATO.", None),
                (f'We asked {name}. "The {thing} is {name}\'s," she said.', None),
                (f"We met Dr. {stranger} at the Sino-US talks.", None),
                (f"The {thing} of the year goes to {name}", None),
                ("She likes Turkey.", "她喜欢土耳其。"),
                ("She likes turkey.", "她喜欢火鸡。"),
            ]
        )


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("case") / "small.case"
    train_case_model(corpus(), path)
    return path


@pytest.fixture(scope="module")
def model(path):
    return load_case_model(path)


def scorer_of(model):
    return open_scorer({model.lm_fingerprint: model.lm_path})


@pytest.fixture(scope="module")
def scorer(model):
    return scorer_of(model)


def restore(model, text, source=None, scorer=None):
    return restore_texts(model, [text], [source], scorer)[0]


def vote(model, scorer, *texts):
    """Restore the first text, with a vote from each."""
    tokenised = tokenize(texts)
    columns = [[token.text for token in column] for column in zip(*tokenised, strict=True)]
    votes = [{spelling: column.count(spelling) / len(texts) for spelling in column} for column in columns]
    return " ".join(model.restore([CaseInput(tokenised[0], votes)], scorer)[0])


SENTENCES = [
    ("The iPhone draws 500 mW.", None),
    ("In May, McDonald may sell the lamp to NATO.", None),
    ("We asked Ola. “The boat is McDonald’s,” she said.", None),
    ("We met Dr. Zyxwv at the  Sino-US talks. ", None),
    ("The lamp of the year goes to Ingrid", None),
    ("She likes Turkey.", "我们喜欢土耳其。"),
    ("She likes turkey.", "我们喜欢火鸡。"),
    ("The eBike draws GPS.", "Das eBike nutzt gern GPS."),
    ("", None),
]


@pytest.mark.parametrize(("text", "source"), SENTENCES)
def test_lower_cased_text_is_restored(model, scorer, text, source):
    assert restore(model, text.lower(), source, scorer) == text
    assert restore(model, text.lower(), source) == text


def test_version_1_files_still_restore_the_same():
    golden = load_case_model(GOLDEN)
    texts, sources = zip(*SENTENCES, strict=True)
    for scorer in None, scorer_of(golden):
        assert restore_texts(golden, [text.lower() for text in texts], sources, scorer) == list(texts)


def test_capitals_that_are_there_and_protected_tokens_stay(model, scorer):
    text = "The LAMP draws 5 MW at <b class='nato'>{ola}</b> http://example.org/may"
    assert restore(model, text, scorer=scorer) == text


def test_an_endless_token_is_left_alone(model, scorer):
    endless = "may-" * 100_000 + "may"
    assert restore(model, f"we asked ola. {endless} turkey", scorer=scorer).startswith(f"We asked Ola. {endless} ")


def test_more_than_case_never_changes(model):
    assert restore(model, "µm draws 5 mw.") == "µm draws 5 mW."
    assert restore(model, "we met dr. ßa.") == "We met Dr. ßa."


@pytest.mark.parametrize("text", ["pH lamps draw 5 MW", "THE IPHONE IS OLA'S", "in may we met nato"])
def test_what_all_engines_wrote_is_final(model, scorer, text):
    assert vote(model, scorer, text, text) == text
    assert vote(model, scorer, f"{text} ola", f"{text} Ola").startswith(f"{text} ")


def test_the_model_settles_close_votes_but_not_clear_ones(model, scorer):
    right, wrong = "In May , Ola may sell the boat .", "In may , ola May sell the Boat ."
    assert vote(model, scorer, wrong, wrong, right, right) == right
    assert vote(model, scorer, "She likes turkey .", *["She likes Turkey ."] * 4) == "She likes Turkey ."
    assert vote(model, scorer, "She likes Turkey .", *["She likes turkey ."] * 4) == "She likes turkey ."


def test_a_vote_changes_case_but_not_the_apostrophe(model):
    [tokens] = tokenize(["ola's lamp"])
    assert model.restore([CaseInput(tokens, [{"OLA’S": 1.0}, {}])], None) == [["OLA'S", "lamp"]]


def test_a_given_language_model_decides_where_the_classifier_cannot(tmp_path):
    for spelling in "Turkey", "turkey":
        train_lm([f"She likes {spelling} ."] * 20, tmp_path / "own.arpa", LmSettings())
        pairs = [(text, None) for text, _ in corpus(300)]
        model = train_case_model(pairs, tmp_path / "own.case", lm=tmp_path / "own.arpa")
        assert restore(model, "she likes turkey.", scorer=scorer_of(model)) == f"She likes {spelling}."


def test_the_headline_rule(model):
    titled = replace(model, title_headlines=True)
    assert restore(titled, "the iphone of the year goes to ola's sea-boat") == (
        "The iPhone of the Year Goes to Ola's Sea-Boat"
    )
    assert restore(titled, "the lamp draws 5 mw.") == "The lamp draws 5 mW."
    assert restore(titled, "the lamp draws 5 mw", "灯耗电。") == "The lamp draws 5 mW"
    assert vote(titled, None, "The lamp of the year", "The lamp of the Year") == "The lamp of the year"


def test_the_headline_rule_follows_the_training_text(model, tmp_path):
    pairs = [("The Harbour Is Closed for Days", None), ("The harbour is closed for now.", None)]
    titled = train_case_model(pairs, tmp_path / "titles")
    assert titled.title_headlines
    assert titled.minor_words == {"the", "for", "now"}
    assert not train_case_model(pairs, tmp_path / "titles", title_headlines=False).title_headlines
    assert not model.title_headlines


WORDS = ["may", "turkey", "ola's", "the", "MW", ".", '"', "İ", "ǆ", "ς", "5", "火", "<b>", "\n", "e\u0301"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=12).map(" ".join), max_size=4))
def test_only_case_changes_and_the_batch_does_not_matter(model, scorer, texts):
    together = restore_texts(model, texts, texts[::-1], scorer)
    assert list(map(lower, together)) == list(map(lower, texts))
    assert together == [restore(model, *pair, scorer) for pair in zip(texts, texts[::-1], strict=True)]


def test_regrets_match_a_search_of_every_path():
    scores = np.random.default_rng(0).normal(size=(7, TAGS, TAGS))
    scores[2, :, 1] = -np.inf
    expected = []
    for sentence in scores[:4], scores[4:5], scores[5:]:
        paths = {
            path: sum(step[previous, tag] for step, previous, tag in zip(sentence, (LOWER, *path), path, strict=False))
            for path in product(range(TAGS), repeat=len(sentence))
        }
        expected += [
            [
                max(paths.values()) - max(score for path, score in paths.items() if path[at] == tag)
                for tag in range(TAGS)
            ]
            for at in range(len(sentence))
        ]
    np.testing.assert_allclose(find_regrets(scores, np.isin(np.arange(7), [0, 4, 5])), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "is not a case model"),
        (lambda data: data.replace(b"1\n", b"2\n", 1), "later version"),
        (lambda data: data[:-100], "damaged or cut short"),
    ],
)
def test_a_faulty_file_is_named(damage, cause, tmp_path):
    (tmp_path / "bad.case").write_bytes(damage(GOLDEN.read_bytes()))
    with pytest.raises(SyscombError, match=f"bad.case: .*{cause}"):
        load_case_model(tmp_path / "bad.case")


@pytest.mark.parametrize("texts", [[], ["all in lower case."], ["ALL IN CAPITALS."]])
def test_text_without_case_is_refused_and_leaves_nothing(texts, tmp_path):
    with pytest.raises(SyscombError, match="give cased text"):
        train_case_model([(text, None) for text in texts], tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_an_interrupted_run_leaves_the_earlier_files(tmp_path):
    def interrupt(step, done, total):
        if step.startswith("Fitting"):
            raise KeyboardInterrupt

    train_case_model(corpus(10), tmp_path / "model")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(KeyboardInterrupt):
        train_case_model(corpus(20), tmp_path / "model", report=interrupt)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_restoring_does_not_import_the_learner():
    script = "import sys, syscomb.models.case.model; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_commands_train_then_restore_from_a_moved_folder_through_a_pool(tmp_path):
    def run(*arguments, **settings):
        return subprocess.run(
            [*SYSCOMB, "case", *arguments], cwd=tmp_path, check=True, stdout=subprocess.PIPE, **settings
        )

    pairs = list(corpus(700))
    files = {
        "parallel": [text for text, source in pairs if source],
        "sources": [source for _, source in pairs if source],
        "plain": [text for text, source in pairs if not source],
        "new-sources": ["我们喜欢土耳其。", "", "我们喜欢火鸡。"],
    }
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(lines))
    (tmp_path / "made").mkdir()
    run("train", "parallel", "plain", "--source", "sources", "-o", "made/m.case")
    (tmp_path / "made").rename(tmp_path / "moved")
    restoring = "restore", "-", "--model", "moved/m.case", "--source", "new-sources"
    text, expected = b"she likes turkey.\r\n\nshe likes turkey.", b"She likes Turkey.\n\nShe likes turkey.\n"
    assert run(*restoring, input=text).stdout == expected
    with running_pool(tmp_path / "moved/m.case.arpa") as pool:
        (tmp_path / "moved/m.case.arpa").unlink()
        assert run(*restoring, "--lm-pool", pool.address, input=text).stdout == expected
