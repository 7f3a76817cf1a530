"""The other names of an hour or a year: 3 pm is 15 Uhr, and 令和3年 is 2021."""

import re
from collections.abc import Iterable, Set

from syscomb.checks.passage import Passage

_CLOCK = re.compile(r"\d(?:[:.h]\d\d\b|\s?[ap]\.?m\b)")
_WORD = re.compile(r"[^\W\d]+(?:['.][^\W\d]+)?")
_LATEST_HOUR = 29  # Japanese timetables count on past midnight
_YEARS = range(1800, 2100)
_CENTURIES = range(11, 22)


def is_known_year(value: float, known: Set[object], passages: Iterable[Passage]) -> bool:
    if value % 1 or value > 3000:
        return False
    year = int(value)
    offsets = {offset for passage in passages for each in passage.likely_languages for offset in each.year_offsets}
    names = {year + sign * offset for offset in offsets for sign in (1, -1)}
    # The 18th century is the 1700s.
    if (year in _CENTURIES and 100 * (year - 1) in known) or (year / 100 + 1 in _CENTURIES and year / 100 + 1 in known):
        return True
    if year in _YEARS:
        return not known.isdisjoint({year % 100 or year, *names})
    names |= {1900 + year, 2000 + year} if year < 100 else set()
    return any(name in known for name in names if name in _YEARS)


def is_known_time(value: float, known: Set[object], passages: Iterable[Passage]) -> bool:
    if value > 2400:
        return False
    hours = {value % 12, value % 12 + 12, value % 12 + 24 * (value % 12 == 0)} if value <= 24 else set()
    hours |= {value - 24} if 24 < value <= _LATEST_HOUR else {value + 24} if 0 < value <= _LATEST_HOUR - 24 else set()
    names = hours | {100 * hour + minutes for hour in hours for minutes in (0, 15, 30, 45)}  # 1530 hours
    names |= {100 * hour + value for hour in range(1, 24)} if value < 60 else {value // 100, value // 100 - 12} - {0}
    return not known.isdisjoint(names) and any(map(_tells_time, passages))


def _tells_time(passage: Passage) -> bool:
    words = {word for each in passage.likely_languages for word in each.clock_words}
    if _CLOCK.search(passage.lower) or any(word in passage.lower for word in words if word >= "\u0900"):
        return True  # from Devanagari on, scripts have marks or lack spaces, so words are not cut out
    return not words.isdisjoint(_WORD.findall(passage.lower))
