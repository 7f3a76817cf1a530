"""What a judge's verdicts say of the engines, and what people's scores say of the judge."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from syscomb.core.errors import SyscombError
from syscomb.core.records import Segment, first_text
from syscomb.core.verdicts import PENALTIES, has_major, penalty_of
from syscomb.jit import Array
from syscomb.tuning.folds import document_numbers
from syscomb.tuning.ratings import Ratings, mean_score, resampled_means

_UNREAD = 2 * PENALTIES["major"]  # a text that was blank, or failed a check for certain
_WORTH_ASKING = 0.10  # the share of the remaining penalty that an engine must remove, to be asked for everything
_WORTH_KEEPING = 0.02  # and to be asked where a major error is left


class EngineRecord(NamedTuple):
    wins: float  # the share of the compared segments in which it has the lowest penalty; ties are shared
    penalty: float  # mean
    major: float  # the share of its texts with a major error or a certain fault
    removes: float  # the share of the penalty that the engines before it leave, and that it takes away
    tier: int | None  # that is advised; None to drop it


class Agreement(NamedTuple):
    pairs: int  # of texts that both the judge and people tell apart
    same_order: float  # the share of those
    best_engine: str  # by people's scores
    gain: float  # in their score, of the judge's favourites over that engine
    low: float
    high: float


def verdict_ratings(segments: Sequence[Segment]) -> Ratings:
    """Minus each text's penalty. A segment that the judge did not read is unrated."""
    engines = sorted({name for segment in segments for name in segment.outputs})
    scores = np.full((len(segments), len(engines)), np.nan)
    for row, segment in zip(scores, segments, strict=True):
        if errors := segment.verdict and segment.verdict.errors:
            texts = [first_text(segment.outputs.get(name, "")) for name in engines]
            unread = max(_UNREAD, *map(penalty_of, errors.values()))
            row[:] = [-penalty_of(errors[text]) if text in errors else -unread for text in texts]
    if np.isnan(scores).all():
        raise SyscombError("the judge compared nothing; give --source and engines that differ, and check the judge")
    return Ratings(segments, engines, scores)


def engine_records(ratings: Ratings) -> dict[str, EngineRecord]:
    """The best engine first, and then always the one that adds most to those before it."""
    ratings = ratings.part(ratings.rated_lines())
    penalties, major = -ratings.scores, _major_errors(ratings)
    is_lowest = penalties == penalties.min(axis=1, keepdims=True)
    wins = (is_lowest / is_lowest.sum(axis=1, keepdims=True)).mean(axis=0)
    left, has_major_left = np.full(len(penalties), np.inf), np.ones(len(penalties), bool)
    records, others = dict[str, EngineRecord](), list(range(len(ratings.engines)))
    while others:
        others.remove(at := min(others, key=lambda at: np.minimum(left, penalties[:, at]).sum()))
        saved = np.maximum(left - penalties[:, at], 0) / (left.sum() or 1) if records else np.zeros(len(left))
        is_worth_keeping = saved[has_major_left].sum() >= _WORTH_KEEPING
        tier = 1 if not records or saved.sum() >= _WORTH_ASKING else 2 if is_worth_keeping else None
        records[ratings.engines[at]] = EngineRecord(
            wins[at], penalties[:, at].mean(), major[:, at].mean(), saved.sum(), tier
        )
        if tier:
            has_major_left = np.where(penalties[:, at] < left, major[:, at], has_major_left)
            left = np.minimum(left, penalties[:, at])
    return records


def agreement(judge: Ratings, people: Ratings) -> Agreement:
    same = pairs = 0
    for one, other in combinations(range(len(judge.engines)), 2):
        product = (judge.scores[:, one] - judge.scores[:, other]) * (people.scores[:, one] - people.scores[:, other])
        same, pairs = same + int((product > 0).sum()), pairs + int((np.abs(product) > 0).sum())
    alone = people.engine_tallies()
    best = max(alone, key=lambda name: float(mean_score(alone[name])))
    favourites = [
        min(filter(verdict.errors.__contains__, texts), key=verdict.penalty)
        if (verdict := segment.verdict) and verdict.errors
        else texts[0]
        for segment, texts in zip(judge.segments, judge.texts, strict=True)
    ]
    tallies = [people.tally(favourites), alone[best]]
    low, high = np.nanpercentile(
        np.subtract(*resampled_means(tallies, document_numbers(judge.segments), 0)), [2.5, 97.5]
    )
    gain = float(mean_score(tallies[0]) - mean_score(tallies[1]))
    return Agreement(pairs, same / pairs if pairs else np.nan, best, gain, low, high)


def _major_errors(ratings: Ratings) -> Array:
    """[segments, engines]"""
    rows = zip((each.verdict.errors if each.verdict else {} for each in ratings.segments), ratings.texts, strict=True)
    return np.array([[text not in errors or has_major(errors[text]) for text in texts] for errors, texts in rows])
