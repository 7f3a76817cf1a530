"""The chance that a result has a major error, by a logistic model of people's scores.

`--fit` of `benchmarks.quality.risk` and `benchmarks.quality.judge` gives the weights.
"""

import math
from operator import mul

from syscomb.core.records import Candidate, Candidates
from syscomb.core.verdicts import penalty_of

_WEIGHTS = -5.1, 0.69, 4.19, -0.37, 0.85  # of `signs_of_risk`
_JUDGED_WEIGHTS = -3.2, 1.02, 0.64  # of `signs_of_judged_risk`
_STRANGER = 0.45  # how far a result is from an engine that was not asked, as a rule
_NOT_OF_THE_TEXT = frozenset(("lm", "scorer", "too_large"))  # marks


def signs_of_risk(candidates: Candidates, path: Candidate) -> tuple[float, ...]:
    """A constant, the length, the engines' distance from the result, their fewness, and whether it is marked.

    One engine is always at the result, and says nothing by that. An engine that was not asked stands in its place.
    """
    engines = len(candidates.agreement)
    # The lesser of the two lengths is the nearer to words, where one script has a token for each character.
    length = min(path.length, candidates.source_length or path.length)
    distance = (engines - sum(candidates.agreement) + _STRANGER) / engines
    return 1.0, math.log1p(length), distance, 1 / engines, not _NOT_OF_THE_TEXT.issuperset(candidates.degraded)


def signs_of_judged_risk(candidates: Candidates, path: Candidate) -> tuple[float, ...]:
    """Errors in the other texts count too: they show a hard source, in which the judge misses more."""
    return 1.0, math.log1p(penalty_of(path.verdict or ())), math.log1p(candidates.mean_penalty)


def risk_of(candidates: Candidates, path: Candidate) -> float:
    """A blank result is right for a blank source, and wrong for any other."""
    if not path.length or not candidates.agreement:
        return float(bool(candidates.error or candidates.source_length or candidates.degraded))
    odds = candidates.doubt + sum(map(mul, _WEIGHTS, signs_of_risk(candidates, path)))
    if path.verdict is not None:
        judged = sum(map(mul, _JUDGED_WEIGHTS, signs_of_judged_risk(candidates, path)))
        odds = max(odds, judged) if candidates.faults else judged  # the judge lifts no check
    return round(500 + 500 * math.tanh(odds / 2)) / 1000
