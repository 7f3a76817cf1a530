"""Tells the user which results fell short. Plain text and JSON catalogues have no room to mark them."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from syscomb.core.records import Result
from syscomb.formats.results import MARK_REASONS

_log = logging.getLogger(__name__)

_REASONS = MARK_REASONS | {"line_feed": "a line feed was written as a space; --format jsonl keeps it"}
_MOST_NAMED = 10  # segments with one mark; those whose markup is broken are all named
_LONGEST_ID = 80


def listed(ids: Iterable[str]) -> str:
    return ", ".join(each if len(each) <= _LONGEST_ID else f"{each[:_LONGEST_ID]}…" for each in ids)


def report_marks(results: Iterable[Result], as_text: bool) -> Iterator[Result]:
    """Pass results on, and then log their marks."""
    counts: Counter[str] = Counter()
    named: dict[str, list[str]] = defaultdict(list)
    reasons: dict[str, str] = {}
    for result in results:
        for mark in (*result.degraded, *["line_feed"] * (as_text and "\n" in result.text)):
            counts[mark] += 1
            if counts[mark] <= _MOST_NAMED or mark == "markup":
                named[mark].append(str(result.id))
            if mark not in reasons:
                details = (f"{mark}: {fault.detail}" for fault in result.faults if fault.name == mark)
                reasons[mark] = _REASONS.get(mark) or next(details, mark)
        yield result
    for mark, count in counts.items():
        first, *others = named[mark]
        rest = f" (also {listed(others)}{', …' * (count > len(named[mark]))})" if others else ""
        _log.warning("%d segment(s), first %s: %s%s", count, listed([first]), reasons[mark], rest)
