"""Adds the eligible hypotheses, whole, to a segment's candidates."""

import numpy as np

from syscomb.combiner.features.scoring import Scoring, score_hyp
from syscomb.combiner.network.ngrams import word_of
from syscomb.combiner.network.tables import SELECT, UNCOUNTED, HypothesisState
from syscomb.combiner.search.found import is_new, replace_all, start_path
from syscomb.combiner.search.path_constraints import REFUSED, SearchWork, vote_on
from syscomb.combiner.view import SegmentView
from syscomb.jit import inner_kernel
from syscomb.jit.bits import as_int, count_bits, lowest_bit
from syscomb.text.scanner import CONTENT

_TIE = 1e-7  # of score, for a unit of MBR utility or of kinship
_MOST_LONE_WORDS = 8  # that a tie is broken by


@inner_kernel
def add_hypotheses(
    number: int, view: SegmentView, scoring: Scoring, every_hyp: bool, work: SearchWork, count: int
) -> tuple[int, int]:
    """Of the hypotheses that fall least short in the vote, add the best, or with `every_hyp` all.

    Return the number of paths, and that shortfall.
    """
    segment, hyps, found = view.segment, view.hyps, work.found
    scores, ranks = work.hyp_scores[0], work.hyp_scores[1]
    for index in range(len(hyps)):
        if not segment.eligible >> index & 1:
            scores[index] = -1e9 * (index + 1)
        elif segment.mode == SELECT and not np.isnan(hyps[index].merit):
            scores[index] = hyps[index].merit
        else:
            scores[index] = score_hyp(view, hyps[index], scoring)
    for index in range(len(hyps)):
        ties = 0
        for other in range(len(hyps)):
            ties += abs(scores[other] - scores[index]) < _TIE
        ranks[index] = scores[index] + _TIE * (hyps[index].utility + (_kinship(view, hyps[index]) if ties > 1 else 0))

    first, least, waiting = count, REFUSED, segment.eligible
    while waiting and (least or every_hyp):
        best = lowest_bit(waiting)
        for index in range(len(hyps)):
            best = index if waiting >> index & 1 and ranks[index] > ranks[best] else best
        hyp, waiting = hyps[best], waiting & ~as_int(1 << best)
        path = start_path(found, count, number, hyp.end - hyp.first)
        path.score = min(scores[best], found.paths[first].score) if count > first else scores[best]
        for token in range(hyp.first, hyp.end):
            found.steps[path.first + token - hyp.first] = token
        if hyp.shortfall == UNCOUNTED:
            hyp.shortfall = vote_on(view, found.steps[path.first : path.end], work.constraints.scratch)
        new = is_new(found, first, count, view.tokens) or segment.constrained
        if hyp.shortfall < least:
            replace_all(found, first, count)
            count, least = first + 1, hyp.shortfall
        else:
            count += every_hyp and new and hyp.shortfall == least
    return count, least


@inner_kernel
def _kinship(view: SegmentView, hyp: HypothesisState) -> int:
    """A word that it alone has speaks for it if another has its stem, and against it if the source has it."""
    segment, hyps, tokens, ngrams, _ = view
    kinship = counted = 0
    for token in range(hyp.first, hyp.end):
        if count_bits(ngrams.entries[word_of(ngrams, token)].hyps) > 1 or not tokens[token].flags & CONTENT:
            continue
        akin = copied = False
        for other in hyps:
            for index in range(other.first, other.end if other.first != hyp.first else 0):
                akin |= tokens[index].stem == tokens[token].stem
        for index in range(segment.first_source_token, segment.end_source_token):
            copied |= tokens[index].stem == tokens[token].stem
        kinship, counted = kinship + (1 if akin else -1 if copied else 0), counted + 1
        if counted == _MOST_LONE_WORDS:
            break
    return kinship
