"""The weights that come with a segment, for engines that the profile has none for."""

from collections.abc import Sequence

import numpy as np

from syscomb.combiner.batch import Batch
from syscomb.combiner.network.tables import Hypotheses
from syscomb.combiner.network.weights import LEAST_WEIGHT
from syscomb.core.profile import Profile
from syscomb.core.records import Segment
from syscomb.jit import Array


def trust_in(profile: Profile, segments: Sequence[Segment], batch: Batch, hyps: Hypotheses) -> Array:
    """[hypotheses] what multiplies each one's weight, which for an engine that the profile lacks is the median."""
    trust, bounds = np.ones(len(hyps)), batch.segments[["first_hyp", "end_hyp"]].tolist()
    for segment, names, (first, end) in zip(segments, batch.names, bounds, strict=False):
        if weights := segment.weights:
            own = [names[bit] for bit in hyps["bit"][first:end].tolist()]
            trust[first:end] = [1.0 if name in profile.engines else weights.get(name, 1.0) for name in own]
    return trust.clip(LEAST_WEIGHT, 1 / LEAST_WEIGHT)
