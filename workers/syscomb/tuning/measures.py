"""What an audit measures by: references, or scores."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from syscomb.core.profile import Profile
from syscomb.core.records import Segment
from syscomb.jit import Array
from syscomb.tuning.fitting import Fitter, Recipe
from syscomb.tuning.metrics import bleu
from syscomb.tuning.ratings import Ratings, mean_score
from syscomb.tuning.selection_fit import SelectionFitter
from syscomb.tuning.statistics import References
from syscomb.tuning.tuner import with_engines


class Measure(NamedTuple):
    segments: Sequence[Segment]
    profile: Profile
    alone: dict[str, float]  # by engine
    of_texts: Callable[[Sequence[str]], float]  # one for each segment


def by_references(profile: Profile | None, segments: Sequence[Segment], references: References) -> Measure:
    """BLEU. Without a profile, engine weights are fitted to these segments."""
    fitter = Fitter(with_engines(Profile(), segments), segments, references, Recipe(), None)
    weights = profile or fitter.start(np.ones(len(segments), bool)).but(word_bias={})
    return Measure(
        segments,
        weights,
        fitter.scores,
        lambda texts: float(bleu(references.bleu(range(len(texts)), texts).sum(axis=0))),
    )


def by_scores(profile: Profile | None, ratings: Ratings, hints: Array | None) -> Measure:
    """The mean score of the selected texts. An engine with no score cannot be measured, and is left out."""
    if not profile:
        fitter = SelectionFitter(with_engines(Profile(), ratings.segments), ratings, None, hints)
        profile = fitter.fit(np.ones(len(ratings.segments), bool), hinted=hints is not None).profile
    rated = ratings.part(ratings.rated_lines())
    alone = {name: float(mean_score(tally)) for name, tally in rated.engine_tallies().items()}
    return Measure(
        rated.segments, profile.but(mode="select"), alone, lambda texts: float(mean_score(rated.tally(texts)))
    )
