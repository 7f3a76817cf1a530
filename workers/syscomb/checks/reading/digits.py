"""Every value that a number in digits may have."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from syscomb.checks.passage import Passage
from syscomb.checks.stats.units import DURATION
from syscomb.text.languages import cldr

_MARK = re.compile(r"(\D)")
_LEADING_POINT = re.compile(r"(?<!\S)\.\d")
_REGROUPED = re.compile(r"[-–/ ()]{1,3}")
_FEWEST_REGROUPED = 7  # digits
_LONGEST = 40  # digits; a longer number is compared as a text
_RANGE_GAP = 5  # characters between the numbers of "3 and 5 million"
_YEARS = range(1900, 2100)
_FLOAT_DIGITS = 15
_SPLIT_MARKS = (", ", " ,", ". ", " .")
_MOST_VALUES = 12

Value = float | str


@dataclass(slots=True)
class Number:
    """A number in digits. Values are rounded, so that 3.5 million equals 350万."""

    text: str
    span: tuple[int, int]
    key: tuple[int, int]  # the likeliest reading, as in the text stats
    values: set[Value]
    bare: list[float]  # without its scale words
    parts: list[float]  # if it may be a date, a time or a list
    scale: int
    units: int
    in_name: bool
    small: bool


def numbers(passage: Passage) -> list[Number]:
    return passage.worked_out(_read_all)


def _read_all(passage: Passage) -> list[Number]:
    found = [_read(passage, row) for row in passage.amounts]
    total = 0.0
    for first, second in pairwise(found):
        gap = second.span[0] - first.span[1]
        if gap <= 1 and first.scale > second.scale and first.bare and second.bare:  # 1亿5000万
            total = _scaled((total or first.bare[0] * 10**first.scale) + second.bare[0] * 10**second.scale, 0)
            first.values |= second.values | {total}
            second.values = first.values if len(first.values) < _MOST_VALUES else {total}
            continue
        total = 0.0
        if gap <= _RANGE_GAP:
            _share_readings(first, second, passage.string[first.span[1] : second.span[0]])
    _join_digits(found, passage.string)
    return found


def _share_readings(first: Number, second: Number, between: str) -> None:
    split = between in _SPLIT_MARKS and len(second.text) == 3 and first.bare and second.bare  # 3, 100
    for one, other in ((first, second), (second, first)):
        if split:
            one.values = one.values | {first.bare[0] * 1000 + second.bare[0]}
        if other.scale and not one.scale:  # 3 to 5 million
            one.values |= {_scaled(each, other.scale) for each in one.bare}


def _read(passage: Passage, row: tuple[Any, ...]) -> Number:
    digits, units, power, scale, start, middle, end, in_name, small = row
    string, offset = passage.string, passage.offset
    start, middle, end = start - offset, middle - offset, end - offset
    written = string[start:middle]
    bare, parts = [], []
    if len(written) <= _LONGEST and written.isdigit():
        bare = [float(written), *([float(f".{written}")] if _LEADING_POINT.match(string, max(0, start - 1)) else ())]
    elif len(written) <= _LONGEST:
        pieces = _MARK.split(written)
        groups, marks = pieces[::2], pieces[1::2]
        bare = _values(groups, marks, passage)
        measured = scale or units & ~DURATION
        if (
            not bare
            or marks[0].isspace()
            or (not measured and _may_be_date(groups, marks, string[middle : middle + 1]))
        ):
            parts = [float(group) for group in groups]
    values: set[Value] = {_scaled(each, scale) for each in bare} if scale else {*bare}
    if not bare or len(written) > _FLOAT_DIGITS:
        values = {"".join(str(unicodedata.decimal(each)) for each in written if each.isdecimal())}
    elif scale and _may_be_no_scale(written, string[middle:end].strip(), passage):
        values |= {*bare}
    return Number(string[start:end], (start, end), (digits, power), values, bare, parts, scale, units, in_name, small)


def _scaled(value: float, scale: int) -> float:
    return float(f"{value * 10**scale:.{_FLOAT_DIGITS}g}")


def _may_be_no_scale(written: str, word: str, passage: Passage) -> bool:
    """As in 5 m, or "in 2010 millions left". With no tag, a short word may be another language's: 50 cents."""
    is_year = len(written) == 4 and written.isdigit() and int(written) in _YEARS
    return word.isascii() and (is_year or len(word) <= (2 if passage.side.language else 5))


def _values(groups: list[str], marks: list[str], passage: Passage) -> list[float]:
    """1.250 may be a thousand and more or one and a quarter, unless the language groups digits with that mark."""
    values = [float("".join(groups))] if _is_grouped(groups, marks) else []
    if marks and marks[-1] in ".,٫" and marks[-1] not in marks[:-1] and _is_grouped(groups[:-1], marks[:-1]):
        if not (values and _parts_thousands(marks[-1], groups[-1], passage)):
            values.append(float("".join(groups[:-1]) + "." + groups[-1]))
    return values


def _parts_thousands(mark: str, last_group: str, passage: Passage) -> bool:
    if passage.side.tag:
        return mark == cldr.group_mark(passage.side.tag)
    # With no tag, the text's words may show its language. Nobody pads a whole number with three zeros.
    return last_group == "000" or {cldr.group_mark(each.code) for each in passage.likely_languages} == {mark}


def _may_be_date(groups: list[str], marks: list[str], after: str) -> bool:
    """Or a time or a list: 3.10., 9.30, 1,2."""
    if len(groups) != 2 or max(map(len, groups)) > 2:
        return False
    return (marks[0] == "." and len(groups[1]) == 2) or (int(groups[0]) > 0 and (after == "." or marks[0] == ","))


def _join_digits(found: list[Number], string: str) -> None:
    """Telephone and account numbers are grouped anew, so each part also stands for the digits of the whole."""
    runs = [[each] for each in found[:1]]
    for first, second in pairwise(found):
        runs += [[]] * (not _REGROUPED.fullmatch(string, first.span[1], second.span[0]))
        runs[-1].append(second)
    for run in runs:
        digits = "".join(each.text for each in run).replace(" ", "")
        if len(digits) >= _FEWEST_REGROUPED and digits.isdigit():
            for each in run:
                each.values = each.values | {digits}


def _is_grouped(groups: list[str], marks: list[str]) -> bool:
    """In threes, or in India's twos."""
    if not marks:
        return True
    return (
        len(set(marks)) == 1
        and len(groups[-1]) == 3
        and int(groups[0]) > 0
        and all(len(each) in (2, 3) for each in groups[1:])
    )
