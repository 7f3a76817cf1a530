"""A result as a line of text or of JSON, and its marks in words."""

import json
from typing import Any, Literal

from syscomb.core.records import Result, word_fields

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
        "length_offset": result.length_offset,
        "profile_hash": result.profile_hash,
        "error": result.error,
        "words": word_fields(result),
    }


def fault_note(result: Result) -> str:
    """Why a result is marked, for a person to read. Empty if it is not."""
    explained = {fault.name for fault in result.faults}
    notes = [f"{fault.name} ({fault.detail})" for fault in result.faults]
    marks = [mark for mark in result.degraded if mark not in explained]
    notes += [f"{mark} ({MARK_REASONS[mark]})" if mark in MARK_REASONS else mark for mark in marks]
    return "; ".join(dict.fromkeys([*notes, *([result.error] if result.error else [])]))
