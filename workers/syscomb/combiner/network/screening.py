"""Sets unsound hypotheses aside, so that the result is what it would be without them.

Loops and the checks come first. Then the rest are compared with each other, with no regard to their weights: the most
trusted engine can break too.
"""

from typing import NamedTuple

import numpy as np

from syscomb.combiner.network.ngrams import Ngrams, word_of
from syscomb.combiner.network.screening_codes import (
    CHATTERS,
    COPIES,
    FAILED_CHECK,
    HEARD,
    LOOPS,
    TOO_LONG,
    TOO_SHORT,
    UNLIKE,
)
from syscomb.combiner.network.tables import MAX_ROWS, Row, Rows, Segments, rows_of
from syscomb.combiner.network.weights import LEAST_WEIGHT
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import as_int
from syscomb.text.scanner import CAPITAL, CONTENT, INITIAL, NO_GAP, PLAIN_GAP, STOP, WORD, Scanned, Tokens

_LOOP_TOKENS = 8  # in a row that only repeat earlier word pairs, beyond what the other engines have
_LONG, _SHORT, _UNFINISHED = 2.0, 0.62, 0.85  # lengths relative to the median
_FOREIGN, _FAMILIAR = 0.4, 0.7  # shares of words that another engine has too
_ALONE_BY_CHANCE, _FEW_BY_CHANCE = 5, 12  # tokens; shorter sound texts can share no word, or few
_LEAD_IN_TOKENS, _REMARK_TOKENS = 2, 4  # the least that chatter has, before a colon and as a sentence
_LONGEST_REMARK = 40
_REMAINDER = 0.7  # of the median length is left without a remark, and half of the remark is over that length
_COLONS = (ord(":"), ord("："))

# A row's traits, as columns.
_LENGTH, _KNOWN, _LOOP, _STOPS, _BREAKS, _COPIES, _SENTENCES = range(7)
_TRAITS = 7


class _Screen(NamedTuple):
    traits: Array  # [rows, _TRAITS]
    usual: Array  # [_TRAITS] the medians
    others: Array  # [rows] the rows of other engines
    sorting: Array  # [rows]
    weights: Array  # [engines, ORDERS]


def screen_rows(segments: Segments, rows: Rows, scanned: Scanned, ngrams: Ngrams, weights: Array) -> None:
    """Set each segment's `voters`, and each row's `verdict`."""
    scratch = np.empty((MAX_ROWS, _TRAITS)), np.empty(_TRAITS), np.empty(MAX_ROWS, np.int64), np.empty(MAX_ROWS)
    _screen(segments, rows, scanned, ngrams, _Screen(*scratch, weights))


@in_place_kernel
def _screen(segments: Segments, batch_rows: Rows, scanned: Scanned, ngrams: Ngrams, screen: _Screen) -> None:
    traits, usual, others, sorting, weights = screen
    for segment in segments:
        rows = rows_of(segment, batch_rows)
        source = scanned.tokens[segment.first_source_token : segment.end_source_token]
        for index in range(len(rows)):
            others[index] = 0
            for other in range(len(rows)):
                others[index] |= as_int(rows[other].bit != rows[index].bit) << other
            _measure(rows[index], others[index], scanned, source, ngrams, traits[index])
        usual_loop = _median(rows, traits, _LOOP, sorting)
        for index in range(len(rows)):
            rows[index].verdict = LOOPS if traits[index, _LOOP] > 1.5 * usual_loop + _LOOP_TOKENS else HEARD
        usual_faults, engines = _apply_checks(rows, weights)
        for trait in range(_TRAITS):
            usual[trait] = _median(rows, traits, trait, sorting)
        # What a row has in common with the source is no fault, however few share it.
        usual[_SENTENCES] = max(usual[_SENTENCES], _count_sentences(source))
        may_end_open = len(source) > 1 and source[-2].flags & WORD != 0

        best_suits = voters_suit = heard = 0
        for index in range(len(rows)):
            row, found = rows[index], traits[index]
            if row.verdict == FAILED_CHECK:
                continue
            # A row that is sounder than most is not to blame for being unlike them.
            if row.verdict == HEARD and row.likely == usual_faults:
                if found[_COPIES] > 0 and usual[_COPIES] < 1:
                    row.verdict = COPIES
                elif engines >= 3:
                    row.verdict = _as_outlier(found, usual, may_end_open)
                    if row.verdict == HEARD and _chatters(row, others[index], (found, usual), scanned, ngrams):
                        row.verdict = CHATTERS
            best_suits = max(best_suits, row.suits)
            if row.verdict == HEARD:
                heard, voters_suit = heard + 1, max(voters_suit, row.suits)
        # A row that passes the checks and alone meets the request's constraints is needed, however odd it looks.
        segment.voters = 0
        for index in range(len(rows)):
            row = rows[index]
            if row.verdict != FAILED_CHECK and (not heard or voters_suit < row.suits == best_suits):
                row.verdict = HEARD
            segment.voters |= as_int(row.verdict == HEARD) << index


