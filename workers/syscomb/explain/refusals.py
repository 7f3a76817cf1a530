"""Tells which rules kept which texts from winning, by searching again with rules switched off."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from syscomb.combiner.analysis import EFFORTS, Analyser
from syscomb.combiner.rules.switches import RULE_NAMES
from syscomb.combiner.search.paths import SearchPlan
from syscomb.core.options import Preset
from syscomb.core.records import Segment


class RefusedText(NamedTuple):
    text: str
    rules: list[str]


def find_refusals(analyser: Analyser, segment: Segment, preset: Preset) -> list[RefusedText]:
    """The text that wins with no rule in force, and each that wins without just one."""

    def winner(rules_off: Collection[str]) -> str:
        changed = analyser.without(rules_off)
        aligned = changed.align([segment], preset)
        return changed.write(aligned, changed.search(aligned, SearchPlan(EFFORTS[preset].beam, False, 0)))[0].text

    allowed, unruly = winner(()), winner(RULE_NAMES)
    if unruly == allowed:
        return []
    refused: dict[str, list[str]] = defaultdict(list)
    for name in RULE_NAMES:
        if winner({*RULE_NAMES} - {name}) != unruly:
            refused[unruly].append(name)
        if (text := winner({name})) not in (allowed, unruly):
            refused[text].append(name)
    return [RefusedText(*each) for each in refused.items()]
