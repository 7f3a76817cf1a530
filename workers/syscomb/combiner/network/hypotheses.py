"""Decides which hypotheses become rows, and gives them an order that their engines' order cannot change."""

import numpy as np

from syscomb.combiner.network.screening_codes import BLANK, HEARD, NO_WEIGHT, NOT_WANTED
from syscomb.combiner.network.tables import NO_OUTPUT, SELECT, TOO_LARGE, UNCOUNTED, Row, Rows, Segments, rows_of
from syscomb.core.limits import MAX_TOKENS
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import as_int, mix
from syscomb.jit.tables import empty_table
from syscomb.text.scanner import CONTENT, Scanned, Tokens


def arrange_rows(segments: Segments, offered: Rows, scanned: Scanned, weights: Array) -> Rows:
    """Return the usable ones of the offered hypotheses, and point the segments at them. weights: [engines, ORDERS]."""
    rows = empty_table(Row, len(offered))
    return rows[: _arrange(segments, offered, scanned, weights, rows, np.empty(len(rows), np.int64))]


@in_place_kernel
def _arrange(segments: Segments, offered: Rows, scanned: Scanned, weights: Array, rows: Rows, keys: Array) -> int:
    token_starts, count = scanned.token_starts, 0
    for segment in segments:
        hypotheses = rows_of(segment, offered)
        engines = written = trusted = 0
        for row in hypotheses:
            row.first, row.end = token_starts[row.text], token_starts[row.text + 1]
            engines += row.rank == 0
            written += row.rank == 0 and row.end - row.first > 1
            trusted += row.end - row.first > 1 and weights[row.engine, 0] > 0 and not row.certain
        if segment.source < 0:
            blank = 2 * written < engines
        else:
            segment.first_source_token = token_starts[segment.source]
            segment.end_source_token = token_starts[segment.source + 1]
            blank = segment.end_source_token - segment.first_source_token == 1
            segment.degraded |= NO_OUTPUT * (not blank and not written)
        segment.first_row = count
        for row in hypotheses:
            # An engine that tuning dropped speaks only when no other is sound, or to meet a constraint.
            dropped = weights[row.engine, 0] == 0 and trusted and not segment.constrained
            row.verdict = (
                BLANK if row.end - row.first == 1 else NOT_WANTED if blank else NO_WEIGHT if dropped else HEARD
            )
            if row.verdict != HEARD:
                continue
            if row.end - row.first > MAX_TOKENS + 1 and segment.mode != SELECT:
                segment.mode = SELECT
                segment.degraded |= TOO_LARGE
            key = (_tally(row, scanned.tokens) >> 24 << 24) + row.engine * 128 + row.rank
            place = count
            while place > segment.first_row and keys[place - 1] > key:
                rows[place], keys[place] = rows[place - 1], keys[place - 1]
                place -= 1
            rows[place], keys[place] = row, key
            count += 1
        segment.end_row = count
    return count


@inner_kernel
def _tally(row: Row, tokens: Tokens) -> int:
    """Set the row's counts, and return a hash of its text."""
    key = content = flags = 0
    for token in tokens[row.first : row.end]:
        key = as_int(key * 1000003 + token.form + (token.gap << 32))
        content += token.flags & CONTENT != 0
        flags |= token.flags
    row.content, row.flags, row.shortfall = content, flags, UNCOUNTED
    return mix(key, 0)
