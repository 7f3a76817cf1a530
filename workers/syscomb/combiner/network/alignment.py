"""Gives every token a slot, by aligning the hypotheses one after another, nearest to the consensus first."""

from typing import NamedTuple

import numpy as np

from syscomb.combiner.network.anchors import keep_increasing, propose_anchors
from syscomb.combiner.network.emissions import Similarities, Spellings, emission
from syscomb.combiner.network.ihmm import Trellis, settle_rivals, viterbi
from syscomb.combiner.network.ngrams import Ngrams
from syscomb.combiner.network.slots import Slots, add_hyp, list_open_slots, new_slots, number_slots
from syscomb.combiner.network.tables import (
    SELECT,
    TOO_LARGE,
    Hypotheses,
    HypothesisState,
    Segments,
    SegmentState,
    best_hyp,
    hyps_of,
)
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import as_int
from syscomb.text import characters
from syscomb.text.scanner import Scanned

HYP_BUDGET = 500_000  # word-by-slot cells for one hypothesis; past it, the segment gets selection
SEGMENT_BUDGET = 8_000_000


class AlignmentPlan(NamedTuple):
    pairwise: bool  # align to the backbone alone, instead of to the network so far
    eligible_only: bool  # leave the other voters out of the network


class _AlignmentWork(NamedTuple):
    slots: Slots
    trellis: Trellis
    seen: Array  # [entries] a token already in the network at which the entry's bigram ends, or -1
    targets: Array  # [hypothesis's tokens] position among the open slots, or -1
    tails: Array  # this and the next are scratch
    previous: Array


def align_hypotheses(
    segments: Segments, hyps: Hypotheses, scanned: Scanned, ngrams: Ngrams, plan: AlignmentPlan, similar: Similarities
) -> Array:
    """Return each token's slot, counted from 0 in each segment, or -1. All END tokens share the last slot."""
    size = len(scanned.tokens) + 2
    cells = min(size * size, HYP_BUDGET)
    trellis = Trellis(np.empty(cells, np.float32), np.empty((2, size), np.float32), np.empty(cells, np.int32))
    seen = np.full(len(ngrams.entries), -1, np.int32)
    work = _AlignmentWork(new_slots(len(scanned.tokens)), trellis, seen, *np.empty((3, size), np.int32))
    _align(segments, hyps, Spellings(scanned.tokens, scanned.codes, characters.FOLDED, similar), ngrams, plan, work)
    return work.slots.slot_of


@in_place_kernel
def _align(
    segments: Segments,
    batch_hyps: Hypotheses,
    words: Spellings,
    ngrams: Ngrams,
    plan: AlignmentPlan,
    work: _AlignmentWork,
) -> None:
    slots = work.slots
    for number in range(len(segments)):
        segment = segments[number]
        hyps = hyps_of(segment, batch_hyps)
        segment.aligned = waiting = segment.eligible if plan.eligible_only else segment.voters
        slots.table[0].next, slot_count, mass, cells = -1, 1, 0.0, 0
        while waiting and segment.mode != SELECT:
            is_backbone = waiting == segment.aligned
            index = best_hyp(hyps, waiting & segment.eligible or waiting)
            waiting &= ~as_int(1 << index)
            hyp = hyps[index]
            targets = work.targets[: hyp.end - hyp.first]
            targets[:] = -1
            if not is_backbone:
                width = list_open_slots(slots, mass)
                if not segment.free:
                    propose_anchors(hyp, ngrams, work.seen, slots, targets)
                targets[-1] = width - 1
                keep_increasing(targets, work.tails, work.previous)
                spent = _align_gaps(number, hyp, words, segment.free, work)
                cells += spent
                if spent > HYP_BUDGET or cells > SEGMENT_BUDGET:
                    segment.mode = SELECT
                    segment.degraded |= TOO_LARGE
                    break
            joins = is_backbone or not plan.pairwise  # whether later hypotheses align to this one
            slot_count = add_hyp(slots, slot_count, hyp, words.tokens, targets, joins)
            mass += hyp.share[0] * joins
            for token in range(hyp.first, hyp.end if joins else 0):
                if work.seen[ngrams.entry_at[token, 1]] < 0:
                    work.seen[ngrams.entry_at[token, 1]] = token
        if segment.mode == SELECT:
            _lay_apart(segment, hyps, slots.slot_of)
        else:
            number_slots(slots, hyps, segment.aligned)


@inner_kernel
def _lay_apart(segment: SegmentState, hyps: Hypotheses, slot_of: Array) -> None:
    """For selection, which needs no alignment: every token has a slot to itself."""
    segment.aligned = segment.eligible
    count = 0
    for index in range(len(hyps)):
        for token in range(hyps[index].first, hyps[index].end - 1):
            slot_of[token] = count if segment.aligned >> index & 1 else -1
            count += segment.aligned >> index & 1
    for index in range(len(hyps)):
        slot_of[hyps[index].end - 1] = count if segment.aligned >> index & 1 else -1


@inner_kernel
def _align_gaps(number: int, hyp: HypothesisState, words: Spellings, reorder: bool, work: _AlignmentWork) -> int:
    """Fill in the targets between the anchors, and return the cells that this takes."""
    slots, trellis, targets = work.slots, work.trellis, work.targets
    cells = first_word = first_slot = 0
    for anchor in range(hyp.end - hyp.first):
        if targets[anchor] < 0:
            continue
        size, width = anchor - first_word, targets[anchor] - first_slot
        cells += size * (width + 1)
        if cells > HYP_BUDGET:
            break
        if size and width:
            for word in range(size):
                for place in range(width):
                    other, best = slots.table[slots.order[first_slot + place]].word, -np.inf
                    while other >= 0:
                        best = max(best, emission(number, words, other, hyp.first + first_word + word))
                        other = slots.next_word[other]
                    trellis.emissions[word * width + place] = best
            found = targets[first_word:anchor]
            viterbi(trellis, slots.mass_before[first_slot : first_slot + width + 1], reorder, found)
            if reorder:
                settle_rivals(found, trellis.emissions, work.tails[:width])
            for word in range(size):
                found[word] += first_slot * (found[word] >= 0)
        first_word, first_slot = anchor + 1, targets[anchor] + 1
    return cells
