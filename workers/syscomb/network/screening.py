"""Sets broken hypotheses aside, so that the result is what it would be without them.

Engines' weights play no part here: the most trusted engine can break too.
"""

import numpy as np

from syscomb.bits import as_int
from syscomb.jit import Array, Record, Table, inner_kernel, kernel
from syscomb.text.scanner import INITIAL, STOP, WORD

_LOOP_TOKENS, _LOOP_NEW = 12, 0.6  # a loop's least length, and its share of new bigrams relative to the median
_LONG, _SHORT, _UNFINISHED = 2.0, 0.62, 0.85  # lengths relative to the median
_FOREIGN, _FAMILIAR = 0.4, 0.7  # shares of words that another engine has too
_CHATTER_TOKENS = 4
_COLONS = (ord(":"), ord("："))

_TRAITS = np.dtype([("length", "f8"), ("known", "f8"), ("new", "f8"), ("stops", "f8"), ("copies", "f8")])


@kernel
def screen_rows(
    segments: Table, rows: Table, codes: Array, tokens: Table, token_starts: Array, entries: Table, own: Array
) -> None:
    """Set each segment's `voters`."""
    traits: Table = np.empty(64, _TRAITS)
    others = np.empty(64, np.int64)  # per row, the rows of other engines
    values = np.empty(64)
    for segment in segments:
        mine = rows[segment.first_row : segment.end_row]
        source = (
            tokens[token_starts[segment.source] : token_starts[segment.source + 1]]
            if segment.source >= 0
            else tokens[:0]
        )
        engines = 0
        for index, row in enumerate(mine):
            others[index] = 0
            for other in range(len(mine)):
                others[index] |= as_int(mine[other].bit != row.bit) << other
            _measure(row, others[index], tokens, source, entries, own, traits[index])
            engines += row.rank == 0
        length = _median(mine, traits.length, values)
        known, new = _median(mine, traits.known, values), _median(mine, traits.new, values)
        stops, copies = _median(mine, traits.stops, values), _median(mine, traits.copies, values)

        best_suits = voters_suit = segment.voters = 0
        for index, row in enumerate(mine):
            trait = traits[index]
            broken = (trait.length >= _LOOP_TOKENS and trait.new < _LOOP_NEW * new) or (trait.copies > 0 and copies < 1)
            if engines >= 3:
                broken = (
                    broken
                    or trait.length > _LONG * length + 3
                    or (
                        trait.length < length * (_UNFINISHED if trait.stops < stops else _SHORT)
                        and trait.length + 3 <= length
                    )
                    or (trait.length >= 3 and trait.known < _FOREIGN * known and known > _FAMILIAR)
                    or (
                        trait.length >= length + _CHATTER_TOKENS
                        and _chatters(row, others[index], trait.length - length, codes, tokens, entries, own)
                    )
                )
            best_suits = max(best_suits, row.suits)
            if not broken:
                segment.voters |= 1 << index
                voters_suit = max(voters_suit, row.suits)
        # A row that alone meets the request's constraints is needed, whatever else it looks like.
        nobody = segment.voters == 0
        for index, row in enumerate(mine):
            if nobody or voters_suit < row.suits == best_suits:
                segment.voters |= 1 << index


@inner_kernel
def _measure(row: Record, others: int, tokens: Table, source: Table, entries: Table, own: Array, trait: Record) -> None:
    words = known = repeated = 0
    copies = len(source) == row.end - row.first
    for token in range(row.first, row.end - 1):
        if tokens[token].flags & WORD:
            words += 1
            known += entries[entries[own[token, 0]].first].rows & others != 0
        repeated += entries[own[token, 1]].first != own[token, 1]
        copies = copies and tokens[token].key == source[token - row.first].key
    trait.length = row.end - row.first - 1
    trait.known = known / words if words else 1.0
    trait.new = 1 - repeated / trait.length
    trait.stops = tokens[row.end - 2].flags & WORD == 0
    trait.copies = copies and words >= 3


@inner_kernel
def _median(rows: Table, trait: Record, values: Array) -> float:
    """Over the engines' first hypotheses."""
    count = 0
    for index in range(len(rows)):
        if rows[index].rank == 0:
            place = count
            while place and values[place - 1] > trait[index]:
                values[place] = values[place - 1]
                place -= 1
            values[place] = trait[index]
            count += 1
    return (values[count // 2] + values[(count - 1) // 2]) / 2 if count else 0.0


@inner_kernel
def _chatters(row: Record, others: int, excess: float, codes: Array, tokens: Table, entries: Table, own: Array) -> bool:
    """Whether the row opens or closes with a remark: a sentence or lead-in that explains its excess length, and
    whose word pairs the other engines lack."""
    for step in (1, -1):
        size = echoed = 0
        start = row.first if step > 0 else row.end - 2
        for token in range(start, start + step * (row.end - row.first - 2), step):
            size += 1
            echoed += entries[own[token, 1]].rows & others != 0
            if size > 2 * excess + _CHATTER_TOKENS:
                break
            before = token if step > 0 else token - 1
            boundary = codes[tokens[before].start] in _COLONS or (
                tokens[before + 1].flags & INITIAL and (tokens[before].flags & (STOP | WORD))
            )
            if boundary and size >= max(_CHATTER_TOKENS, excess / 2) and 5 * echoed <= size:
                return True
    return False
