"""The tables that describe a batch of segments to the kernels.

A hypothesis, or `hyp`, is one engine's text. A segment has at most 64 hypotheses, so a set of them is one int64.
"""

from typing import Annotated

from syscomb.jit import Array, inlined, inner_kernel
from syscomb.jit.bits import lowest_bit, without_lowest
from syscomb.jit.tables import Bool, Flags, Float32, Float64, Int16, Int32, Int64, Record, Table

ORDERS = 4  # n-grams of one to four tokens
MAX_HYPS = 64
ALL_HYPS = -1
UNCOUNTED = -1

SELECT, SENTENCE, WORD_MODE, AUTOMATIC = range(4)

# Why a result is less than what was asked for.
TOO_LARGE, BROKEN_MARKUP, NO_OUTPUT = 1, 2, 4


class HypothesisState(Record):
    text: Int32  # index in the batch's texts
    engine: Int32  # index in the profile's engines
    bit: Int32  # index in the segment's engines
    rank: Int16  # in its engine's n-best list
    suits: Int16  # how many of the request's constraints it meets
    certain: Int16  # the checks that it fails for sure, and those that it is likely to
    likely: Int16
    cosmetic: Int16  # small faults, which make it ineligible beside a sounder one
    score: Float64  # that came with it, or NaN
    # The rest is set by the kernels.
    prior: Float64  # multiplies its engine's weight: its part of an n-best list, and its score's effect
    screening: Int16  # see `screenings`
    shortfall: Int64  # in the vote on meaning, or UNCOUNTED
    first: Int32  # its tokens, END included
    end: Int32
    content: Int32  # counts of its tokens with these flags
    negations: Int32
    flags: Flags  # of all its tokens together
    vote_scale: Float32  # multiplies its engine's slot votes
    utility: Float32  # expected similarity to the other hypotheses, 0 to 1
    merit: Float64  # its score in selection, or NaN if its features give that
    share: Annotated[Array, "f4", ORDERS]  # of the voting weight, per n-gram order; sums to 1 over the voters


class SegmentState(Record):
    first_hyp: Int32
    end_hyp: Int32
    source: Int32  # index in the batch's texts, or -1
    mode: Int16
    degraded: Int16
    constrained: Bool
    languages: Int64  # those that its hypotheses may be in: see words.table
    # The rest is set by the kernels.
    free: Bool  # words mix and change places without splice points or guard, as in the 2008 system
    first_source_token: Int32
    end_source_token: Int32
    voters: Int64  # the hypotheses that are not broken
    eligible: Int64  # the voters whose words may be written
    aligned: Int64  # the voters that are in the network
    first_entry: Int32
    end_entry: Int32
    first_arc: Int32
    end_arc: Int32


Hypotheses = Table[HypothesisState]
Segments = Table[SegmentState]


@inlined
def hyps_of(segment: SegmentState, batch_hyps: Hypotheses) -> Hypotheses:
    return batch_hyps[segment.first_hyp : segment.end_hyp]


@inner_kernel
def total_share(hyps: Hypotheses, members: int, order: int) -> float:
    total = 0.0
    while members:
        total += hyps[lowest_bit(members)].share[order]
        members = without_lowest(members)
    return total


@inner_kernel
def best_hyp(hyps: Hypotheses, members: int) -> int:
    """The member with the highest MBR utility."""
    best = lowest_bit(members)
    while members:
        if hyps[lowest_bit(members)].utility > hyps[best].utility:
            best = lowest_bit(members)
        members = without_lowest(members)
    return best
