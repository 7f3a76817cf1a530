"""Keeps the eligible hypotheses with the fewest cosmetic faults, and a preset's few, within the vote on meaning."""

import numpy as np

from syscomb.combiner.network.ngrams import Ngrams
from syscomb.combiner.network.tables import MAX_HYPS, SELECT, Hypotheses, Segments, best_hyp, hyps_of
from syscomb.combiner.rules.vote import shortfall
from syscomb.combiner.rules.vote.voted import VotedText, VoteScratch
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import as_int, count_bits
from syscomb.text.scanner import Tokens


def prune_eligible(
    segments: Segments, hyps: Hypotheses, tokens: Tokens, ngrams: Ngrams, scratch: VoteScratch, most: int
) -> None:
    """The hypothesis that falls least short leads. Those with as few cosmetic faults follow it, by MBR utility."""
    if hyps["cosmetic"].any() or (segments["end_hyp"] - segments["first_hyp"]).max() > most:
        _prune((segments, hyps), tokens, ngrams, scratch, np.arange(len(tokens), dtype=np.int32), most)


@in_place_kernel
def _prune(
    batch: tuple[Segments, Hypotheses], tokens: Tokens, ngrams: Ngrams, scratch: VoteScratch, numbers: Array, most: int
) -> None:
    for segment in batch[0]:
        hyps, waiting, leader, least = hyps_of(segment, batch[1]), segment.eligible, 0, 1 << 62
        room = min(count_bits(waiting), MAX_HYPS if segment.mode == SELECT else most)
        if segment.free or (room == count_bits(waiting) and _fewest_cosmetic(hyps, waiting) == waiting):
            continue
        while waiting and least:
            index = best_hyp(hyps, _fewest_cosmetic(hyps, waiting))
            hyp, waiting = hyps[index], waiting & ~as_int(1 << index)
            hyp.shortfall = shortfall(VotedText(segment, hyps, tokens, ngrams, numbers[hyp.first : hyp.end], scratch))
            if hyp.shortfall < least:
                leader, least = index, hyp.shortfall
        waiting, chosen = 0, as_int(1 << leader)
        for index in range(len(hyps)):
            waiting |= as_int(hyps[index].cosmetic == hyps[leader].cosmetic) << index
        waiting = as_int(waiting & segment.eligible)
        while waiting & ~chosen and count_bits(chosen) < room:
            chosen |= as_int(1 << best_hyp(hyps, waiting & ~chosen))
        segment.eligible = chosen


@inner_kernel
def _fewest_cosmetic(hyps: Hypotheses, members: int) -> int:
    best, fewest = 0, 1 << 30
    for index in range(len(hyps)):
        if members >> index & 1 and hyps[index].cosmetic <= fewest:
            best, fewest = (best if hyps[index].cosmetic == fewest else 0) | 1 << index, hyps[index].cosmetic
    return as_int(best)
