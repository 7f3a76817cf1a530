"""Votes on how each token is written: its case, its apostrophes and quotation marks, and the space before it."""

from typing import NamedTuple

import numpy as np

from syscomb.combiner.network.confusion import Network, members_of
from syscomb.combiner.network.tables import SELECT, WORD_MODE, best_hyp, hyps_of
from syscomb.combiner.view import BatchView, SegmentView
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import as_int, lowest_bit, without_lowest
from syscomb.jit.tables import Table
from syscomb.text.nesting import Shape
from syscomb.text.scanner import CAPITAL, INITIAL, PLAIN_GAP, QUOTE, WORD, ScannedToken, Tokens

STRAIGHT, CURLY, LOW = range(3)  # styles of quotation marks
_ODD_CASE = 0.85  # each spelling in which a hypothesis stands against the majority costs it this share of its vote
_PLAIN_GAP_BONUS = 1.01  # in a tie, a plain space beats a stray control character
_ALMOST_NONE = 1e-3


class Speller(NamedTuple):
    codes: Array
    shapes: Table[Shape]  # by text
    weight: Array  # [hypotheses] in the votes on spelling
    preference: Array  # [styles] multiplies the votes for a style of apostrophe or quotation mark


@inner_kernel
def _style(codes: Array, token: ScannedToken) -> int:
    for at in range(token.start, token.end):
        if 0x2018 <= codes[at] <= 0x201E:
            return LOW if codes[at] == 0x201A or codes[at] == 0x201E else CURLY
    return STRAIGHT


def weigh_spellers(batch: BatchView) -> Array:
    """Each hypothesis's weight in spelling: almost none with a cosmetic fault, or with no capitals unlike others."""
    weight = np.empty(len(batch.hyps), np.float32)
    _weigh(batch, weight)
    return weight


@in_place_kernel
def _weigh(batch: BatchView, batch_weights: Array) -> None:
    segments, batch_hyps, tokens, _, network = batch
    for segment in segments:
        hyps, weight, casing = hyps_of(segment, batch_hyps), batch_weights[segment.first_hyp : segment.end_hyp], False
        for index in range(len(hyps)):
            casing |= segment.voters >> index & 1 != 0 and hyps[index].flags & CAPITAL != 0
        for index in range(len(hyps)):
            is_odd = (casing and not hyps[index].flags & CAPITAL) or hyps[index].cosmetic > 0
            weight[index] = hyps[index].share[0] * (_ALMOST_NONE if is_odd else 1.0)
        for arc in network.arcs[segment.first_arc : segment.end_arc if segment.mode != SELECT else 0]:
            twins, capitals, remaining = members_of(network.members, arc), 0, arc.hyps
            for token in twins:
                capitals += tokens[token].flags & CAPITAL != 0
            if capitals in (0, len(twins)) or 2 * capitals == len(twins):
                continue
            for token in twins:
                flags = tokens[token].flags
                if (flags & CAPITAL != 0) != (2 * capitals > len(twins)) and not flags & INITIAL:
                    weight[lowest_bit(remaining)] *= _ODD_CASE
                remaining = without_lowest(remaining)


@inner_kernel
def vote_spelling(token: int, first_hyp: int, tokens: Tokens, network: Network, speller: Speller) -> tuple[int, int]:
    """The tokens from which to copy this one's form and gap.

    Hypotheses vote on the form if the word stands, as here, at the start of a sentence or not; on the gap, if they
    have the same word before it.
    """
    arc = network.arcs[network.arc_of[token]]
    twins, differs = members_of(network.members, arc), 0
    for other in twins:
        differs |= (tokens[other].form ^ tokens[token].form) | (tokens[other].gap ^ tokens[token].gap)
    form = gap = token
    if not differs:
        return form, gap
    best_form = best_gap = -1.0
    for candidate in twins:
        form_votes = gap_votes = 0.0
        remaining = arc.hyps
        for other in twins:
            hyp, remaining = lowest_bit(remaining), without_lowest(remaining)
            same_place = not (tokens[other].flags ^ tokens[token].flags) & INITIAL
            if tokens[other].form == tokens[candidate].form and same_place:
                form_votes += speller.weight[first_hyp + hyp]
            if tokens[other].gap == tokens[candidate].gap and network.link[token] >> hyp & 1:
                gap_votes += speller.weight[first_hyp + hyp]
        incumbency = 1.001 if candidate == token else 1.0
        form_votes *= speller.preference[_style(speller.codes, tokens[candidate])] * incumbency
        gap_votes *= _PLAIN_GAP_BONUS if tokens[candidate].gap == PLAIN_GAP else incumbency
        # Quotation marks come in pairs, so they cannot be voted on one by one.
        if form_votes > best_form and tokens[token].flags & WORD:
            form, best_form = candidate, form_votes
        if gap_votes > best_gap:
            gap, best_gap = candidate, gap_votes
    return form, gap


@inner_kernel
def quote_donor(view: SegmentView, quotes: int, speller: Speller) -> int:
    """The hypothesis whose double quotation marks a path with this many takes over, or -1 if none pairs as many."""
    segment, hyps, tokens, _, _ = view
    donor, best = -1, 0.0
    if segment.mode != WORD_MODE or segment.constrained or not quotes:
        return donor
    for style in range(len(speller.preference)):
        votes, candidates = 0.0, 0
        for index in range(len(hyps)):
            hyp, shape = hyps[index], speller.shapes[hyps[index].text]
            if segment.voters >> index & 1 and shape.quotes and shape.brackets_pair and shape.quotes_match:
                if _style(speller.codes, tokens[next_quote(tokens, hyp.first)]) == style:
                    votes += hyp.share[0] * speller.preference[style]
                    candidates |= as_int(shape.quotes == quotes) << index
        if candidates and votes > best:
            donor, best = best_hyp(hyps, as_int(candidates)), votes
    return donor


@inner_kernel
def next_quote(tokens: Tokens, token: int) -> int:
    while not tokens[token].flags & QUOTE:
        token += 1
    return token
