"""A model gets stuck, and repeats a word or a phrase."""

from collections.abc import Iterator
from typing import Any

from syscomb.checks.contract import CERTAIN, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.jit import Array

_LONGEST_PHRASE = 12  # tokens
_TIMES, _TIMES_IN_SOURCE = 4, 3
_GROWTH, _SURPLUS = 1.5, 120  # the second in the stats' units of length, so thirty letters


class Loops(Check):
    name = "debris"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return _has_grown(sources, texts)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        if _has_grown(source.stats, text.stats) and (span := _loop(text, _TIMES)):
            if not _loop(source, _TIMES_IN_SOURCE):
                yield self.found(CERTAIN, span, f"{quoted(text.string[slice(*span)])} repeats itself")


def _has_grown(source: Any, text: Any) -> Any:
    return text["length"] >= _GROWTH * source["length"] + _SURPLUS


def _loop(passage: Passage, times: int) -> tuple[int, int] | None:
    """The first stretch in which a phrase stands so many times in a row."""
    rows = passage.token_rows
    for size in range(1, _LONGEST_PHRASE + 1):
        run = 0
        for at in range(size, len(rows)):
            run = run + 1 if rows[at][3] == rows[at - size][3] else 0
            if run == size * (times - 1):
                return rows[at + 1 - size * times][0], rows[at][1]
    return None
