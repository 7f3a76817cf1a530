"""Engine weights from agreement alone."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import nnls

from syscomb.combiner.analysis import Analyser
from syscomb.combiner.network.ngrams import Ngrams
from syscomb.combiner.network.tables import ORDERS, Hypotheses, Segments, hyps_of
from syscomb.core.profile import Engine, Profile, Selection
from syscomb.core.records import Segment
from syscomb.jit import Array, kernel

_RIDGE = 0.3
_EQUAL_SHARE = 0.2  # of the weight is spread evenly, so that no engine is dropped on such thin evidence


def engine_similarity(profile: Profile, segments: Sequence[Segment]) -> Array:
    """[engines, engines]: the F-score of one engine's n-grams against another's, over the segments that both answer."""
    counted = Analyser(profile).count(segments)
    shared, sizes = _count_shared(counted.segments, counted.hyps, counted.ngrams, len(profile.engines))
    return 2 * shared / np.maximum(sizes + sizes.T, 1)


@kernel
def _count_shared(segments: Segments, batch_hyps: Hypotheses, ngrams: Ngrams, engines: int) -> tuple[Array, Array]:
    shared, sizes = np.zeros((engines, engines)), np.zeros((engines, engines))
    for segment in segments:
        hyps = hyps_of(segment, batch_hyps)
        for hyp in hyps:
            written = ngrams.entry_at[hyp.first : hyp.end - 1].ravel()
            for index, other in enumerate(hyps):
                if hyp.rank == 0 and other.rank == 0:
                    for entry in written:
                        shared[hyp.engine, other.engine] += ngrams.entries[entry].hyps >> index & 1
                        sizes[hyp.engine, other.engine] += entry != 0
    return shared, sizes


def weights_from_similarity(similarity: Array) -> Array:
    """The mixture of engines nearest to an unseen reference.

    An engine's closeness to that reference is estimated by its closeness to the engines least like it, since those
    share none of its habits. Least squares then splits one weight among near-copies.
    """
    count = len(similarity)
    if count < 3:
        return np.ones(count)
    others = similarity[~np.eye(count, dtype=bool)].reshape(count, count - 1)
    closeness = np.sort(others, axis=1)[:, : count // 2].mean(axis=1)
    weights = nnls(similarity + _RIDGE * np.eye(count), closeness)[0]
    return _EQUAL_SHARE + (1 - _EQUAL_SHARE) * (weights + 1e-9) / (weights.mean() + 1e-9)


def tune_without_references(base: Profile, segments: Sequence[Segment]) -> Profile:
    weights = np.round(weights_from_similarity(engine_similarity(base, segments)), 4).tolist()
    return base.but(
        engines={
            name: Engine.model_validate({"agreement": [weight] * ORDERS, "votes": round(weight * Engine().votes, 4)})
            for name, weight in zip(base.engines, weights, strict=True)
        },
        selection=Selection(),
        tuned_on={"segments": len(segments), "references": 0},
    )
