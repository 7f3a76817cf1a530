"""What is validated on a fold must not depend on that fold's references or scores."""

import numpy as np
import pytest

from support.core_data import noisy_corpus
from syscomb.core.profile import Profile
from syscomb.tuning import on_scores, tuner
from syscomb.tuning.folds import FOLDS, document_numbers
from syscomb.tuning.ratings import Ratings
from syscomb.tuning.selection_fit import SelectionFitter
from syscomb.tuning.statistics import References

RATES = {"good": 0.05, "fair": 0.3, "poor": 0.4}
SEGMENTS, REFERENCES = noisy_corpus(RATES, 32)
HELD_OUT = document_numbers(SEGMENTS) % FOLDS == 0
SCORES, HINTS = np.random.default_rng(0).normal([2, 1, 0], size=(2, len(SEGMENTS), len(RATES)))


def reversed_where(lines, scores):
    return np.where(lines[:, None], -5 * scores, scores)


@pytest.fixture
def validated(monkeypatch):
    """Runs a tuner, and gives the hashes of the profiles that it tried on the first fold and on the others."""
    fold, decode, tried = [SEGMENTS[number] for number in np.flatnonzero(HELD_OUT)], tuner.decode_texts, []

    def recording(profile, segments, models):
        tried.append((list(segments) == fold, profile.hash))
        return decode(profile, segments, models)

    def run(tune, *arguments):
        tried.clear()
        tune(Profile(), *arguments)
        return [[profile for is_fold, profile in tried if is_fold == wanted] for wanted in (True, False)]

    for module in tuner, on_scores:
        monkeypatch.setattr(module, "decode_texts", recording)
    return run


def test_a_folds_references_do_not_shape_the_profiles_that_it_validates(validated):
    changed = [
        segment.outputs["poor"] if held_out else text
        for segment, text, held_out in zip(SEGMENTS, REFERENCES, HELD_OUT, strict=True)
    ]
    before, after = (
        validated(tuner.tune, SEGMENTS, References([[text] for text in texts])) for texts in (REFERENCES, changed)
    )
    assert before[0] and before[0] == after[0] and before[1] != after[1]


def test_a_folds_scores_do_not_shape_the_profile_that_it_validates(validated):
    before, after = (
        validated(on_scores.tune_on_scores, Ratings(SEGMENTS, list(RATES), scores))
        for scores in (SCORES, reversed_where(HELD_OUT, SCORES))
    )
    assert before[0] and before[0] == after[0] and before[1] != after[1]


@pytest.mark.parametrize("hinted", [False, True])
def test_a_selection_is_fitted_to_the_training_lines_alone(hinted):
    def fitted(scores, hints):
        base, ratings = tuner.with_engines(Profile(), SEGMENTS), Ratings(SEGMENTS, list(RATES), scores)
        return SelectionFitter(base, ratings, None, hints).fit(~HELD_OUT, hinted=hinted).profile

    unrated = np.where(HELD_OUT[:, None], np.nan, SCORES)
    assert fitted(SCORES, HINTS) == fitted(reversed_where(HELD_OUT, SCORES), reversed_where(HELD_OUT, HINTS))
    assert fitted(SCORES, HINTS) == fitted(unrated, HINTS) != fitted(reversed_where(~HELD_OUT, SCORES), HINTS)
