"""Excel's workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import openpyxl
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape

from syscomb.core.errors import SyscombError
from syscomb.core.limits import MAX_CATALOGUE_BYTES
from syscomb.formats.contract import Unit
from syscomb.formats.tables.headings import Rows
from syscomb.formats.tables.table import MAX_CELLS, Sheet, TableFile
from syscomb.formats.tables.xlsx_parts import FORMULA_STARTS, Package, Position

CELL_CHARACTERS = 32_767  # Excel's limit
_MAX_ROWS, _MAX_COLUMNS = 1 << 20, 1 << 14  # likewise
_MAX_PACKING = 100  # real sheets pack 5 to 30 times
_SMALL_BYTES = 1 << 20


class WorkbookFile(TableFile):
    binary = True
    longest_text = CELL_CHARACTERS
    _earlier: "WorkbookFile | None" = None

    def _read_grids(self, data: bytes) -> dict[str, Rows]:
        """A formula counts as the value that was last shown for it."""
        self._data = data
        grids: dict[str, Rows] = {}
        cells = 0
        with self._explaining_errors():
            self._check_archive()
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs state them wrongly
                grids[sheet.title] = []
                for values in sheet.iter_rows(values_only=True):
                    if (cells := cells + 1 + len(values)) > MAX_CELLS:
                        raise self._refusal(f"has over {MAX_CELLS:,} cells; split it")
                    if len(grids[sheet.title]) == _MAX_ROWS:
                        raise self._refusal(f"has over {_MAX_ROWS:,} rows, which no spreadsheet can; save it anew")
                    grids[sheet.title].append(list(map(_as_text, values)))
            package = Package(data)
            self._layouts = {title: package.layout(title) for title in grids}
        return grids

    def _check_archive(self) -> None:
        """zipfile unpacks no more than a member's stated size."""
        with zipfile.ZipFile(io.BytesIO(self._data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if size > min(MAX_CATALOGUE_BYTES, max(_MAX_PACKING * len(self._data), _SMALL_BYTES)):
                raise self._refusal(f"unpacks to {size >> 20} MiB, as a zip bomb does; split it, or save it as CSV")
            if any(b"<!ENTITY" in archive.read(member) for member in archive.infolist()):
                raise self._refusal("has XML entities of its own, which are not read; save it anew")

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):  # of styles that it does not know
                yield
        except SyscombError:
            raise
        except Exception as error:  # openpyxl lets through whatever a damaged part causes
            raise self._refusal(f"is not a whole XLSX workbook ({str(error)[:80]}); save it anew") from None

    def originals(self) -> list[Unit]:
        units = super().originals()
        for unit, (sheet, row) in self._found.values():
            if unit.state == "open" and len(unit.original) > CELL_CHARACTERS:
                raise self._refusal(f"row {row + 1} of {sheet.title!r} is too long for a cell; split it, or use CSV")
        for sheet in self._sheets:
            for (row, column), has_value in self._layouts[sheet.title].formulas.items():
                if column == sheet.columns["source"] and row > sheet.header and not has_value:
                    raise self._refusal(
                        f"the formula in {get_column_letter(column + 1)}{row + 1} of {sheet.title!r} has no stored "
                        "value; open the workbook in a spreadsheet program, and save it"
                    )
        return units

    def _locked_rows(self, sheet: Sheet) -> set[int]:
        """A formula is never overwritten, and nobody would see a text under a merged cell, as in a heading row."""
        merged, formulas = self._layouts[sheet.title]
        if (column := sheet.columns.get("target")) is None:
            column = self._free_column(sheet) if merged else -1
        locked, done = {row for row, own in formulas if own == column}, 0
        for rows, columns in sorted(merged, key=lambda each: each.rows.start):
            if column in columns:
                locked.update(range(max(rows.start + (column == columns.start), done), min(rows.stop, len(sheet.rows))))
                done = max(done, rows.stop)
        return locked

    def _free_column(self, sheet: Sheet) -> int:
        """Beyond the formulas too, and beyond merged cells that stand beside the table."""
        layout = self._layouts[sheet.title]
        free = width = max([super()._free_column(sheet), *(column + 1 for _, column in layout.formulas)])
        for rows, columns in sorted(layout.merged, key=lambda merged: merged.columns.start):
            if columns.start <= free and rows.stop > sheet.header and (columns.start >= width or len(rows) > 1):
                free = max(free, columns.stop)
        if free >= _MAX_COLUMNS - 1:
            raise self._refusal(f"has no free column in {sheet.title!r}; delete or unmerge the cells on its right")
        return free

    def keep_header(self, earlier: Self) -> None:
        super().keep_header(earlier)
        self._earlier = earlier

    def dump(self) -> bytes:
        base, changes = self, {title: dict[Position, str]() for title in self.grids}
        for title, row, column, text in self.changes:
            changes[title][row, column] = text
        if self._earlier and (differences := self._differences(self._earlier)) is not None:
            base, changes = self._earlier, differences
        with self._explaining_errors():
            package = Package(base._data)
            for title, texts in changes.items():
                if texts := {
                    at: _storable(text) for at, text in texts.items() if at not in base._layouts[title].formulas
                }:
                    package.write(title, texts)
            if any(changes.values()) and any(layout.formulas for layout in base._layouts.values()):
                package.recalculate_on_opening()
            return package.dump()

    def _differences(self, earlier: "WorkbookFile") -> dict[str, dict[Position, str]] | None:
        """What makes an existing target into this table, so that its colours, comments and formulas can stay.

        None if its rows, columns or formulas are no longer this table's.
        """
        for _, (sheet, row) in earlier._found.values():
            own = next((each for each in self._sheets if each.title == sheet.title), None)
            key = sheet.columns.get("id", sheet.columns.get("source"))
            if own is None or row >= len(own.rows) or own.cell(row, key) != sheet.cell(row, key):
                return None
            if any(
                theirs and theirs != own.cell(sheet.header, at) for at, theirs in enumerate(sheet.rows[sheet.header])
            ):
                return None
        differences: dict[str, dict[Position, str]] = {}
        for title, rows in self.grids.items():
            if title not in earlier.grids:
                return None
            theirs = earlier.grids[title]
            differences[title] = {
                (row, column): text
                for row, cells in enumerate(rows)
                for column, text in enumerate(cells)
                if text != "".join(theirs[row][column : column + 1] if row < len(theirs) else ())
            }
            formulas, own_formulas = earlier._layouts[title].formulas.keys(), self._layouts[title].formulas.keys()
            if formulas & differences[title].keys() or own_formulas - formulas:
                return None
        return differences


def set_text(cell: Any, text: str) -> None:
    """Into a cell of openpyxl's: as text, whatever it starts with, and still when someone edits the cell."""
    cell.value = _storable(text) or None
    if text:
        cell.data_type = "s"
    if text.startswith(FORMULA_STARTS):
        cell.quotePrefix = True


def _storable(text: str) -> str:
    """A text that is too long, such as a note, shows that it was cut."""
    text = text if len(text) <= CELL_CHARACTERS else text[: CELL_CHARACTERS - 1] + "…"
    return re.sub(
        r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)", lambda match: f"_x{ord(match[0]):04X}_", text
    )


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return unescape(value).replace("\r\n", "\n")
    return "" if value is None else str(int(value) if isinstance(value, float) and value.is_integer() else value)
