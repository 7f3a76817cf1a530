"""Finds a path that avoids marked errors. Each error is a cost on the arcs of its own text."""

from collections.abc import Sequence

from syscomb.checks import COSMETIC, check_text
from syscomb.combiner.analysis import Aligned
from syscomb.combiner.constraints import unmet
from syscomb.combiner.judged.consistency import CONSISTENCY_RULES, Change
from syscomb.combiner.judged.detours import Detour, find_detours, follow, overlap
from syscomb.combiner.judged.drafts import Draft, Whole
from syscomb.core.records import Segment
from syscomb.text.languages import language
from syscomb.text.styles import likeliest_language

_MOST_TRIES = 64  # of detours in one segment, since each is checked against the whole text


def avoid_errors(aligned: Aligned, number: int, segment: Segment, ranked: Sequence[Whole]) -> Draft:
    """Start from the favourite, and take the detours that gain most.

    It is greedy, because consistency, the checks and the constraints hold for a whole text and not for an arc.
    """
    favourite, options, pair = ranked[0], segment.options, aligned.batch.pairs[number]
    draft, lacking = favourite.draft, unmet(favourite.draft.text, options)
    if draft.errors is None or not (draft.errors or lacking):
        return draft
    others = [other for other in ranked[1:] if other.draft.errors is not None]
    found = [detour for other in others for detour in find_detours(aligned, favourite, other)]
    wanted = sorted((detour for detour in found if detour.gain > 0 or lacking), key=lambda detour: -detour.gain)
    if not wanted:
        return draft

    def faults(text: str) -> set[str]:
        return {each.fault.name for each in check_text(segment.source, text, *pair) if each.strength > COSMETIC}

    known, allowed = language(pair[1]) or likeliest_language([draft.text]), faults(draft.text)
    taken: list[Detour] = []
    for detour in wanted[:_MOST_TRIES]:
        if any(overlap(detour, each) for each in taken):
            continue
        mixed = follow(favourite, [*taken, detour])
        still_lacking, change = unmet(mixed.text, options), Change(detour, draft.text, mixed.text, known)
        if (
            (len(still_lacking), mixed.penalty) < (len(lacking), draft.penalty)
            and set(still_lacking) <= set(lacking)
            and not any(rule(change) for rule in CONSISTENCY_RULES.values())
            and faults(mixed.text) <= allowed
        ):
            draft, lacking = mixed, still_lacking
            taken.append(detour)
    return draft
