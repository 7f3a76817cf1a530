"""A month or a weekday does not become another."""

import re
from collections.abc import Iterator
from functools import lru_cache

import regex

from syscomb.checks.contract import CERTAIN, LIKELY, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.checks.reading.calendar import MONTHS, WEEKDAYS, date_names, short_months
from syscomb.jit import Array

_NUMBERED_MONTH = re.compile(r"(?<!\d)(\d\d?) ?[月월]|(?<=tháng )(\d\d?)")
_BESIDE_DAY = re.compile(r"(?<=\d[ -])[^\W\d]{3,5}\b|\b[^\W\d]{3,5}(?=\.? \d)")
_LETTER = r"(?![\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}])[\p{L}\p{M}]"  # of a script with spaces
_STEM = 4  # letters that survive inflection

Mentions = dict[int, tuple[int, int]]  # where each month or weekday stands


class Dates(Check):
    name = "date"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return sources["dates"] != texts["dates"]

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        if source.stats["dates"] == text.stats["dates"]:
            return
        wanted, written = source.worked_out(_mentions), _mentions(text)
        for kind in (MONTHS, WEEKDAYS):
            lost = [each for each in wanted if each in kind and not _may_name(text, each, written)]
            added = [each for each in written if each in kind and not _may_name(source, each, wanted)]
            if lost and added:
                old, new = source.string[slice(*wanted[lost[0]])], text.string[slice(*written[added[0]])]
                is_plain = len(lost) == len(added) == 1
                yield self.found(
                    CERTAIN if is_plain else LIKELY, written[added[0]], f"{quoted(old)} became {quoted(new)}"
                )


def _mentions(passage: Passage) -> Mentions:
    tag = _language(passage)
    found: Mentions = {}
    if not (names := date_names(tag)):
        return found
    for match in _pattern(tag).finditer(passage.prose):
        # In English, "may" and "march" are verbs.
        if (number := names.get(match[0].lower())) and not (tag.startswith("en") and match[0].islower()):
            found.setdefault(number, match.span())
    for word in _BESIDE_DAY.finditer(passage.prose):
        if (short := short_months(tag).get(word[0].lower())) and not (tag.startswith("en") and word[0].islower()):
            found.setdefault(short, word.span())
    for numbered in _NUMBERED_MONTH.finditer(passage.prose):
        if (month := int(numbered[1] or numbered[2])) in MONTHS:
            found.setdefault(month, numbered.span())
    return found


def _may_name(passage: Passage, number: int, mentions: Mentions) -> bool:
    """Also in a form that CLDR does not list, in short, or in digits."""
    if number in mentions:
        return True
    rest = passage.prose
    for start, end in mentions.values():
        rest = rest[:start] + " " * (end - start) + rest[end:]
    stems = [
        name[: min(_STEM, len(name) - 1)] for name, each in date_names(_language(passage)).items() if each == number
    ]
    in_digits = rf"\d[./-]0?{number}(?!\d)|(?<!\d)0?{number}[./-]\d"
    return bool(
        re.search("|".join([in_digits, *(rf"\b{re.escape(each)}" for each in stems if len(each) > 2)]), rest.lower())
    )


def _language(passage: Passage) -> str:
    """Without a tag, the stats know the English names alone, but a text's own words may show its language."""
    languages = passage.likely_languages
    return passage.side.tag or (languages[0].code if len(languages) == 1 else "en")


@lru_cache(maxsize=256)
def _pattern(tag: str) -> regex.Pattern[str]:
    names = "|".join(map(regex.escape, sorted(date_names(tag), key=len, reverse=True)))
    return regex.compile(rf"(?<!{_LETTER})(?:{names})(?!{_LETTER}|\d)", regex.IGNORECASE)
