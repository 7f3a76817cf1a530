"""Writes a sheet for a reviewer. Every text stays a text, whatever it starts with."""

import io
from collections.abc import Iterable, Sequence
from tempfile import gettempdir

from syscomb.core.errors import SyscombError

Row = Sequence[str | float]


def workbook_bytes(columns: Iterable[tuple[str, int]], rows: Iterable[Row]) -> bytes:
    """Each column is a heading and a width."""
    from lxml.etree import SerialisationError

    try:
        return _workbook(list(columns), rows)
    except SerialisationError as error:  # openpyxl writes each sheet to a temporary file first
        raise SyscombError(f"the review cannot be written in {gettempdir()} ({error}); make room there") from None


def _workbook(columns: Sequence[tuple[str, int]], rows: Iterable[Row]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    from syscomb.formats.tables.xlsx import set_text

    book = Workbook(write_only=True)
    sheet = book.create_sheet("review")
    sheet.freeze_panes = "A2"
    for number, (_, width) in enumerate(columns, 1):
        sheet.column_dimensions[get_column_letter(number)].width = width
    wrapped = Alignment(wrap_text=True, vertical="top")

    def cell(value: str | float) -> object:
        made = WriteOnlyCell(sheet, None if isinstance(value, str) else value)
        made.alignment = wrapped
        if isinstance(value, str):
            set_text(made, value)
        return made

    header = [cell(name) for name, _ in columns]
    for each in header:
        each.font = Font(bold=True)  # type: ignore[attr-defined]
    sheet.append(header)
    for row in rows:
        sheet.append(list(map(cell, row)))
    book.save(stream := io.BytesIO())
    return stream.getvalue()
