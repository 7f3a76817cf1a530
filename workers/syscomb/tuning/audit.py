"""Which engines are worth having: what each adds, which copy each other, and the best subset of each size."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from syscomb.core.profile import Profile
from syscomb.core.records import Segment, first_text
from syscomb.models.scorers.contract import Scorer
from syscomb.tuning.measures import Measure
from syscomb.tuning.reference_free import engine_similarity
from syscomb.tuning.tuner import Report, decode_texts, with_engines

NEAR_COPY = 0.85  # n-gram similarity; independent neural engines reach about 0.7
_SHORTLIST = 8  # engines tried at each greedy step, by what they added when last tried


class NearCopy(NamedTuple):
    engines: tuple[str, str]
    similarity: float
    same_lines: float  # share


class Audit(NamedTuple):
    """In the unit of its measure."""

    combined: float
    alone: dict[str, float]  # best first
    loss: dict[str, float]  # from leaving the engine out
    near_copies: list[NearCopy]
    greedy: list[tuple[str, float]]  # each engine in the order of adding, and the score with it


def audit_engines(measure: Measure, scorer: Scorer | None, report: Report) -> Audit:
    """Subsets keep their members' weights."""
    segments, weights, names = measure.segments, measure.profile, list(measure.alone)
    weights.check_engines(names)

    @cache
    def score(subset: frozenset[str]) -> float:
        kept = [
            Segment(
                {name: text for name, text in each.outputs.items() if name in subset}, each.source, None, each.options
            )
            for each in segments
        ]
        return measure.of_texts([text for text, _, _ in decode_texts(weights, kept, scorer)])

    alone = dict(sorted(measure.alone.items(), key=lambda pair: -pair[1]))
    loss = {}
    for done, name in enumerate(alone):
        report("Leaving out", done, len(names))
        loss[name] = score(frozenset(names)) - score(frozenset(names) - {name})

    greedy = [next(iter(alone.items()))]
    promise = dict.fromkeys(list(alone)[1:], np.inf)
    while promise:
        report("Choosing subsets", len(greedy), len(names))
        chosen = frozenset(name for name, _ in greedy)
        tried = sorted(promise, key=lambda name: -promise[name])[: len(promise) if len(greedy) <= 2 else _SHORTLIST]
        promise |= {name: score(chosen | {name}) - greedy[-1][1] for name in tried}
        best = max(tried, key=promise.__getitem__)
        greedy.append((best, score(chosen | {best})))
        del promise[best]
    return Audit(
        score(frozenset(names)), alone, loss, _near_copies(with_engines(Profile(), segments), segments), greedy
    )


def _near_copies(profile: Profile, segments: Sequence[Segment]) -> list[NearCopy]:
    similarity = engine_similarity(profile, segments)
    copies = []
    for (row, one), (column, other) in combinations(enumerate(profile.engines), 2):
        if similarity[row, column] >= NEAR_COPY:
            same = [
                first_text(each.outputs.get(one, "")) == first_text(each.outputs.get(other, "")) for each in segments
            ]
            copies.append(NearCopy((one, other), float(similarity[row, column]), float(np.mean(same))))
    return sorted(copies, key=lambda copy: -copy.similarity)
