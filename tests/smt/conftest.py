import pytest

from support.toy_corpus import write_pairs
from syscomb.core.files import read_lines
from syscomb.models.lm.estimator import LmSettings, train_lm
from syscomb.smt.inputs import Inputs
from syscomb.smt.recipes import RECIPES
from syscomb.smt.training import train
from syscomb.text.tokens import lm_sentences


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """A folder with two training corpora, a tuning text, a test text and a language model of other text."""
    folder = tmp_path_factory.mktemp("corpus")
    for seed, (name, count) in enumerate({"one": 300, "two": 100, "dev": 30, "test": 20, "other": 400}.items()):
        write_pairs(folder / name, count, seed)
    train_lm(lm_sentences(list(read_lines(folder / "other.en"))), folder / "other.arpa", LmSettings())
    return folder


@pytest.fixture(scope="session")
def inputs(corpus):
    return Inputs(
        [corpus / "one.conllu", corpus / "two.conllu"],
        [corpus / "one.en", corpus / "two.en"],
        corpus / "dev.conllu",
        [corpus / "dev.en"],
        corpus / "other.arpa",
        "none",
    )


@pytest.fixture(scope="session")
def trained(inputs, tmp_path_factory):
    """A folder with all eight engines."""
    folder = tmp_path_factory.mktemp("engines")
    list(train(RECIPES, inputs, folder, lambda *_: None))
    return folder
