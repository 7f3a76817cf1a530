"""The list of formats, and which of them a file is in."""

import pkgutil
import re
from pathlib import Path
from typing import Any, NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_bytes, read_start
from syscomb.core.registry import Plugin, Registry
from syscomb.formats.contract import CatalogueFile, Languages
from syscomb.formats.json_lines import SUFFIXES as JSON_LINES_SUFFIXES


class FormatEntry(NamedTuple):
    reader: str | type[CatalogueFile[Any]]  # or MODULE:CLASS in this package, imported on first use
    suffixes: tuple[str, ...]
    start: str = "(?!)"  # a pattern for how such a file begins, whatever its name


def _plugin_entry(plugin: Plugin) -> FormatEntry:
    """A plugin is a reader, with its suffixes as an attribute."""
    reader = plugin.load_subclass(CatalogueFile)
    return FormatEntry(reader, tuple(getattr(reader, "suffixes", ())))


_PROLOG = r"(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\])?\s*>)*+"
_BUILT_IN = {
    "po": FormatEntry("catalogues.po:PoFile", (".po", ".pot"), r'(?:\s|#[^\n]*+)*+msg(?:id|ctxt) "'),
    "xliff": FormatEntry("catalogues.xliff:XliffFile", (".xlf", ".xliff"), _PROLOG + r"<(?:\w+:)?xliff\b"),
    "json": FormatEntry("catalogues.json_catalogue:JsonFile", (".json",)),
    "arb": FormatEntry("catalogues.arb:ArbFile", (".arb",)),
    "android": FormatEntry("catalogues.android:AndroidFile", (), _PROLOG + r"<resources\b"),
    "yaml": FormatEntry("catalogues.yaml_catalogue:YamlFile", (".yml", ".yaml")),
    "properties": FormatEntry("catalogues.properties:PropertiesFile", (".properties",)),
    "xcstrings": FormatEntry("catalogues.xcstrings:XcStringsFile", (".xcstrings",)),
    "strings": FormatEntry("catalogues.apple_strings:StringsFile", (".strings",)),
    "stringsdict": FormatEntry("catalogues.stringsdict:StringsDictFile", (".stringsdict",)),
    "resx": FormatEntry("catalogues.resx:ResxFile", (".resx", ".resw")),
    "qt": FormatEntry("catalogues.qt:QtFile", (), _PROLOG + r"<TS\b"),
    "fluent": FormatEntry("catalogues.fluent:FluentFile", (".ftl",)),
    "srt": FormatEntry("subtitles.subrip:SubRipFile", (".srt",), r"\s*\d+\s*\n\d+:\d\d:\d\d[,.]\d+ --> "),
    "vtt": FormatEntry("subtitles.web_vtt:WebVttFile", (".vtt",), r"WEBVTT\b"),
    "csv": FormatEntry("tables.delimited:DelimitedFile", (".csv",)),
    "tsv": FormatEntry("tables.delimited:DelimitedFile", (".tsv",)),
    "xlsx": FormatEntry("tables.xlsx:WorkbookFile", (".xlsx",)),
    "markdown": FormatEntry("documents.markdown:MarkdownFile", (".md", ".markdown", ".mkd", ".qmd", ".rmd")),
    "mdx": FormatEntry("documents.markdown:MdxFile", (".mdx",)),
    "html": FormatEntry(
        "documents.html:HtmlFile", (".html", ".htm", ".xhtml"), _PROLOG + r"(?i:<html\b)|\s*(?i:<!doctype html)"
    ),
    "docx": FormatEntry("documents.docx:DocxFile", (".docx",)),
}
CATALOGUES: Registry[FormatEntry] = Registry("syscomb.formats", _BUILT_IN, _plugin_entry)
_OTHER_NAMES = {"md": "markdown", "yml": "yaml", "ts": "qt", "ftl": "fluent", "text": "lines", "webvtt": "vtt"}
NAMES = ("lines", "jsonl", *CATALOGUES)

# By name, a pattern for the suffix and one for the start. A suffix alone proves nothing: out.ts may be Tsonga.
_LACKING = {
    "PDF": ("", r"%PDF-"),
    "RTF": ("", r"\{\\rtf"),
    "an old or encrypted Office format": ("", r"\xd0\xcf\x11\xe0"),
    "gettext's compiled MO": ("", r"\xde\x12\x04\x95|\x95\x04\x12\xde"),
    "{suffix}, which is a zip archive": ("", r"PK\x03\x04"),
    "TMX": ("", _PROLOG + r"<tmx\b"),
    "XML of this kind": ("", r"\s*<\?xml"),
    "{suffix}, which is markup": (r"\.(?:rst|adoc|asciidoc|tex|ipynb)$", ""),
    "SubStation Alpha": ("", r"\s*\[Script Info\]"),
    "{suffix}": (r"\.(?:ini|toml)", r"(?:\s|[#!;\[][^\n]*+)*+[^\s=]+\s*="),
}


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def named_by_suffix(path: Path) -> str | None:
    return next((name for name, listing in CATALOGUES.items() if suffix_of(path) in listing.suffixes), None)


def format_of(path: Path, given: str | None = None, start: str | None = None) -> str:
    """One of `NAMES`. A table may yet turn out to be lines, if it has no header. With `start`, no file is read."""
    if given:
        name = _OTHER_NAMES.get(given.lower(), given.lower())
        if name not in NAMES:
            raise SyscombError(f"there is no input format {given!r}; choose from {', '.join(NAMES)}")
        return name
    start, by_suffix = read_start(path) if start is None else start, named_by_suffix(path)
    if by_suffix == "json":
        return "jsonl" if not start.strip() or re.match(r'\s*\{[^\n]*"outputs"\s*:\s*[{[]', start) else "json"
    if by_suffix:
        return by_suffix
    if JSON_LINES_SUFFIXES.intersection(suffix.lower() for suffix in path.suffixes[-2:]):
        return "jsonl"
    if re.match(r'[ \t]*\{(?=")[^\n]*"outputs"', start):
        return "jsonl"
    for name, listing in CATALOGUES.items():
        if re.match(listing.start, start, re.DOTALL):
            return name
    for name, (suffix, pattern) in _LACKING.items():
        if re.match(suffix, suffix_of(path)) and re.match(pattern, start, re.DOTALL):
            raise SyscombError(
                f"{path}: is in a format that syscomb lacks: {name.format(suffix=suffix_of(path)[1:].upper())}; "
                "convert it to XLIFF, PO or a table, or give --input-format lines if it has one segment a line"
            )
    return "lines"


def open_catalogue(path: Path, format: str, wanted: Languages, data: bytes | None = None) -> CatalogueFile[Any]:
    listed = CATALOGUES[format].reader
    reader = pkgutil.resolve_name(f"syscomb.formats.{listed}") if isinstance(listed, str) else listed
    return reader(read_bytes(path) if data is None else data, path, wanted)


def open_if_table(path: Path, format: str, wanted: Languages, needs_ids: bool) -> CatalogueFile[Any] | None:
    """A file that is named .csv or .tsv, but has no header, holds one segment a line."""
    from syscomb.formats.tables.delimited import starts_with_header

    start = read_start(path).encode("latin-1").decode(errors="replace")
    return open_catalogue(path, format, wanted) if starts_with_header(start, needs_ids) else None
