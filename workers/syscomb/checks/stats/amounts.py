"""Reads the numbers that are written in digits, each with its scale and unit."""

from typing import NamedTuple

from syscomb.checks.stats.signs import ANY_SCRIPT, DIGIT, DIGIT_SHIFT, GROUPING, NO_WORD_ENDS
from syscomb.checks.stats.units import LONGEST_NAME, MEGA, MILLI, MONEY, NO_SCALE, Affixes, extend_key
from syscomb.jit import Array, inner_kernel
from syscomb.jit.bits import as_int, find_cell
from syscomb.jit.tables import Bool, Int32, Int64, Record, Table

SMALL = 12  # up to here numbers are often spelled out, or are months
PRECISE = 100  # a number with fewer digits than this, zeros aside, is often put for a word or a hint
_STEM_LETTERS = 5  # a name this long may take an ending
_MOST_COMPARED = 64  # more would take quadratic time; the check then looks for itself
_STOP, _HYPHEN, _LINE_FEED, _MEGA, _WATT = map(ord, ".-\nMW")
_DECIMAL_MARKS = (ord("."), ord(","), ord("٫"))


class Amount(Record):
    """Its likeliest value is digits * 10 ** power."""

    digits: Int64  # with no zeros at the end; past 18 of them, a hash
    units: Int64  # a bit for each unit that it may have
    power: Int32
    scale: Int32  # the part of the power that words such as "million" give
    start: Int32  # in the batch's code points
    digits_end: Int32
    end: Int32  # after the scale words
    in_name: Bool  # as in A320
    small: Bool


class Characters(NamedTuple):
    codes: Array  # [characters] of the batch
    signs: Array  # these two by code point
    folded: Array


@inner_kernel
def read_amount(text: Characters, start: int, token_end: int, before: int, names: Affixes, amount: Amount) -> None:
    """Read the number at `start`. A currency may stand at `before`, if that is not negative."""
    codes, signs, _ = text
    digits = zeros = group = first_mark = last_mark = 0
    at = start
    while at < token_end:
        sign = signs[codes[at]]
        if sign & DIGIT:
            group += 1
            zeros += 1
            if sign >> DIGIT_SHIFT & 15:
                for _ in range(zeros):
                    digits = as_int(digits * 10)
                digits, zeros = as_int(digits + (sign >> DIGIT_SHIFT & 15)), 0
        elif sign & GROUPING and signs[codes[at + 1]] & DIGIT:
            last_mark, group = as_int(codes[at]), 0
            first_mark = first_mark or (last_mark if digits else -1)  # nothing groups a leading zero
        else:
            break
        at += 1
    fraction = group if last_mark in _DECIMAL_MARKS and (group != 3 or first_mark != last_mark) else 0
    amount.start, amount.digits_end, amount.end, amount.scale, amount.units = start, at, at, 0, 0
    for _ in range(4):
        at += amount.scale != 0 and codes[at] == _STOP  # 5 Mio. Euro
        first = at + (signs[codes[at]] & GROUPING != 0 and codes[at] not in _DECIMAL_MARKS)
        cell, at = _longest_name(text, first, names)
        if cell < 0 or names.scales[cell] == NO_SCALE:
            amount.units = names.units[cell] if cell >= 0 else 0
            if amount.units == MILLI | MEGA and codes[first + 1] == _WATT:
                amount.units = MEGA if codes[first] == _MEGA else MILLI
            break
        amount.scale += names.scales[cell]
        amount.end = at
    if before >= 0 and not amount.units & MONEY:
        cell, at = _longest_name(text, before, names)
        if cell >= 0 and at >= start - 1 and names.units[cell] & MONEY:
            amount.units = names.units[cell] & MONEY
    amount.digits, amount.power = digits, zeros - fraction + amount.scale if digits else 0
    amount.small = 0 <= digits <= SMALL and (amount.power == 0 or (amount.power == 1 and digits == 1))


@inner_kernel
def _longest_name(text: Characters, start: int, names: Affixes) -> tuple[int, int]:
    """The cell of the longest name that starts here, or -1, and where its word ends."""
    codes, signs, folded = text
    found, end, key = -1, start, 0
    start += codes[start] == _HYPHEN  # a 10-mile walk
    for at in range(start, start + LONGEST_NAME):
        if codes[at] == _LINE_FEED:  # each text ends with a line feed
            break
        key = extend_key(key, as_int(folded[codes[at]]))
        cell = find_cell(names.keys, key)
        if names.keys[cell]:
            if (signs[codes[at]] | signs[codes[at + 1]]) & NO_WORD_ENDS or not signs[codes[at + 1]] & ANY_SCRIPT:
                found, end = cell, at + 1
            elif at + 1 - start >= _STEM_LETTERS:
                found, end = cell, at + 1
                while signs[codes[end]] & ANY_SCRIPT:
                    end += 1
    return found, end


@inner_kernel
def count_unmatched(amounts: Table[Amount], others: Table[Amount], least_digits: int) -> tuple[int, int]:
    """How many of the amounts have no equal among the others, and how many of those are serious.

    One is if it differs in unit, or if it is not small and its digits come to `least_digits`.
    """
    unmatched = serious = 0
    for amount in amounts:
        equal = alike = False
        for other in others[:_MOST_COMPARED]:
            if amount.digits == other.digits and amount.power == other.power:
                equal = True
                alike |= amount.units & other.units != 0 or amount.units == 0 or other.units == 0
        if amount.digits and not (alike or amount.in_name):
            unmatched += 1
            serious += equal or not (amount.small or 0 < amount.digits < least_digits)
    return unmatched, serious
