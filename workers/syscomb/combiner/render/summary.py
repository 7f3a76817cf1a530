"""What a result says about its engines: which were heard, and how far each agrees with it."""

import numpy as np

from syscomb.combiner.network.tables import MAX_HYPS, Hypotheses, SegmentState, hyps_of
from syscomb.combiner.search.found import Found
from syscomb.combiner.view import BatchView
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import count_bits, lowest_bit, without_lowest


@inner_kernel
def engines_heard(segment: SegmentState, hyps: Hypotheses) -> int:
    """A bit for each of the segment's engines that has a voting hypothesis."""
    heard = 0
    for index in range(len(hyps)):
        heard |= (segment.voters >> index & 1) << hyps[index].bit
    return heard


@inner_kernel
def place_among(heard: int, bit: int) -> int:
    """Results list only the engines heard, so that is what their engine bits count."""
    return count_bits(heard & ((1 << bit) - 1))


def summarise(batch: BatchView, found: Found) -> tuple[list[int], list[float]]:
    """Each segment's engines heard, and those engines' bigram F-scores against its best path, in one list."""
    heard, agreement = np.zeros(len(batch.segments), np.int64), np.zeros(len(batch.hyps))
    _summarise(batch, found, np.empty(MAX_HYPS, np.int64), heard, agreement)
    return heard.tolist(), agreement.tolist()


@in_place_kernel
def _summarise(batch: BatchView, found: Found, matches: Array, heard: Array, agreement: Array) -> None:
    count = 0
    for best in found.paths:
        if heard[best.segment]:
            continue
        segment = batch.segments[best.segment]
        hyps, matches[:] = hyps_of(segment, batch.hyps), 0
        heard[best.segment] = engines_heard(segment, hyps)
        for token in found.steps[best.first + 1 : best.end]:
            sharing = batch.ngrams.entries[batch.ngrams.entry_at[token, 1]].hyps
            while sharing:
                matches[lowest_bit(sharing)] += 1
                sharing = without_lowest(sharing)
        for index in range(len(hyps)):
            if segment.voters >> index & 1:
                place = count + place_among(heard[best.segment], hyps[index].bit)
                score = 2 * matches[index] / (hyps[index].end - hyps[index].first + best.end - best.first - 2)
                agreement[place] = max(agreement[place], min(score, 1.0))
        count += count_bits(heard[best.segment])
