"""Ranks a segment's hypotheses by Bayes risk."""

import numpy as np

from syscomb.combiner.network.ngrams import Ngrams
from syscomb.combiner.network.tables import (
    Hypotheses,
    Segments,
    hyps_of,
    total_share,
)
from syscomb.jit import Array, in_place_kernel

_MBR_ORDERS = 2


def rank_hypotheses(segments: Segments, hyps: Hypotheses, ngrams: Ngrams) -> None:
    """A hypothesis's MBR utility is its expected n-gram F-score against the voters. The backbone has the highest."""
    _rank(segments, hyps, ngrams, np.full(len(ngrams.entries), -1.0, np.float32))


@in_place_kernel
def _rank(segments: Segments, batch_hyps: Hypotheses, ngrams: Ngrams, votes: Array) -> None:
    for segment in segments:
        hyps, mean_length = hyps_of(segment, batch_hyps), 0.0
        for hyp in hyps:
            mean_length += hyp.share[0] * (hyp.end - hyp.first)
        for hyp in hyps:
            matches = 0.0
            for token in range(hyp.first, hyp.end):
                for order in range(_MBR_ORDERS):
                    entry = ngrams.entry_at[token, order]
                    if votes[entry] < 0:
                        votes[entry] = total_share(hyps, ngrams.entries[entry].hyps, order)
                    matches += votes[entry]
            hyp.utility = 2 * matches / (_MBR_ORDERS * (hyp.end - hyp.first + mean_length) - 2)
