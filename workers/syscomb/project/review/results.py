"""The sheet for a reviewer: the marked results first, and then the rest from the riskiest on."""

from collections.abc import Sequence

from syscomb.core.records import Result, Segment, first_text
from syscomb.formats.results import fault_note, verdict_note
from syscomb.project.review.workbook import Row, workbook_bytes

# With their widths.
_OWN_COLUMNS = {"id": 16, "source": 50, "result": 50, "faults": 30, "confidence": 12, "risk": 8, "context": 20}
_ENGINE_WIDTH = 40


def review_bytes(rows: Sequence[tuple[Segment, Result]]) -> bytes:
    engines = list(dict.fromkeys(name for segment, _ in rows for name in segment.outputs))

    def row(segment: Segment, result: Result) -> Row:
        risk: float | str = (
            result.risk if segment.outputs or result.risk else ""
        )  # a text kept from an earlier run has no estimate
        texts = segment.id or "", segment.source or "", result.text, fault_note(result) or verdict_note(result)
        outputs = (first_text(segment.outputs.get(name, "")) for name in engines)
        return [*texts, round(result.confidence, 3), risk, segment.options.context or "", *outputs]

    columns = [*_OWN_COLUMNS.items(), *((name, _ENGINE_WIDTH) for name in engines)]
    return workbook_bytes(columns, (row(*pair) for pair in sorted(rows, key=lambda pair: _urgency(pair[1]))))


def _urgency(result: Result) -> tuple[bool, float]:
    return result.status == "ok", -result.risk
