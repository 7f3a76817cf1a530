"""Reads verdicts from a reply, which may be fenced, cut off, incomplete or partly wrong."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from syscomb.core.verdicts import MarkedError, Severity, Verdict
from syscomb.judge.prompt import label
from syscomb.remote.briefing import json_objects

_MOST_ERRORS = 20  # of one text
_LONGEST_NOTE = 200  # characters
_MAJOR = "major", "critical", "severe", "high"
_NO_ERROR = "none", "neutral", "no-error", "no error"
_QUOTES = "\"'“”‘’„«»"


def read_reply(reply: str, segments: Sequence[Mapping[str, Any]]) -> list[str | None]:
    """For each segment that was shown, its verdict as the cache keeps it, or None if the reply has no sound one."""
    found = defaultdict(set)
    shown = {segment["id"]: segment["candidates"] for segment in segments}
    for entry in entries_in(reply, segments):
        if (candidates := shown.get(str(entry["id"]))) and (verdict := _sound_verdict(entry, candidates)):
            found[str(entry["id"])].add(verdict)
    return [found[each].pop() if len(found[each]) == 1 else None for each in shown]


def entries_in(reply: str, segments: Sequence[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """JSON that a model only quotes from a user's text is no verdict."""
    texts = [text for each in segments for text in (each["source"], *each.get("candidates", {}).values())]
    quoted = "".join("".join(text.split()) for text in texts if "{" in text)
    for found, written in json_objects(reply):
        entries = found.get("segments", [found])
        if isinstance(entries, list) and "".join(written.split()) not in quoted:
            yield from (entry for entry in entries if isinstance(entry, dict) and "id" in entry)


def stored_verdict(stored: str, candidates: Sequence[str]) -> Verdict:
    best, listed = json.loads(stored)
    errors = {
        text: tuple(MarkedError((start, end), severity, note) for start, end, severity, note in listed[label(number)])
        for number, text in enumerate(candidates)
    }
    return Verdict(errors, next((text for number, text in enumerate(candidates) if label(number) == best), None))


def _sound_verdict(entry: Mapping[str, Any], candidates: Mapping[str, str]) -> str | None:
    """Models leave out empty lists, so one that names a best need not list every candidate."""
    listed, best = entry.get("errors"), str(entry.get("best")).strip().upper()
    if not isinstance(listed, dict) or not (best in candidates or listed.keys() >= candidates.keys()):
        return None
    errors = {}
    for name, text in candidates.items():
        given = listed.get(name) or []
        if not isinstance(given, list) or not all(isinstance(each, dict) for each in given):
            return None
        errors[name] = _located(given, text)
    return json.dumps([best if best in candidates else None, errors])


def _located(given: Sequence[Mapping[str, Any]], text: str) -> list[tuple[int, int, Severity, str]]:
    """An error whose span is not in the text still counts against it, and has no place, like an omission."""
    errors: list[tuple[int, int, Severity, str]] = []
    for each in given[:_MOST_ERRORS]:
        if (severity := str(each.get("severity")).strip().lower()) in _NO_ERROR:
            continue
        places = _places(str(each.get("span") or ""), text)
        start, end = next((place for place in places if all(place != error[:2] for error in errors)), (0, 0))
        if places and start == end:
            continue  # said twice
        note = "".join(filter(str.isprintable, " ".join(str(each.get("note") or "").split())))[:_LONGEST_NOTE]
        errors.append((start, end, "major" if severity in _MAJOR else "minor", note))
    return errors


def _places(span: str, text: str) -> list[tuple[int, int]]:
    """Where it stands as it is, as whole words if it can; or else with other case, spaces and quotation marks."""
    if not span.strip() or len(span) > 2 * len(text):
        return []
    words = span.strip(_QUOTES + ".… ").split()
    loose = r"\s*".join(re.sub(f"[{_QUOTES}]", f"[{_QUOTES}]", re.escape(word)) for word in words)
    for pattern in rf"(?<!\w){re.escape(span)}(?!\w)", re.escape(span), f"(?i){loose}":
        if places := [match.span() for match in re.finditer(pattern, text) if match[0]]:
            return places
    return []
