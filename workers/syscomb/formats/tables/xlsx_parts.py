"""Writes texts into a workbook's own XML. All else stays as it is: formulas with their values, charts and shapes."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import NamedTuple

from lxml import etree
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter, range_boundaries

from syscomb.formats.xml_files import Element, safe_parser

Position = tuple[int, int]  # row and column, from 0

FORMULA_STARTS = ("=", "+", "-", "@")
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")  # in the schema's order
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class MergedRange(NamedTuple):
    rows: range
    columns: range


class SheetLayout(NamedTuple):
    merged: list[MergedRange]
    formulas: dict[Position, bool]  # whether each has a stored value


class Package:
    """The parts of a workbook. Their namespaces differ between its strict and its usual form."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._changed: dict[str, Element] = {}
        self._book = next(path for kind, path in self._related("").values() if kind == "officeDocument")
        related = self._related(self._book)
        self._styles = next((path for kind, path in related.values() if kind == "styles"), None)
        self._sheets = {
            sheet.get("name"): related[value][1]
            for sheet in self._read(self._book).iter("{*}sheet")
            for name, value in sheet.items()
            if name.endswith("}id") and value in related
        }
        self._quoted_styles: dict[int, str] = {}

    def _read(self, path: str) -> Element:
        return etree.fromstring(self._archive.read(path), safe_parser())

    def _edit(self, path: str) -> Element:
        if path not in self._changed:
            self._changed[path] = self._read(path)
        return self._changed[path]

    def _related(self, path: str) -> dict[str, tuple[str, str]]:
        """By id, the kind and the path of each part that this one refers to."""
        folder, name = posixpath.split(path)
        return {
            each.get("Id"): (
                posixpath.basename(each.get("Type")),
                posixpath.normpath(posixpath.join(folder, each.get("Target"))).lstrip("/"),
            )
            for each in self._read(posixpath.join(folder, "_rels", f"{name}.rels")).iter("{*}Relationship")
        }

    def layout(self, title: str) -> SheetLayout:
        layout = SheetLayout([], {})
        if not re.search(rb"[<:](?:f|mergeCell)[\s/>]", self._archive.read(self._sheets[title])):
            return layout
        sheet = self._read(self._sheets[title])
        for merged in sheet.iter("{*}mergeCell"):
            left, top, right, bottom = range_boundaries(merged.get("ref"))  # a whole row or column lacks two
            layout.merged.append(
                MergedRange(range((top or 1) - 1, bottom or 1 << 20), range((left or 1) - 1, right or 1 << 14))
            )
        for number, row in _rows(sheet):
            for column, cell in _cells(row):
                if cell.find("{*}f") is not None:
                    value = cell.findtext("{*}v")
                    layout.formulas[number, column] = bool(value) or (value == "" and cell.get("t") == "str")
        return layout

    def write(self, title: str, texts: Mapping[Position, str]) -> None:
        sheet = self._edit(self._sheets[title])
        data, space = sheet.find("{*}sheetData"), sheet.tag.removesuffix("worksheet")
        rows, by_row = dict(_rows(sheet)), dict[int, dict[int, str]]()
        for (number, column), text in texts.items():
            by_row.setdefault(number, {})[column] = text
        for number, own in by_row.items():
            if number not in rows:
                rows[number] = etree.SubElement(data, space + "row")
            cells = dict(_cells(rows[number]))
            for column, text in own.items():
                if column not in cells:
                    cells[column] = etree.SubElement(rows[number], space + "c")
                self._set(cells[column], text)
            rows[number].attrib.pop("spans", None)
            for column, cell in sorted(cells.items()):
                cell.set("r", f"{get_column_letter(column + 1)}{number + 1}")
                rows[number].append(cell)
            rows[number].extend(rows[number].findall("{*}extLst"))
        for number, row in sorted(rows.items()):
            row.set("r", str(number + 1))
            data.append(row)
        if (dimension := sheet.find("{*}dimension")) is not None:
            width = 1 + max(column for row in rows.values() for column, _ in _cells(row))
            dimension.set("ref", f"A1:{get_column_letter(width)}{max(rows) + 1}")

    def _set(self, cell: Element, text: str) -> None:
        """As text, whatever it starts with, and still when someone edits the cell."""
        del cell[:]
        cell.attrib.pop("t", None)
        if text:
            cell.set("t", "inlineStr")
            space = cell.tag.removesuffix("c")
            etree.SubElement(etree.SubElement(cell, space + "is"), space + "t", {_XML_SPACE: "preserve"}).text = text
        if text.startswith(FORMULA_STARTS) and self._styles:
            style = int(cell.get("s", 0))
            if style not in self._quoted_styles:
                styles = self._edit(self._styles).find("{*}cellXfs")
                styles.append(deepcopy(styles[style]))
                styles[-1].set("quotePrefix", "1")
                styles.set("count", str(len(styles)))
                self._quoted_styles[style] = str(len(styles) - 1)
            cell.set("s", self._quoted_styles[style])

    def recalculate_on_opening(self) -> None:
        """A formula may refer to a cell that was written."""
        book = self._edit(self._book)
        if (settings := book.find("{*}calcPr")) is None:
            settings = book.makeelement(book.tag.removesuffix("workbook") + "calcPr")
            list(book.iterchildren(*(f"{{*}}{name}" for name in _BEFORE_CALCULATION)))[-1].addnext(settings)
        settings.set("fullCalcOnLoad", "1")

    def dump(self) -> bytes:
        written = io.BytesIO()
        with zipfile.ZipFile(written, "w") as archive:
            for member in self._archive.infolist():
                if (root := self._changed.get(member.filename)) is None:
                    data = self._archive.read(member)
                else:
                    data = etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)
                archive.writestr(zipfile.ZipInfo(member.filename, member.date_time), data, zipfile.ZIP_DEFLATED)
        return written.getvalue()


def _rows(sheet: Element) -> Iterator[tuple[int, Element]]:
    """A row or a cell that does not give its place follows the last."""
    number = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        yield number - 1, row


def _cells(row: Element) -> Iterator[tuple[int, Element]]:
    column = 0
    for cell in row.iterchildren("{*}c"):
        column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
        yield column - 1, cell
