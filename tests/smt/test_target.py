import random
from itertools import product

import numpy as np
import pytest

from syscomb.core.errors import SyscombError
from syscomb.models.lm.estimator import LmSettings, train_lm
from syscomb.models.scorers.kenlm_files import load_model
from syscomb.smt.bitext import Text
from syscomb.smt.ragged import Ragged
from syscomb.smt.target.classes import cluster
from syscomb.smt.target.count_lm import train_count_model
from syscomb.smt.target.lms import ModelSet, WordModel, fit_mixture, sentence_scores
from syscomb.smt.target.ngram_table import read_arpa
from syscomb.smt.target.syntax_lm import SyntaxModel
from syscomb.smt.target.text import detokenise
from syscomb.text.tokens import lm_sentences


def babble(count, seed, words="aaaabbbccdefghij"):
    chance = random.Random(seed)
    return [" ".join(chance.choices(words, k=chance.randrange(9))) for _ in range(count)]


@pytest.mark.parametrize(
    "settings", [LmSettings(order=2), LmSettings(order=5), LmSettings(order=4, cutoffs=(0, 1, 2), vocabulary=7)]
)
def test_the_table_agrees_with_kenlm(tmp_path, settings):
    train_lm(babble(500, 0), tmp_path / "model.arpa", settings)
    lines = babble(300, 1, "aabbcdefghijxy")
    words, sentences = Text.of(line.split() for line in lines)
    scores = sentence_scores(ModelSet([WordModel(read_arpa(tmp_path / "model.arpa", 5))], words).extended(), sentences)
    assert scores[:, 0] == pytest.approx(list(map(load_model(tmp_path / "model.arpa").score, lines)), abs=1e-4)


def test_a_model_that_is_cut_short_or_not_arpa_is_refused(corpus, tmp_path):
    whole = (corpus / "other.arpa").read_bytes()
    for content, cause in (
        (whole[: len(whole) // 2], "cut short"),
        (b"mmap lm \0\xff", "not an ARPA"),
        (b"", "not an ARPA"),
    ):
        (tmp_path / "model.arpa").write_bytes(content)
        with pytest.raises(SyscombError, match=cause):
            read_arpa(tmp_path / "model.arpa", 5)


def test_mixture_shares_follow_the_text():
    assert fit_mixture(np.array([[0.5, 0.0]] * 3 + [[0.0, 0.5]])) == pytest.approx([0.75, 0.25])


def test_the_count_model_interpolates_relative_frequencies():
    text = Ragged.of([[0, 1], [0, 2], [1, 1]])
    model = train_count_model(text, text)._replace(shares=[0.1, 0.2, 0.7, 0, 0, 0])
    first, second = 0.1 / 4 + 0.2 * 2 / 6 + 0.7 * 2 / 3, 0.1 / 4 + 0.2 * 3 / 6 + 0.7 / 2
    assert 10 ** model.scores(Ragged.of([[0, 1], [3]])) == pytest.approx([first * second, 0.1 / 4])


def test_the_syntactic_model_sums_over_all_roles():
    chance = np.random.default_rng(0)
    model = SyntaxModel(chance.random((4, 4)), chance.random((5, 3)))
    total = sum(
        model.moves[3, a] * model.emissions[4, a] * model.moves[a, b] * model.emissions[1, b] * model.moves[b, 3]
        for a, b in product(range(3), repeat=2)
    )
    assert 10 ** model.scores(Ragged.of([[4, 1], []])) == pytest.approx([total, model.moves[3, 3]])


def test_words_in_different_company_get_different_classes():
    text = Text.of([f"before{kind}", f"{kind}-{word}", f"after{kind}"] for kind in "xy" for word in range(400))
    kinds = {}
    for word, group in zip(text.words, cluster(text).classes, strict=True):
        kinds.setdefault(group, set()).add(word[0])
    assert len(kinds) <= 300
    assert all(len(found) == 1 for found in kinds.values())


@pytest.mark.parametrize(
    "text",
    ['She said: "It costs $5 (or 3.5%), doesn\'t it?"', "The girls' bikes and/or 'toys' in the U.S. cost more..."],
)
def test_detokenising_undoes_tokenising(text):
    assert detokenise(lm_sentences([text], cased=True)[0].split()) == text
