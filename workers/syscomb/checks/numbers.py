"""Numbers keep their values, however each language writes them."""

from collections.abc import Iterator

from syscomb.checks.contract import CERTAIN, LIKELY, Check, Finding, StatsColumns, Strength, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.checks.reading.conversions import converts, converts_by_name, has_local_unit
from syscomb.checks.reading.digits import Number, Value, numbers
from syscomb.checks.reading.number_words import spelled_values
from syscomb.checks.reading.times import is_known_time, is_known_year
from syscomb.checks.stats.amounts import PRECISE
from syscomb.checks.stats.units import MONEY
from syscomb.jit import Array

_MOST = 12  # unexplained numbers that are compared with one another


class Numbers(Check):
    name = "number"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return (texts["serious_amounts"] > 0) | (texts["lost_amounts"] > 0) & (texts["added_amounts"] > 0)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        wanted, written = numbers(source), numbers(text)
        lost, added = _unexplained(wanted, source, written, text), _unexplained(written, text, wanted, source)
        for old in lost[:]:
            if new := next((each for each in added if _is_conversion(old, source, each, text)), None):
                lost.remove(old)
                added.remove(new)
        # A conversion may also stand beside the original.
        added = [new for new in added if not any(converts(old, new) for old in wanted[:_MOST] if old.units)]
        lost = [old for old in lost if not any(converts(new, old) for new in written[:_MOST] if new.units)]
        if any(has_local_unit(each, source) for each in lost) or any(has_local_unit(each, text) for each in added):
            return
        for old in lost:
            if added:
                new = max(added, key=lambda each: (each.key[0] == old.key[0], each.small == old.small))
                added.remove(new)
                if strength := _strength(old, source, new, text):
                    yield self.found(strength, new.span, f"{quoted(old.text)} became {quoted(new.text)}")
            elif not old.small and _reads_words(text):
                yield self.found(LIKELY, None, f"{quoted(old.text)} is lost")
        for new in added:
            exchanged = new.units & MONEY and len(written) > len(wanted) > 0
            if new.key[0] >= PRECISE and _reads_words(source) and not exchanged:
                yield self.found(LIKELY, new.span, f"{quoted(new.text)} is not in the source")


def _is_conversion(old: Number, source: Passage, new: Number, text: Passage) -> bool:
    return (
        converts(old, new)
        or converts(new, old)
        or converts_by_name(old, source, new)
        or converts_by_name(new, text, old)
    )


def _unexplained(mine: list[Number], passage: Passage, others: list[Number], other: Passage) -> list[Number]:
    """The passage's numbers that the other has in no form. The cheapest explanations are tried first."""
    keys = {each.key for each in others}
    left = [each for each in mine if each.key not in keys and each.key[0] and not each.in_name]
    if not left:
        return []
    known: set[Value] = {value for each in others for value in (*each.values, *each.parts)}
    left = [each for each in left if not _is_among(each, known)]
    if not left:
        return []
    spelled = other.worked_out(spelled_values)
    known |= spelled
    left = [each for each in left if not _is_among(each, known)]
    if not left:
        return []
    # Words such as "half a million" are read only roughly.
    sizes = {len(str(int(value))) for value in spelled if value >= 100} - {each.scale + 1 for each in others}
    left = [each for each in left if not _is_round(each) or sizes.isdisjoint(range(_size(each) - 1, _size(each) + 2))]
    return [each for each in left[:_MOST] if not _has_other_name(each, known, (passage, other))]


def _is_round(number: Number) -> bool:
    return number.key[0] < 100 and number.key[1] >= 1 and _size(number) >= 3


def _size(number: Number) -> int:
    return len(str(number.key[0])) + number.key[1]


def _is_among(number: Number, known: set[Value]) -> bool:
    if not number.values.isdisjoint(known):
        return True
    return bool(number.parts) and all(part in known or not part for part in number.parts)


def _has_other_name(number: Number, known: set[Value], passages: tuple[Passage, Passage]) -> bool:
    """Whether it is a known time on the other clock, or a known year in short or in another calendar."""
    if passages[0].string.startswith("24/7", number.span[0]):
        return True  # which is said in many ways
    parts = [part for part in number.parts if part and part not in known] or number.bare[:1]
    if number.scale or not parts:
        return False
    return all(is_known_year(part, known, passages) or is_known_time(part, known, passages) for part in parts)


def _reads_words(passage: Passage) -> bool:
    """Whether a number that the passage spells out would have been noticed."""
    return bool(passage.likely_languages)


def _strength(old: Number, source: Passage, new: Number, text: Passage) -> Strength | None:
    if old.key[0] == new.key[0] and old.scale != new.scale:
        # A scale word may be unknown, or differ by language as "billion" does.
        tagged = source.side.language and text.side.language
        if old.scale and new.scale:
            return CERTAIN if tagged or abs(old.key[1] - new.key[1]) != 3 else None
        if set(old.bare) & set(new.bare):
            return LIKELY if tagged else None
        return CERTAIN if tagged else LIKELY
    if old.units and new.units and not old.units & new.units:
        return LIKELY  # converted at a rate that cannot be checked, or wrongly
    if old.key[0] == new.key[0] and abs(old.key[1] - new.key[1]) == 3:
        return CERTAIN  # a thousands mark was taken for a decimal one, or the other way round
    if old.small != new.small and not (old.units & new.units) and len(old.text) + len(new.text) > 3:
        return LIKELY  # one may be lost and the other have been a word
    return CERTAIN if _reads_words(source) or _reads_words(text) or not old.small else LIKELY
