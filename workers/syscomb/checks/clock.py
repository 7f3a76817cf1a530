"""A time stays in its half of the day: 07:40 is not 7:40 p.m."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from syscomb.checks.contract import CERTAIN, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.checks.reading.calendar import day_periods
from syscomb.jit import Array

_TIME = re.compile(
    r"(?<![\d:.,])(?P<hour>\d\d?)(?:[:.h](?P<minute>[0-5]\d))?(?![\d:])(?:\s?(?P<half>[ap])\.?\s?m\b(?!\s\d+\.))?",
    re.IGNORECASE,
)
_BEFORE, _AFTER = 12, 22  # characters around a time in which a word may name its part of the day
_MOST = 20


class Time(NamedTuple):
    on_dial: tuple[int, int]  # the hour up to 11, and the minute
    is_after_noon: bool | None
    span: tuple[int, int]


class Clock(Check):
    name = "date"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return sources["has_clock"] | texts["has_clock"]

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        if not (source.stats["has_clock"] or text.stats["has_clock"]):
            return
        wanted, written = source.worked_out(_times), _times(text)
        for new in written:
            olds = [old for old in wanted if old.on_dial == new.on_dial]
            if (
                olds
                and new.is_after_noon is not None
                and {old.is_after_noon for old in olds} == {not new.is_after_noon}
            ):
                old, changed = source.string[slice(*olds[0].span)], text.string[slice(*new.span)]
                yield self.found(CERTAIN, new.span, f"{quoted(old)} became {quoted(changed)}, twelve hours off")


def _times(passage: Passage) -> list[Time]:
    languages = passage.likely_languages
    tags = [passage.side.tag] if passage.side.tag else [each.code for each in languages]
    # "am" is a word in German.
    periods = {name: half for tag in tags for name, half in day_periods(tag).items() if name not in ("am", "pm")}
    clock_words = tuple(word for each in languages for word in each.clock_words if len(word) > 1 or not word.isascii())
    times = []
    for match in _TIME.finditer(passage.prose):
        hour, (start, end) = int(match["hour"]), match.span()
        before, after = (
            passage.prose[max(0, start - _BEFORE) : start].lower(),
            passage.prose[end : end + _AFTER].lower(),
        )
        is_time = match["half"] or ":" in match[0] or "h" in match[0] or after.lstrip().startswith(clock_words)
        is_time = is_time or after.lstrip().startswith(tuple(periods))
        if not is_time or hour > 23:
            continue
        # Words beyond another number or clause belong to that.
        near = re.split(r"[\d,;，、]", before)[-1] + " " + re.split(r"[\d,;，、]", after)[0]
        named = {half for name, half in periods.items() if name in near}
        if hour > 12:
            half: bool | None = True
        elif match["half"] and (match["half"] in "pP" or "." in match[0][-3:] or "de" not in tags):
            half = match["half"] in "pP"
        elif named:
            half = named.pop() if len(named) == 1 and hour % 12 else None
        else:
            # Without a leading zero, the clock may have twelve hours.
            half = False if match["hour"][0] == "0" else None
        times.append(Time((hour % 12, int(match["minute"] or 0)), half, match.span()))
        if len(times) == _MOST:
            break
    return times
