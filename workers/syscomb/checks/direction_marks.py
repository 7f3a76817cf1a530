"""Invisible marks of direction are there when they are needed, and only then."""

import re
from collections.abc import Iterator

from syscomb.checks.contract import COSMETIC, Check, Finding, StatsColumns
from syscomb.checks.passage import Passage, Side
from syscomb.checks.stats import signs
from syscomb.jit import Array

_MARK = re.compile("[\u061c\u200f\u202b\u202e\u2067]")  # those for right-to-left text
_ISOLATE, _ISOLATE_END = re.compile("[\u2066-\u2068]"), "\u2069"


class DirectionMarks(Check):
    name = "direction_mark"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return (sources["signs"] | texts["signs"]) & signs.DIRECTION

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        isolates = len(_ISOLATE.findall(text.string))
        if not (text.stats["signs"] | text.side.scripts) & signs.RIGHT_TO_LEFT:
            if match := _MARK.search(text.string):
                yield self.found(COSMETIC, match.span(), "a right-to-left mark stands in left-to-right text")
        elif isolates < len(_ISOLATE.findall(source.string)):
            yield self.found(COSMETIC, None, "the marks that isolate an insert are lost")
        if isolates != text.string.count(_ISOLATE_END):
            yield self.found(COSMETIC, None, "the marks that isolate an insert do not pair up")
