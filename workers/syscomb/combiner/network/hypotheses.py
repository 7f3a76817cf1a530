"""Decides which hypotheses become hypotheses, and gives them an order that their engines' order cannot change."""

import numpy as np

from syscomb.combiner.network.screening_codes import BLANK, HEARD, NO_WEIGHT, NOT_WANTED
from syscomb.combiner.network.tables import (
    NO_OUTPUT,
    SELECT,
    TOO_LARGE,
    UNCOUNTED,
    Hypotheses,
    HypothesisState,
    Segments,
    hyps_of,
)
from syscomb.core.limits import MAX_TOKENS
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import as_int, mix
from syscomb.jit.tables import empty_table
from syscomb.text.scanner import CONTENT, Scanned, Tokens


def arrange_hypotheses(segments: Segments, offered: Hypotheses, scanned: Scanned, weights: Array) -> Hypotheses:
    """Return the usable ones of the offered hypotheses, and point the segments at them. weights: [engines, ORDERS]."""
    hyps = empty_table(HypothesisState, len(offered))
    return hyps[: _arrange(segments, offered, scanned, weights, hyps, np.empty(len(hyps), np.int64))]


@in_place_kernel
def _arrange(
    segments: Segments, offered: Hypotheses, scanned: Scanned, weights: Array, hyps: Hypotheses, keys: Array
) -> int:
    token_starts, count = scanned.token_starts, 0
    for segment in segments:
        hypotheses = hyps_of(segment, offered)
        engines = written = trusted = 0
        for hyp in hypotheses:
            hyp.first, hyp.end = token_starts[hyp.text], token_starts[hyp.text + 1]
            engines += hyp.rank == 0
            written += hyp.rank == 0 and hyp.end - hyp.first > 1
            trusted += hyp.end - hyp.first > 1 and weights[hyp.engine, 0] > 0 and not hyp.certain
        if segment.source < 0:
            blank = 2 * written < engines
        else:
            segment.first_source_token = token_starts[segment.source]
            segment.end_source_token = token_starts[segment.source + 1]
            blank = segment.end_source_token - segment.first_source_token == 1
            segment.degraded |= NO_OUTPUT * (not blank and not written)
        segment.first_hyp = count
        for hyp in hypotheses:
            # An engine that tuning dropped speaks only when no other is sound, or to meet a constraint.
            dropped = weights[hyp.engine, 0] == 0 and trusted and not segment.constrained
            hyp.screening = (
                BLANK if hyp.end - hyp.first == 1 else NOT_WANTED if blank else NO_WEIGHT if dropped else HEARD
            )
            if hyp.screening != HEARD:
                continue
            if hyp.end - hyp.first > MAX_TOKENS + 1 and segment.mode != SELECT:
                segment.mode = SELECT
                segment.degraded |= TOO_LARGE
            key = (_tally(hyp, scanned.tokens) >> 24 << 24) + hyp.engine * 128 + hyp.rank
            place = count
            while place > segment.first_hyp and keys[place - 1] > key:
                hyps[place], keys[place] = hyps[place - 1], keys[place - 1]
                place -= 1
            hyps[place], keys[place] = hyp, key
            count += 1
        segment.end_hyp = count
    return count


@inner_kernel
def _tally(hyp: HypothesisState, tokens: Tokens) -> int:
    """Set the hypothesis's counts, and return a hash of its text."""
    key = content = flags = 0
    for token in tokens[hyp.first : hyp.end]:
        key = as_int(key * 1000003 + token.form + (token.gap << 32))
        content += token.flags & CONTENT != 0
        flags |= token.flags
    hyp.content, hyp.flags, hyp.shortfall = content, flags, UNCOUNTED
    return mix(key, 0)
