"""A number below zero stays below zero."""

import re
from collections.abc import Iterator

from syscomb.checks.contract import CERTAIN, LIKELY, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.checks.reading.digits import Number, numbers
from syscomb.checks.stats.record import MINUS_SIGNS
from syscomb.checks.stats.units import unit_names
from syscomb.jit import Array

# After a number, a hyphen makes a range, and at the start of a line, a list.
_SIGN = re.compile(r"(?:[^\d\s%°]\s|[(:=])[-−]$")


class MinusSign(Check):
    name = "number"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return texts["minus_signs"] < sources["minus_signs"]

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        if text.stats["minus_signs"] >= source.stats["minus_signs"] or not text.likely_languages:
            return
        if any(word in text.lower for each in text.likely_languages for word in each.below_zero):
            return
        negative = {each.key: each for each in numbers(source) if _SIGN.search(_before(each, source))}
        for number in numbers(text):
            if number.key in negative and not set(map(ord, _before(number, text))) & set(MINUS_SIGNS):
                # Other quantities may be worded as a fall or a loss.
                is_temperature = any(name.startswith("temperature") for name in unit_names(negative[number.key].units))
                yield self.found(
                    CERTAIN if is_temperature else LIKELY, number.span, f"{quoted(number.text)} has lost its minus sign"
                )


def _before(number: Number, passage: Passage) -> str:
    return passage.string[max(0, number.span[0] - 3) : number.span[0]]
