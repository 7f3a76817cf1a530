"""A label gains a full stop."""

from collections.abc import Iterator
from typing import Any

from syscomb.checks.contract import LIKELY, Check, Finding, StatsColumns
from syscomb.checks.passage import Passage, Side
from syscomb.checks.stats import signs
from syscomb.jit import Array

_STOP, _IDEOGRAPHIC_STOP, _DANDA = map(ord, ".。।")
_LONGEST_LABEL = 120  # in the stats' units of length, so thirty letters
_MOST_WORDS = 5
_LONGEST_ABBREVIATION = 3  # letters


class FullStop(Check):
    name = "punctuation"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return _may_have_gained(sources, texts)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        if not _may_have_gained(source.stats, text.stats) or not _is_label(source) or not text.words:
            return
        last, end = text.words[-1], len(text.string.rstrip())
        if last.span[1] != end - 1 or "." in text.prose[: end - 1]:
            return
        # An abbreviation needs its stop.
        is_short = len(last.text) <= _LONGEST_ABBREVIATION or (len(text.words) == 1 and _may_be_abbreviation(source))
        if not is_short or text.stats["last_code"] != _STOP:
            yield self.found(LIKELY, (end - 1, end), "the full stop is not in the source")


def _may_have_gained(source: Any, text: Any) -> Any:
    last = text["last_code"]
    has_stop = (last == _STOP) | (last == _IDEOGRAPHIC_STOP) | (last == _DANDA)
    return has_stop & (source["last_code"] != last) & (source["length"] <= _LONGEST_LABEL) & (source["commas"] == 0)


def _is_label(source: Passage) -> bool:
    """Where a script has no capitals, sentences are often typed without their stops, and look like labels."""
    string = source.string.strip()
    is_short = 0 < len(source.words) <= _MOST_WORDS and source.stats["sentences"] == 1
    return is_short and string[0].isupper() and string[-1].isalnum() and not source.stats["scripts"] & signs.EAST_ASIAN


def _may_be_abbreviation(source: Passage) -> bool:
    return len(source.string.strip()) <= _LONGEST_ABBREVIATION + 1
