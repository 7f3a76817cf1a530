"""Tunes with neither references nor scores: the scorers' opinion stands in for people's."""

from collections.abc import Sequence

import numpy as np

from syscomb.combiner.reranking import rerank_request
from syscomb.core.errors import SyscombError
from syscomb.core.profile import Profile
from syscomb.core.records import Segment, first_text
from syscomb.models.scorers.contract import Scorer, ScorerInfo
from syscomb.tuning.margins import TuningScorer, tuned_scorer, with_margins
from syscomb.tuning.ratings import Ratings
from syscomb.tuning.regression import centred, spreads
from syscomb.tuning.selection_fit import SelectionFitter

# By feature, its weight for its spread. The rest of the profile has the spread of the scorers' opinion for its unit.
_WORTH = {"score": 0.6, "engines": 0.6, "source": 0.3}
_MOST_SEGMENTS = 2000


def tune_by_scorers(
    base: Profile, segments: Sequence[Segment], scorer: Scorer, plates: Sequence[ScorerInfo]
) -> Profile:
    """`base` has the engines. Nothing can be validated, so every scorer is believed, and higher counts as better."""
    segments, scorer = segments[:: -(-len(segments) // _MOST_SEGMENTS)], TuningScorer(scorer)
    names, requests, lines, engines = list(base.engines), [], list[int](), list[int]()
    for number, segment in enumerate(segments):
        written = {name: text for name, output in segment.outputs.items() if (text := first_text(output)).strip()}
        if len(written) > 1 and (request := rerank_request(base, segment, list(written), list(written.values()))):
            requests.append(request)
            lines += [number] * len(written)
            engines += map(names.index, written)
    if not requests:
        raise SyscombError("a scorer needs segments with outputs of two engines or more; give more engines")
    opinions, tuned = np.full((len(segments), len(names)), np.nan), []
    opinions[lines, engines] = 0
    for plate in plates:
        numbers = centred(scorer.rate(plate.fingerprint, requests), np.array(lines))
        weights = np.array([_WORTH[name] for name in plate.features]) / spreads(numbers)
        opinions[lines, engines] += numbers @ weights
        tuned += [tuned_scorer(plate, weights)] * bool(weights.any())
    profile = SelectionFitter(base, Ratings(segments, names, opinions), None).fit(np.ones(len(segments), bool)).profile
    profile = profile.but(scorers=tuned, tuned_on={"segments": len(segments), "references": 0})
    return with_margins(profile, segments, scorer)
