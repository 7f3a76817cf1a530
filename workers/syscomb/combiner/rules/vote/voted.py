"""A text as the vote's rules see it. They need no network, so they serve every mode and preset."""

from typing import NamedTuple

import numpy as np

from syscomb.combiner.network.ngrams import Ngrams, word_of
from syscomb.combiner.network.tables import Hypotheses, SegmentState
from syscomb.jit import Array, inner_kernel
from syscomb.jit.tables import Bool, Int32, Int64, Record, Table, empty_table
from syscomb.text.scanner import Tokens

SEEK, AVOID = 1, -1
STEM_BUCKETS = 256
MAJORITY = 0.5 + 1e-6  # of the weight; rounding must not make one of two equals a majority


class Place(Record):
    """A token of the text, and the gap before it. The sets are of voters.

    A voter is a twin in a sentence where it has all the text's content and more, or only content that the text has.
    """

    key: Int64
    with_more: Int64  # content in the gap than the text has there
    with_other: Int64  # content there
    with_nothing: Int64
    twins_with_more: Int64
    fuller_twins: Int64  # at a sentence's start, the twins with more anywhere in it
    with_word: Int64  # these three are about the token
    with_moved: Int64  # other content for it, elsewhere in the sentence
    twins_without: Int64
    stem: Int32
    next_alike: Int32  # the next place in its stem's bucket, or -1
    previous_alike: Int32
    sentence: Int32  # the place at which its sentence starts
    lost: Int32  # the most content words by which a voter outdoes the text in the gap
    witness: Int32  # that voter's tokens there
    witness_end: Int32
    # Of the voter that is being read:
    extra: Int32  # at a sentence's start, its content in the sentence that the text lacks
    spare: Int32  # and the text's that it lacks
    matched: Bool
    is_content: Bool


class VoteScratch(NamedTuple):
    """Scratch that the vote and the guard share."""

    in_force: int  # a bit for each of the vote's rules
    counts: Array  # [entries] how often the text says each word
    by_word: Array  # [entries] SEEK, AVOID or 0, for the next search
    places: Table[Place]
    matches: Array  # [tokens of a voter] its place in the text, or -1
    first_alike: Array  # [STEM_BUCKETS] the place in each from which the last look started, or -1


class VotedText(NamedTuple):
    segment: SegmentState
    hyps: Hypotheses
    tokens: Tokens
    ngrams: Ngrams
    steps: Array  # the text's tokens, END included
    scratch: VoteScratch


def new_vote_scratch(tokens: Tokens, ngrams: Ngrams, in_force: int) -> VoteScratch:
    entries, size = len(ngrams.entries), len(tokens)
    counts, by_word = np.empty(entries, np.int32), np.empty(entries, np.int8)
    matches, first_alike = np.empty(size, np.int32), np.empty(STEM_BUCKETS, np.int32)
    return VoteScratch(in_force, counts, by_word, empty_table(Place, size), matches, first_alike)


@inner_kernel
def read_voted_text(voted: VotedText) -> None:
    """Count the text's words, and forget what was asked of the search before."""
    segment, scratch = voted.segment, voted.scratch
    scratch.counts[segment.first_entry : segment.end_entry] = 0
    scratch.by_word[segment.first_entry : segment.end_entry] = 0
    for token in voted.steps:
        scratch.counts[word_of(voted.ngrams, token)] += 1
