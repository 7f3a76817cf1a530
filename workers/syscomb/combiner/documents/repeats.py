"""The same source and context get the same text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from syscomb.core.records import Candidates


def share_texts(members: Sequence[Candidates]) -> list[Candidates]:
    """Each has one path. A segment takes the others' text together with its engines, marks and faults."""
    alike = defaultdict(list)
    for number, each in enumerate(members):
        assert each.document_context
        if each.document_context.source:
            alike[each.document_context.source, each.document_context.request].append(number)
    shared = list(members)
    for numbers in alike.values():
        winner = _winner([members[number] for number in numbers])
        for number in numbers:
            own = members[number]
            if own.paths[0].text != winner.paths[0].text and _may_take(own, winner):
                shared[number] = replace(winner, id=own.id)
    return shared


def _winner(alike: Sequence[Candidates]) -> Candidates:
    """A text that the judge allows, is sound and fits every limit, then the one chosen most often, then the surest."""
    votes = Counter(each.paths[0].text for each in alike)
    allowed = {texts for each in alike if (texts := _allowed_texts(each))}
    tightest = min(alike, key=_limit)
    return min(
        alike,
        key=lambda each: (
            -sum(each.paths[0].text in texts for texts in allowed),
            len(each.degraded),
            not _fits(each, tightest),
            -votes[each.paths[0].text],
            -each.paths[0].confidence,
        ),
    )


def _may_take(own: Candidates, winner: Candidates) -> bool:
    allowed = _allowed_texts(own)
    is_allowed = allowed is None or winner.paths[0].text in allowed
    return is_allowed and _fits(winner, own) and "max_length" not in winner.degraded


def _allowed_texts(candidates: Candidates) -> frozenset[str] | None:
    """Those that bring back no marked error. None, for any, if the segment was not judged."""
    assert candidates.document_context
    paths = [*candidates.paths, *candidates.document_context.paths]
    return None if paths[0].verdict is None else frozenset(path.text for path in paths)


def _limit(candidates: Candidates) -> float:
    assert candidates.document_context
    return float("inf") if candidates.document_context.max_length is None else candidates.document_context.max_length


def _fits(text_of: Candidates, limit_of: Candidates) -> bool:
    return len(text_of.paths[0].text) <= _limit(limit_of)
