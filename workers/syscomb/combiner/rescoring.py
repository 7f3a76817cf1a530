"""Adds the language models' scores to a batch's candidates."""

from collections.abc import Sequence

import numpy as np

from syscomb.combiner.search.fluency import NgramScores
from syscomb.core.limits import MAX_LENGTH_OFFSET
from syscomb.core.profile import LanguageModel
from syscomb.core.records import Candidate, Candidates
from syscomb.models.scorers.contract import Scorer
from syscomb.text.tokens import lm_sentences


def rescore(decoded: Sequence[Candidates], models: Sequence[LanguageModel], scorer: Scorer) -> None:
    """It takes one round trip for each model."""
    sentences = lm_sentences([path.text for candidates in decoded for path in candidates.paths])
    bonus = np.zeros(len(sentences))
    for model in models:
        scores = scorer.score(model.fingerprint, sentences)
        bonus += scores[:, 0] * model.weight + scores[:, 1] * model.unknown_weight
    bonuses = iter(bonus.tolist())
    for candidates in decoded:
        paths = [path._replace(score=path.score + next(bonuses)) for path in candidates.paths]
        candidates.paths = sorted(paths, key=lambda path: -path.score)


def keep_winners(decoded: Sequence[Candidates]) -> None:
    """Of the near misses, keep the best path of each length that can still win."""
    for candidates in decoded:
        best = candidates.paths[0]
        by_length: dict[int, Candidate] = {}
        for path in best, *sorted(candidates.paths[1:], key=lambda path: -path.score):
            if best.score - path.score <= MAX_LENGTH_OFFSET * abs(path.length - best.length):
                by_length.setdefault(path.length, path)
        candidates.paths = list(by_length.values())


def ngram_scores(models: Sequence[LanguageModel], scorer: Scorer | None) -> NgramScores | None:
    """What the models that guide the search make of n-grams, if there are any."""
    guiding = [model for model in models if model.in_search and model.weight]
    if not guiding or not scorer:
        return None
    return lambda ngrams: np.sum(
        [scorer.score(each.fingerprint, ngrams, True) @ (each.weight, each.unknown_weight) for each in guiding], axis=0
    )
