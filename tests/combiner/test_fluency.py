"""A language model inside the search."""

from itertools import product

import numpy as np
import pytest

from support.lm import random_sentences, running_pool
from syscomb import Combiner, Segment
from syscomb.combiner.analysis import Analyser
from syscomb.combiner.decoder import Decoder
from syscomb.combiner.search.paths import SearchPlan
from syscomb.core.errors import LmUnavailableError
from syscomb.core.profile import LanguageModel, Profile
from syscomb.models.lm.estimator import LmSettings, train_lm
from syscomb.models.loading import describe_file, open_models

# The model's choice is outvoted at eight places, which is more than any near miss departs from the best path.
FLUENT = "w1 w2 ; w3 w4 ; w5 w6 ; w7 w8 ; w9 w10 ; w11 w12 ; w13 w14 ; w15 w16"
_PHRASES = FLUENT.split(" ; ")
OUTPUTS = {
    str(engine): " ; ".join(each if at % 4 == engine else f"{each}x" for at, each in enumerate(_PHRASES))
    for engine in range(4)
}


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    path = tmp_path_factory.mktemp("lm") / "model.arpa"
    train_lm([*random_sentences(500), *[FLUENT] * 20], path, LmSettings(order=3))
    model = LanguageModel(**dict(describe_file(path)), weight=3, in_search=True)
    return Profile(mixing="free", language_models=[model])


def test_it_finds_what_rescoring_misses(profile):
    rescoring = profile.but(language_models=[profile.language_models[0].model_copy(update={"in_search": False})])
    assert Combiner(profile).combine(OUTPUTS).text == FLUENT
    assert Combiner(rescoring).combine(OUTPUTS).text != FLUENT


def test_a_sentences_ngrams_add_up_to_its_score(profile):
    scorer, name = open_models(profile), profile.language_models[0].fingerprint
    ngrams = [" w1", " w1 w2", "w1 w2 unheard", "w2 unheard w3", "unheard w3 "]
    np.testing.assert_allclose(
        scorer.score(name, ngrams, ngrams=True).sum(axis=0), scorer.score(name, ["w1 w2 unheard w3"])[0], rtol=1e-5
    )


def test_a_batchs_lattices_are_scored_in_one_question():
    asked = []

    def note(ngrams):
        asked.append(ngrams)
        return np.zeros(len(ngrams))

    analyser = Analyser(Profile())
    texts = [["Tide turns late", "Tide turns late", "Wind turns soon"], ["Go"] * 3]
    analyser.search(
        analyser.align([Segment(dict(zip("abc", each, strict=True))) for each in texts], "best"),
        SearchPlan(8, False, 0),
        fluency=note,
    )
    whole = [" tide turns late ", " wind turns soon ", " go "]
    words = [text.split(" ") for text in whole]
    wanted = {" ".join(each[max(at - 3, 0) : at + 1]) for each, at in product(words, range(1, 5)) if at < len(each)}
    (ngrams,) = asked
    assert sorted(ngrams) == sorted(wanted)


def test_a_pool_gives_the_same_text_and_a_live_result_does_without_it(profile):
    with running_pool(profile.language_models[0].path, "--processes", 1) as pool:
        assert Combiner(profile, lm_pool=[pool.address]).combine(OUTPUTS).text == FLUENT
        decoder = Decoder(profile, open_models(profile, [pool.address], None, 0.2))
    assert decoder.decode([Segment(OUTPUTS)], lm_optional=True)[0].degraded == ("lm",)
    with pytest.raises(LmUnavailableError):
        decoder.decode([Segment(OUTPUTS)])