@inner_kernel
def _apply_checks(rows: Rows, weights: Array) -> tuple[int, int]:
    """Keep the rows with the fewest certain faults, and with no more likely ones than half of their weight has.

    Return that number of likely faults, and the number of engines that are left.
    """
    fewest, total = 1 << 30, 0.0
    for row in rows:
        fewest = min(fewest, row.certain) if row.verdict == HEARD else fewest
    for row in rows:
        row.verdict = FAILED_CHECK if row.certain > fewest else row.verdict
        total += (row.verdict == HEARD) * row.prior * max(weights[row.engine, 0], LEAST_WEIGHT)
    allowed, within = -1, -1.0
    while within < total / 2 - 1e-9:
        allowed, within = allowed + 1, 0.0
        for row in rows:
            if row.verdict == HEARD and row.likely <= allowed:
                within += row.prior * max(weights[row.engine, 0], LEAST_WEIGHT)
    engines = 0
    for row in rows:
        row.verdict = FAILED_CHECK if row.likely > allowed and row.verdict == HEARD else row.verdict
        engines += row.verdict == HEARD and row.rank == 0
    return allowed, engines


@inner_kernel
def _measure(row: Row, others: int, scanned: Scanned, source: Tokens, ngrams: Ngrams, traits: Array) -> None:
    tokens, entries, entry_at = scanned.tokens, ngrams.entries, ngrams.entry_at
    words = known = repeated = loop = breaks = 0
    copies = len(source) == row.end - row.first
    for token in range(row.first, row.end - 1):
        if tokens[token].flags & WORD:
            words += 1
            known += entries[word_of(ngrams, token)].rows & others != 0
        if token > row.first and NO_GAP != tokens[token].gap != PLAIN_GAP:
            for at in range(tokens[token - 1].end, tokens[token].start):
                breaks += scanned.codes[at] == 10
        repeated = repeated + 1 if entries[entry_at[token, 1]].first != entry_at[token, 1] else 0
        loop = max(loop, repeated)
        copies = copies and tokens[token].key == source[token - row.first].key
    traits[_LENGTH] = row.end - row.first - 1
    traits[_KNOWN] = known / words if words else 1.0
    traits[_LOOP] = loop
    traits[_STOPS] = tokens[row.end - 2].flags & WORD == 0
    traits[_BREAKS] = breaks
    traits[_COPIES] = copies and words >= 3
    traits[_SENTENCES] = _count_sentences(tokens[row.first : row.end])


@inner_kernel
def _count_sentences(tokens: Tokens) -> int:
    count = 0
    for token in tokens:
        count += token.flags & (WORD | INITIAL) == WORD | INITIAL
    return count


@inner_kernel
def _median(rows: Rows, traits: Array, trait: int, values: Array) -> float:
    """Over the engines' first hypotheses, of those that are still heard."""
    count = 0
    for index in range(len(rows)):
        if rows[index].rank == 0 and rows[index].verdict == HEARD:
            place = count
            while place and values[place - 1] > traits[index, trait]:
                values[place] = values[place - 1]
                place -= 1
            values[place] = traits[index, trait]
            count += 1
    return (values[count // 2] + values[(count - 1) // 2]) / 2 if count else 0.0


@inner_kernel
def _as_outlier(found: Array, usual: Array, may_end_open: bool) -> int:
    length, usual_length = found[_LENGTH], usual[_LENGTH]
    if length > _LONG * usual_length + 3:
        return TOO_LONG
    is_unfinished = found[_STOPS] < usual[_STOPS] and not may_end_open
    if length < usual_length * (_UNFINISHED if is_unfinished else _SHORT) and length + 3 <= usual_length:
        return TOO_SHORT
    telling_length = _FEW_BY_CHANCE if found[_KNOWN] else _ALONE_BY_CHANCE
    if length >= telling_length and found[_KNOWN] < _FOREIGN * usual[_KNOWN] and usual[_KNOWN] > _FAMILIAR:
        return UNLIKE
    adds_lines = found[_BREAKS] > 0 and usual[_BREAKS] == 0 and length >= usual_length + _LEAD_IN_TOKENS
    return CHATTERS if adds_lines else HEARD


@inner_kernel
def _chatters(row: Row, others: int, traits: tuple[Array, Array], scanned: Scanned, ngrams: Ngrams) -> bool:
    """Whether the row opens or closes with a remark: an added lead-in or sentence, whose word pairs the others lack.

    traits: the row's, and the usual ones.
    """
    found, usual = traits
    spare = min(found[_LENGTH] - _REMAINDER * usual[_LENGTH], 2 * (found[_LENGTH] - usual[_LENGTH]))
    tokens, entries, entry_at = scanned.tokens, ngrams.entries, ngrams.entry_at
    for step in (1, -1):
        edge = row.first if step > 0 else row.end - 2
        echoed = known = 0
        for size in range(1, min(int(spare), row.end - row.first - 2, _LONGEST_REMARK) + 1):
            token = edge + step * (size - 1)
            echoed += entries[entry_at[token, 1]].rows & others != 0
            before = token if step > 0 else token - 1  # the remark would part from the rest after this token
            if step > 0 and scanned.codes[tokens[before].start] in _COLONS:
                apart = size >= _LEAD_IN_TOKENS and 2 * known < size
                apart = apart and not entries[entry_at[token + 1, 1]].rows & others
            elif tokens[before + 1].flags & INITIAL and tokens[before].flags & (STOP | WORD):
                apart = size >= _REMARK_TOKENS and found[_SENTENCES] > usual[_SENTENCES]
            else:  # a whole sentence, tacked on to a text that has no stop
                apart = size > _REMARK_TOKENS and step < 0 and usual[_STOPS] < 1 and tokens[token].flags & CAPITAL != 0
                apart = apart and tokens[edge].flags & STOP != 0 and echoed == 0 and known <= 1
            if apart and 5 * echoed <= size:
                return True
            known += tokens[token].flags & CONTENT != 0 and entries[word_of(ngrams, token)].rows & others != 0
            if echoed > _LONGEST_REMARK // 5:
                break
    return False
