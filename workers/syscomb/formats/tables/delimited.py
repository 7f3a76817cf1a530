"""CSV and TSV."""

import csv
import io
import re
from itertools import islice
from typing import Self

from syscomb.core.files import decode_text
from syscomb.core.limits import MAX_SEGMENT_BYTES
from syscomb.formats.known import suffix_of
from syscomb.formats.tables.headings import TITLE_ROWS, Rows, header_row, role_of
from syscomb.formats.tables.table import TableFile

_SEPARATORS = ",;\t|"
# A spreadsheet takes this for a formula, unless an apostrophe stands before it. A number is none.
_FORMULA = re.compile(r"\s*+(?![-+][\d.,]*+%?\s*+\Z)([-+=@])")
# What makes a formula do something: a function, a cell's address, or a call to another program.
_ACTIVE = re.compile(r"[-+=@&*/^(,;]\s*+(?:[A-Za-z][\w.]*+\(|\$?[A-Za-z]{1,3}\$?\d++\b)|\|[^|!]*+!")


class DelimitedFile(TableFile):
    def _read_grids(self, data: bytes) -> dict[str, Rows]:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_SEGMENT_BYTES))
        text, self._layout = decode_text(data, self.path)
        separators = "\t" * (suffix_of(self.path) == ".tsv") + _SEPARATORS
        self._separator = max(separators, key=lambda separator: _fitness(text, separator))
        self._rows = self._parse(text)
        self._bare: set[str] = set()  # what an existing target has without an apostrophe
        return {
            "": [
                [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell for cell in row]
                for row in self._rows
            ]
        }

    def _parse(self, text: str) -> Rows:
        padded = bool(re.match(rf"[^\n]*\w{re.escape(self._separator)} +\w", text))  # as in "id, source"
        reader = csv.reader(io.StringIO(text), delimiter=self._separator, skipinitialspace=padded, strict=True)
        self._quotes = True
        try:
            return list(reader)
        except csv.Error as error:
            if self._separator != "\t":
                raise self._refusal(f"line {reader.line_num} is not valid CSV ({error}); mend its quotes") from None
        self._quotes = False  # programs write TSV with quotation marks as mere text
        return [line.split("\t") for line in text.removesuffix("\n").split("\n")]

    def keep_header(self, earlier: Self) -> None:
        super().keep_header(earlier)
        self._bare = {cell for row in earlier._rows for cell in row if _FORMULA.match(cell)}

    def dump(self) -> bytes:
        rows = self._rows + [[] for _ in self.grids[""][len(self._rows) :]]
        source = next((sheet.columns.get("source", sheet.columns.get("target")) for sheet in self._sheets), None)
        originals = ["" if source is None else "".join(cells[source : source + 1]) for cells in rows]
        for _, row, column, text in self.changes:
            rows[row] += [""] * (column + 1 - len(rows[row]))
            rows[row][column] = text if text in self._bare else _as_text(text, originals[row])
        for sheet in self._sheets:
            for row_cells in filter(None, rows[sheet.header :]):
                row_cells += [""] * (len(rows[sheet.header]) - len(row_cells))
        if not self._quotes and not any(re.search(r"[\t\r\n]", text) for *_, text in self.changes):
            return self._layout.encode("".join("\t".join(cells) + "\n" for cells in rows))
        written = io.StringIO()
        csv.writer(written, delimiter=self._separator, lineterminator=self._layout.line_end).writerows(rows)
        return self._layout._replace(line_end="\n").encode(written.getvalue())


def _as_text(text: str, source: str) -> str:
    """Where the source starts alike with no apostrophe, the file is for a program, which would show one."""
    if not (start := _FORMULA.match(text)) or text == source:
        return text
    return text if source.lstrip().startswith(start[1]) and not _ACTIVE.search(text) else f"'{text}"


def starts_with_header(text: str, of_ids: bool) -> bool:
    """One that names no column of ids or sources counts only if the rows below it are as wide."""
    rows = _first_rows(text, max(_SEPARATORS, key=lambda separator: _fitness(text, separator)))
    if (header := header_row(rows)) is None or len(rows[header]) < 2:
        return False
    roles = set(map(role_of, rows[header]))
    is_even = len({len(row) for row in rows[header:] if row}) == 1
    return "id" in roles or (not of_ids and ("source" in roles or is_even))


def _first_rows(text: str, separator: str) -> Rows:
    try:
        return list(islice(csv.reader(io.StringIO(text[:65536], None), delimiter=separator), 2 * TITLE_ROWS))
    except csv.Error:
        return []


def _fitness(text: str, separator: str) -> tuple[int, int]:
    """How many headings are known with this separator, and how many rows are as wide as the widest."""
    rows = _first_rows(text, separator)
    header = header_row(rows)
    # A separator inside one text is none, whatever stands before it.
    is_header = header is not None and len(rows[header]) > 1 and (not header or sum(len(row) > 1 for row in rows) > 1)
    known = 1 + sum(map(bool, map(role_of, rows[header or 0]))) if is_header else 0
    widths = [len(row) for row in rows if len(row) > 1]
    return known, widths.count(max(widths, default=0))
