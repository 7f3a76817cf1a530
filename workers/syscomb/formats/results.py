"""A result as a line of text or of JSON, and its marks in words."""

import json
from typing import Any, Literal

from syscomb.core.display import printable
from syscomb.core.records import Result, word_fields
from syscomb.core.verdicts import MarkedError

Format = Literal["text", "jsonl"]

MARK_REASONS = {
    "scorer": "a scorer failed or was late, so the result is without it",
    "too_large": "past the limits for mixing words, so one whole hypothesis was selected",
    "markup": "no engine has the right tags and placeholders",
    "no_output": "the source has text, but no engine does",
    "few_engines": "most engines gave no text, so there was little to compare",
    "required_term": "no engine's output has the required terms",
    "forbidden_term": "no engine's output avoids the forbidden terms",
    "glossary": "no sound engine's output has the glossary's terms",
    "plural": "the engines could not be told which plural form was wanted",
    "max_length": "no engine's output is short enough",
    "major_error": "the judge found a major error that no engine's text avoids",
    "unjudged": "the judge gave no usable answer, so the engines voted",
    "over_budget": "it would have taken the cost past the budget, so it has no text",
    "repaired": "the judge's model corrected the best engine's text",
}


def result_line(result: Result, format: Format) -> str:
    """As text, a line feed inside a result becomes a space."""
    return result.text.replace("\n", " ") if format == "text" else json.dumps(result_fields(result), ensure_ascii=False)


def result_fields(result: Result) -> dict[str, Any]:
    """A result as JSON has it."""
    return {
        "id": result.id,
        "text": result.text,
        "status": result.status,
        "confidence": round(result.confidence, 3),
        "risk": result.risk,
        "mode": result.mode,
        "engines": result.engines,
        "missing": result.missing,
        "degraded": result.degraded,
        "set_aside": dict(result.set_aside),
        "faults": [fault._asdict() for fault in result.faults],
        "verdict": None if result.verdict is None else [error_fields(result.text, each) for each in result.verdict],
        "length_offset": result.length_offset,
        "profile_hash": result.profile_hash,
        "error": result.error,
        "words": word_fields(result),
    }


def error_fields(text: str, error: MarkedError) -> dict[str, Any]:
    return {"span": list(error.span), "text": text[slice(*error.span)], "severity": error.severity, "note": error.note}


def error_note(text: str, error: MarkedError) -> str:
    """On one line. The note is a model's, and may hold anything."""
    words = text[slice(*error.span)]
    place = f'"{words}"' if words else "omission"
    return printable(" ".join((f"{place}: {error.note}" if error.note else place).split()))


def verdict_note(result: Result) -> str:
    """The judge's errors that remain, the major ones first."""
    errors = sorted(result.verdict or (), key=lambda error: error.severity != "major")
    return "; ".join(f"{error.severity}_error ({error_note(result.text, error)})" for error in errors)


def fault_note(result: Result) -> str:
    """Why a result is marked, for a person to read. Empty if it is not."""
    explained = {fault.name for fault in result.faults} | ({"major_error"} if result.verdict else set())
    notes = [f"{fault.name} ({fault.detail})" for fault in result.faults]
    marks = [mark for mark in result.degraded if mark not in explained]
    notes += [f"{mark} ({MARK_REASONS[mark]})" if mark in MARK_REASONS else mark for mark in marks]
    notes += [verdict_note(result)] * bool(result.degraded and result.verdict)
    return "; ".join(dict.fromkeys([*notes, *([result.error] if result.error else [])]))
