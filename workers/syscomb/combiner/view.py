"""The bundles in which a batch's tables reach the rules, the features and the search."""

from typing import NamedTuple

from syscomb.combiner.network.confusion import Network
from syscomb.combiner.network.ngrams import Ngrams
from syscomb.combiner.network.tables import Hypotheses, Segments, SegmentState, hyps_of
from syscomb.jit import inlined
from syscomb.text.scanner import Tokens


class BatchView(NamedTuple):
    segments: Segments
    hyps: Hypotheses
    tokens: Tokens
    ngrams: Ngrams
    network: Network


class SegmentView(NamedTuple):
    """Hypotheses are counted within the segment; tokens, entries and arcs within its batch."""

    segment: SegmentState
    hyps: Hypotheses
    tokens: Tokens
    ngrams: Ngrams
    network: Network


@inlined
def view_of(batch: BatchView, number: int) -> SegmentView:
    segment = batch.segments[number]
    return SegmentView(segment, hyps_of(segment, batch.hyps), batch.tokens, batch.ngrams, batch.network)
