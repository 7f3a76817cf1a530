"""A number that is unchanged keeps its currency or unit."""

from collections.abc import Iterator

from syscomb.checks.contract import CERTAIN, LIKELY, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.checks.reading.digits import numbers
from syscomb.checks.stats.units import unit_names
from syscomb.jit import Array


class Units(Check):
    name = "unit"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return (texts["serious_amounts"] > 0) & (texts["added_amounts"] > 0)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        wanted: dict[tuple[int, int], int] = {}
        for number in numbers(source):
            wanted[number.key] = wanted.get(number.key, 0) | (number.units or -1)  # with no unit, it may have any
        written = numbers(text)
        kept = {number.key for number in written if number.units & wanted.get(number.key, 0)}
        for number in written:
            units = wanted.get(number.key, -1)
            if not number.units or units < 0 or number.key in kept or number.in_name:
                continue
            # NT$ and the like may be any currency.
            if "$" in (before := text.string[max(0, number.span[0] - 3) : number.span[0]]) and before.startswith(
                ("NT", "HK")
            ):
                continue
            for old, new in ((old, new) for old in unit_names(units) for new in unit_names(number.units)):
                kind, _, name = old.partition("-")
                if new.startswith(kind):
                    detail = f"{quoted(number.text)} is in {name} in the source, and here in {new.partition('-')[2]}"
                    # Words for times also make dates and ages, which are worded freely.
                    yield self.found(LIKELY if kind == "duration" else CERTAIN, number.span, detail)
                    break
