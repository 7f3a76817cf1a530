"""What CSV, TSV and XLSX share: a header that says what each column is, and a unit in each row below it."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from syscomb.core.language_tags import fallbacks
from syscomb.formats.contract import NOTE_MARK, CatalogueFile, Unit, language_or_none
from syscomb.formats.tables.headings import Rows, header_row, named_language, role_of


@dataclass
class Sheet:
    title: str
    rows: Rows
    header: int
    columns: dict[str, int] = field(default_factory=dict)  # by role
    others: dict[str, int] = field(default_factory=dict)  # the columns of text that have no role, by heading

    def cell(self, row: int, column: int | None) -> str:
        return self.rows[row][column] if column is not None and column < len(self.rows[row]) else ""


Cell = tuple[Sheet, int]  # a row

MAX_CELLS = 5_000_000


class TableFile(CatalogueFile[Cell]):
    """The subclasses read and write the cells."""

    grids: dict[str, Rows]  # by the sheet's title

    @abstractmethod
    def _read_grids(self, data: bytes) -> dict[str, Rows]: ...

    def _load(self, data: bytes) -> None:
        self.grids = self._read_grids(data)
        self._most_cells = max(MAX_CELLS, len(data))  # a larger file has room for more
        self.changes: list[tuple[str, int, int, str]] = []  # sheet, row, column and text

    @property
    def is_document(self) -> bool:
        return True

    def line(self, unit_id: str) -> int | None:
        """The row, as a spreadsheet numbers it."""
        return self._found[unit_id][1][1] + 1

    @cached_property
    def _sheets(self) -> list[Sheet]:
        sheets = [
            self._describe(Sheet(title, rows, header))
            for title, rows in self.grids.items()
            if (header := header_row(rows)) is not None
        ]
        return [sheet for sheet in sheets if {"id", "source"} & sheet.columns.keys()] or sheets[:1]

    def _describe(self, sheet: Sheet) -> Sheet:
        headings, body = sheet.rows[sheet.header], list(filter(None, sheet.rows[sheet.header + 1 :]))
        if len(headings) * len(body) > self._most_cells:
            raise self._refusal(f"has over {MAX_CELLS:,} cells, with the empty ones; delete some columns, or split it")
        worded = {column for row in body for column, cell in enumerate(row) if cell and re.search(r"[^\W\d]", cell)}
        for column, (heading, role) in enumerate(zip(headings, self._roles(headings), strict=True)):
            if role and role not in sheet.columns:
                sheet.columns[role] = column
            elif not role and heading.strip() and column in worded:
                if sheet.others.setdefault(heading.strip(), column) != column:
                    raise self._refusal(f"has two columns named {heading.strip()!r}; rename one")
        return sheet

    def _roles(self, headings: list[str]) -> list[str | None]:
        """A column in another language than the target's is no target, whatever else its heading says."""
        roles = list(map(role_of, headings))
        if not any(self.wanted):
            return roles
        for column, heading in enumerate(headings):
            if roles[column] == "faults" and named_language(heading, self.wanted) not in (None, self.wanted.target):
                roles[column] = "unread"
        tags = [
            language_or_none(heading) or named_language(heading, self.wanted) if role in (None, "target") else None
            for heading, role in zip(headings, roles, strict=True)
        ]
        if self.wanted.target:
            roles = ["unread" if role and tag else role for role, tag in zip(roles, tags, strict=True)]
        for side, wanted in zip(("source", "target"), self.wanted, strict=True):
            nearest = [*fallbacks(wanted), *(tag for tag in tags if tag and wanted in fallbacks(tag))] if wanted else []
            if found := next((tag for tag in nearest if tag in tags), None):
                roles[tags.index(found)] = side
        return roles

    def originals(self) -> list[Unit]:
        self._find_column("source")
        return self.units()

    def _find_column(self, role: str) -> None:
        """Where no heading names it, it is the only column of text that is left."""
        for sheet in self._checked():
            if role not in sheet.columns:
                if len(sheet.others) != 1:
                    raise self._refusal(f'has no column named "{role}", nor one for the {role} language; name one so')
                sheet.columns[role] = sheet.others.popitem()[1]

    def engine_columns(self) -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = {}
        if not any(sheet.others for sheet in self._checked()):
            return found
        for key, (_, (sheet, row)) in self._found.items():
            for name, column in sheet.others.items():
                found.setdefault(name, {})[key] = sheet.cell(row, column)
        return found

    def texts(self) -> dict[str, str]:
        self._find_column("target")
        return super().texts()

    def references(self) -> dict[str, str]:
        for sheet in self._checked():
            if "reference" in sheet.columns:
                sheet.columns["target"] = sheet.columns["reference"]
        return self.texts()

    def _checked(self) -> list[Sheet]:
        if not self._sheets:
            raise self._refusal(
                'has no header; name the columns, as in "id" and "source", or give --input-format lines'
            )
        return self._sheets

    def _scan(self) -> Iterator[tuple[Unit, Cell]]:
        for sheet in self._checked():
            width, locked = len(sheet.rows[sheet.header]), self._locked_rows(sheet)
            filled = [row for row in range(sheet.header + 1, len(sheet.rows)) if any(map(str.strip, sheet.rows[row]))]
            for number, row in enumerate(filled, 1):
                if not self.binary and any(map(str.strip, sheet.rows[row][width:])):
                    raise self._refusal(f"row {row + 1} has more cells than the header; quote those with separators")
                cells = {role: sheet.cell(row, column) for role, column in sheet.columns.items()}
                limit = cells.get("limit", "").strip()
                if limit and not re.fullmatch(r"\d{1,9}(?:[.,]0{1,2})?", limit):
                    raise self._refusal(f"row {row + 1} has the limit {limit[:40]!r}; give a whole number")
                unit = Unit(
                    f"{sheet.title}|" * (len(self._sheets) > 1) + (cells.get("id", "").strip() or str(number)),
                    cells.get("target", ""),
                    cells.get("source"),
                    "locked" if row in locked else "translated" if cells.get("target", "").strip() else "open",
                    context=cells.get("context", ""),
                    note=cells.get("note", ""),
                    limit=int(re.split("[.,]", limit)[0]) if limit else None,
                    document=cells.get("document"),
                    flagged=cells.get("faults", "").startswith(NOTE_MARK),
                )
                yield unit, (sheet, row)

    def _locked_rows(self, sheet: Sheet) -> set[int]:
        """Those whose target must not be written."""
        return set()

    def _free_column(self, sheet: Sheet) -> int:
        """The first to the right of all text."""
        return 1 + max(column for row in sheet.rows[sheet.header :] for column, cell in enumerate(row) if cell)

    def _put(self, place: Cell, text: str, fault: str) -> None:
        sheet, row = place
        self._set(sheet, row, self._column(sheet, "target"), text)
        if fault or "faults" in sheet.columns:
            self._set(sheet, row, self._column(sheet, "faults"), fault and NOTE_MARK + fault)

    def _keep(self, place: Cell, earlier: Self, theirs: Cell, fault: str) -> Cell:
        (sheet, row), (their_sheet, their_row) = place, theirs
        self._put(place, their_sheet.cell(their_row, their_sheet.columns.get("target")), fault)
        if not fault and (noted := their_sheet.cell(their_row, their_sheet.columns.get("faults"))):
            self._set(sheet, row, self._column(sheet, "faults"), noted)
        return place

    def keep_header(self, earlier: Self) -> None:
        """Its other columns, such as other languages and remarks, wherever this table has no text of its own."""
        self.originals()
        for their_sheet in earlier._checked():
            sheet = self._counterpart(their_sheet)
            if sheet.title != their_sheet.title and len(earlier._sheets) > 1:
                continue
            for column, heading in enumerate(their_sheet.rows[their_sheet.header]):
                role = next((name for name, at in their_sheet.columns.items() if at == column), None)
                if heading.strip() and role not in (*sheet.columns, "id", "source", "limit", "context"):
                    added = self._headed(sheet, heading)
                    if role in ("target", "faults"):
                        sheet.columns[role] = added
        theirs = {earlier._row_key(unit, place): place for unit, place in earlier._found.values()}
        for unit, (sheet, row) in self._found.values():
            if found := theirs.get(self._row_key(unit, (sheet, row))):
                own = {found[0].columns.get(role) for role in ("id", "source", "target", "faults", "limit", "context")}
                for column, heading in enumerate(found[0].rows[found[0].header]):
                    text = found[0].cell(found[1], column)
                    if text and heading.strip() and column not in own:
                        if not sheet.cell(row, mine := self._headed(sheet, heading)):
                            self._set(sheet, row, mine, text)

    def _counterpart(self, theirs: Sheet) -> Sheet:
        return next((each for each in self._sheets if each.title == theirs.title), self._sheets[0])

    def _row_key(self, unit: Unit, place: Cell) -> str:
        """Without ids, rows are numbered, and a row that is added would shift the rest."""
        return unit.id if "id" in place[0].columns else unit.original

    def _keep_extra(self, earlier: Self, place: Cell) -> None:
        theirs, row = place
        sheet = self._counterpart(theirs)
        self._adopt(earlier, place)
        for column, heading in enumerate(theirs.rows[theirs.header]):
            if column not in theirs.columns.values() and heading.strip() and (text := theirs.cell(row, column)):
                self._set(sheet, len(sheet.rows) - 1, self._headed(sheet, heading), text)

    def _headed(self, sheet: Sheet, heading: str) -> int:
        """The column with this heading. One that is lacking is added."""
        if heading not in sheet.rows[sheet.header]:
            self._set(sheet, sheet.header, self._free_column(sheet), heading)
        return sheet.rows[sheet.header].index(heading)

    def _adopt(self, other: Self, place: Cell) -> None:
        theirs, row = place
        sheet = self._counterpart(theirs)
        sheet.rows.append([])
        for role, column in theirs.columns.items():
            self._set(sheet, len(sheet.rows) - 1, self._column(sheet, role), theirs.cell(row, column))

    def _column(self, sheet: Sheet, role: str) -> int:
        """One that is lacking is added. Where columns are named for their languages, so is this one."""
        if role not in sheet.columns:
            source = sheet.cell(sheet.header, sheet.columns.get("source"))
            language = self.wanted.target if not role_of(source) and language_or_none(source) else None
            heading = {"target": language, "faults": f"faults ({language})"}.get(role) if language else None
            sheet.columns[role] = self._free_column(sheet)
            self._set(sheet, sheet.header, sheet.columns[role], heading or role)
        return sheet.columns[role]

    def _set(self, sheet: Sheet, row: int, column: int, text: str) -> None:
        sheet.rows[row] += [""] * (column + 1 - len(sheet.rows[row]))
        sheet.rows[row][column] = text
        self.changes.append((sheet.title, row, column, text))
