"""The sheet for a reviewer: the marked results first, and then the rest from the riskiest on."""

import io
from collections.abc import Sequence
from tempfile import gettempdir

from syscomb.core.errors import SyscombError
from syscomb.core.records import Result, Segment, first_text
from syscomb.formats.results import fault_note

# With their widths.
_OWN_COLUMNS = {"id": 16, "source": 50, "result": 50, "faults": 30, "confidence": 12, "risk": 8, "context": 20}
_ENGINE_WIDTH = 40


def review_bytes(rows: Sequence[tuple[Segment, Result]]) -> bytes:
    from lxml.etree import SerialisationError

    try:
        return _workbook(rows)
    except SerialisationError as error:  # openpyxl writes each sheet to a temporary file first
        raise SyscombError(f"the review cannot be written in {gettempdir()} ({error}); make room there") from None


def _workbook(rows: Sequence[tuple[Segment, Result]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    from syscomb.formats.tables.xlsx import set_text

    engines = list(dict.fromkeys(name for segment, _ in rows for name in segment.outputs))
    book = Workbook(write_only=True)
    sheet = book.create_sheet("review")
    sheet.freeze_panes = "A2"
    for number, width in enumerate([*_OWN_COLUMNS.values(), *[_ENGINE_WIDTH] * len(engines)], 1):
        sheet.column_dimensions[get_column_letter(number)].width = width
    wrapped = Alignment(wrap_text=True, vertical="top")

    def cell(value: str | float) -> object:
        made = WriteOnlyCell(sheet, None if isinstance(value, str) else value)
        made.alignment = wrapped
        if isinstance(value, str):
            set_text(made, value)
        return made

    header = [cell(name) for name in (*_OWN_COLUMNS, *engines)]
    for each in header:
        each.font = Font(bold=True)  # type: ignore[attr-defined]
    sheet.append(header)
    for segment, result in sorted(rows, key=lambda pair: _urgency(pair[1])):
        values: list[str | float] = [segment.id or "", segment.source or "", result.text, fault_note(result)]
        values += [
            round(result.confidence, 3),
            result.risk if segment.outputs or result.risk else "",  # a text kept from an earlier run has no estimate
            segment.options.context or "",
        ]
        values += [first_text(segment.outputs.get(name, "")) for name in engines]
        sheet.append(list(map(cell, values)))
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def _urgency(result: Result) -> tuple[bool, float]:
    return result.status == "ok", -result.risk
