"""A project's review as a workbook: out to a reviewer, and back."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_bytes
from syscomb.formats.contract import Languages
from syscomb.formats.tables.xlsx import WorkbookFile
from syscomb.project.lock import digest
from syscomb.project.review.units import Correction, ReviewUnit
from syscomb.project.review.workbook import Row, workbook_bytes

# With their widths. The heading of the last is the format's version.
_COLUMNS = {"file": 22, "language": 9, "id": 22, "source": 50, "result": 50, "approved": 10, "faults": 35, "risk": 7}
_COLUMNS |= {"context": 25, "alternatives": 50, "state 1": 12}
_NEEDED = "file", "id", "result", "state 1"
_NOT_APPROVED = "", "no", "n", "false", "0", "-"


class _Cells(WorkbookFile):
    """Only its cells are wanted: a row is no unit of its own."""

    def _load(self, data: bytes) -> None:
        self.grids = self._read_grids(data)


def sheet_bytes(units: Sequence[ReviewUnit]) -> bytes:
    rows: Iterable[Row] = (
        [*unit[:5], "", unit.faults, unit.risk, unit.context, "\n".join(unit.alternatives), unit.seen] for unit in units
    )
    return workbook_bytes(_COLUMNS.items(), rows)


def read_corrections(path: Path) -> list[Correction]:
    """The rows whose result was edited, or that are approved. Rows and columns may be in any order."""
    corrections, has_sheet = [], False
    for rows in _Cells(read_bytes(path), path, Languages()).grids.values():
        headings = [[cell.strip().lower() for cell in row] for row in rows[:20]]
        for start, header in [(at, each) for at, each in enumerate(headings, 1) if set(_NEEDED) <= set(each)][:1]:
            has_sheet = True
            for cells in (dict(zip(header, row, strict=False)) for row in rows[start:]):
                file, key, text, seen = (cells.get(name, "") for name in _NEEDED)
                is_edited = not any(seen.strip().endswith(digest(each)) for each in (text, text.replace("\r\n", "\n")))
                if (file or key) and (is_edited or cells.get("approved", "").strip().lower() not in _NOT_APPROVED):
                    corrections.append(Correction(file.strip(), key.strip(), text.replace("\r\n", "\n"), seen.strip()))
    if not has_sheet:
        raise SyscombError(f"{path}: lacks one of the columns {', '.join(_NEEDED)}; give a sheet from `review export`")
    return corrections
