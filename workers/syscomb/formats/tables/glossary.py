"""Reads a glossary's pairs of terms from a table or from TBX."""

import logging
import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_bytes
from syscomb.core.language_tags import bare, fallbacks
from syscomb.formats.contract import Languages, language_or_none
from syscomb.formats.known import open_catalogue, suffix_of
from syscomb.formats.tables.headings import TITLE_ROWS, Rows, named_language, role_of
from syscomb.formats.tables.table import TableFile
from syscomb.text.languages.cldr import is_known, likely_script, same_language

Pair = tuple[str, str]
Choose = Callable[[list[str], str], Pair]  # from a glossary's languages and its first, the source's and the target's

_LOG = logging.getLogger("syscomb")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_REJECTED = ("deprecated", "superseded", "notrecommended")  # as an administrativeStatus starts


class _Terms(NamedTuple):
    pairs: list[Pair]
    origin: str  # where they were read, for the user
    language: str | None = None
    is_labelled: bool = True  # by a header, or by languages in its rows


class _Choice(NamedTuple):
    """Which of a glossary's languages are wanted."""

    path: Path
    wanted: Languages
    likely: str | None

    def among(self, languages: list[str], first: str) -> Pair:
        """The glossary's names for the source's language and the target's. Of two, one settles the other."""
        languages = list(dict.fromkeys(languages))
        target = self.wanted.target and self.find(self.wanted.target, languages)
        ranked = [*(each for each in languages if bare(each) == self.likely), first, *languages]
        unnamed = (each for each in ranked if each != target)
        source = self.find(self.wanted.source, languages) if self.wanted.source else next(unnamed)
        others = [each for each in languages if each != source]
        if not target and len(others) != 1:
            raise self.refusal(f"has terms in {', '.join(languages)}; choose with --source-lang and --target-lang")
        return source, target or others[0]

    def find(self, tag: str, languages: list[str]) -> str:
        """The nearest. Another region's terms will do, but not another script's."""
        alike = [each for each in languages if same_language(each, tag)] or [
            each for each in languages if (bare(each), likely_script(each)) == (bare(tag), likely_script(tag))
        ]
        if not alike:
            raise self.refusal(f"has no terms in {tag}, only in {', '.join(languages)}; check the languages")
        if nearest := next((each for each in fallbacks(tag) if each in alike), None):
            return nearest
        if len(alike) > 1:
            raise self.refusal(f"has terms in {' and '.join(alike)}; give one of these as the language")
        return alike[0]

    def refusal(self, cause: str) -> SyscombError:
        return SyscombError(f"{self.path}: {cause}")


def read_glossary(path: Path, wanted: Languages, likely: str | None = None) -> tuple[list[Pair], str | None]:
    """The pairs, and the language of their source terms. `likely` is the language that the source seems to be in."""
    suffix, choice = suffix_of(path)[1:], _Choice(path, wanted, likely)
    if suffix in ("tbx", "xml"):
        terms = _read_tbx(path, choice.among)
    else:
        table = open_catalogue(path, "xlsx" if suffix == "xlsx" else "csv", wanted)
        assert isinstance(table, TableFile)
        terms = _read_sheets(table.grids.values(), choice)
    pairs = [(source, target) for a, b in terms.pairs if (source := a.strip()) and (target := b.strip())]
    if not pairs:
        raise SyscombError(f"{path}: has no pair of terms; give a source term and its target term in each row")
    _LOG.warning("%s: read %d pair(s) of terms from %s", path, len(pairs), terms.origin)
    return pairs, wanted.source or terms.language


def _read_sheets(sheets: Iterable[Rows], choice: _Choice) -> _Terms:
    """Every sheet that is labelled with these languages or, where none is labelled, the first with two columns."""
    read, refusals = [], []
    for sheet in sheets:
        rows = [[cell.strip() for cell in row] for row in sheet if any(row)]
        try:
            read.append(_read_language_rows(rows, choice) or _read_columns(rows, choice))
        except SyscombError as error:
            refusals.append(error)
    labelled = [sheet for sheet in read if sheet.is_labelled]
    if refusals and not labelled:
        raise refusals[0]
    taken = labelled or [sheet for sheet in read if sheet.pairs][:1]
    pairs = [pair for sheet in taken for pair in sheet.pairs]
    return _Terms(pairs, "; ".join(dict.fromkeys(each.origin for each in taken)), taken[0].language if taken else None)


def _read_language_rows(rows: Rows, choice: _Choice) -> _Terms | None:
    """DeepL's form, in which each row ends in its two languages: file,Akte,EN,DE."""

    @cache
    def code(cell: str) -> str | None:
        return tag if (tag := language_or_none(cell)) and len(bare(tag)) == 2 and is_known(tag) else None

    directions = [tuple(map(code, row[2:4])) if len(row) > 3 and any(row[2:4]) else () for row in rows]
    if directions and not all(directions[0]):  # a header
        rows, directions = rows[1:], directions[1:]
    named = [each for each in directions if each]
    coded = sum(map(all, named))
    if 2 * coded <= len(named) or coded == 1 < len(rows):  # a lone row of codes is a header
        return None
    if odd := next((row for row, each in zip(rows, directions, strict=True) if not all(each)), None):
        raise choice.refusal(
            f"the row for {odd[0][:40]!r} does not end in two language codes, as the others do; mend it"
        )
    sources = list(dict.fromkeys(str(each[0]) for each in named))
    source = choice.wanted.source or (sources[0] if len(sources) == 1 else choice.likely)
    if source is None:
        raise choice.refusal(f"has source terms in {', '.join(sources)}; choose with --source-lang")
    source = choice.find(source, sources)
    targets = list(dict.fromkeys(str(each[1]) for each in named if each[0] == source))
    if not choice.wanted.target and len(targets) > 1:
        raise choice.refusal(f"has target terms in {', '.join(targets)}; choose with --target-lang")
    target = choice.find(choice.wanted.target or targets[0], targets)
    own = [row for row, each in zip(rows, directions, strict=True) if each in ((), (source, target))]
    return _Terms(_pairs(own, 0, 1), f"columns 1 and 2, in the rows for {source} to {target}", source)


def _read_columns(rows: Rows, choice: _Choice) -> _Terms:
    """Without a header, the first two, unless something shows that they may be others."""
    first = next((number for number, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    for number, row in enumerate(rows[:TITLE_ROWS]):
        if found := _header(row, choice, by_language=number == first or "id" in map(role_of, row)):
            source, target, language = found
            if [(row[source], row[target])] == _pairs(rows[number + 1 : number + 2], source, target):
                raise choice.refusal("has its languages in each row; write the rows as DeepL does: file,Akte,EN,DE")
            origin = f"the columns {row[source]!r} (source) and {row[target]!r} (target)"
            return _Terms(_pairs(rows[number + 1 :], source, target), origin, language)
    top, body = rows[first] if rows else [], rows[first + 1 :] or rows
    has_ids = bool(body) and all(re.fullmatch(r"\D{0,9}\d+\.?|", row[0]) for row in body)
    is_headed = any(cell.lower() == "id" or named_language(cell, choice.wanted) for cell in top)
    if (has_ids and is_headed) or (sum(map(bool, top)) > 2 and (has_ids or is_headed)):
        raise choice.refusal(
            f"cannot tell which of the columns {', '.join(map(repr, top[:8]))} hold the terms; "
            'head two of them "source" and "target", or with their languages, as in "en" and "de"'
        )
    return _Terms(_pairs(rows, 0, 1), "columns 1 (source) and 2 (target), with no header", is_labelled=False)


def _header(row: list[str], choice: _Choice, by_language: bool) -> tuple[int, int, str | None] | None:
    """The columns of the source and target terms, and the source's language, if the row is a header."""
    roles = [role_of(cell) if cell.lower() != "term" else "source" for cell in row]
    tags = [named_language(cell, choice.wanted) for cell in row] if by_language or "target" in roles else []
    if "id" in choice.wanted and "id" not in tags and any(tags):  # Indonesian's code; a column of ids stands first
        last = max((at for at, cell in enumerate(row) if cell.lower() == "id"), default=None)
        tags = ["id" if at == last else tag for at, tag in enumerate(tags)]
    # "No" and "Nr" head a column of numbers more often than one of Norwegian or Ndebele.
    tags = [
        None if at == 0 and tag in ("no", "nr") and len(set(filter(None, tags))) > 2 else tag
        for at, tag in enumerate(tags)
    ]
    named = list(dict.fromkeys(filter(None, tags)))
    if len(named) > 1:
        first = tags[roles.index("source")] if "source" in roles else None
        source, target = choice.among(named, first or named[0])
        return tags.index(source), tags.index(target), source
    if "source" in roles and "target" in roles:
        source_at, target_at = roles.index("source"), roles.index("target")
        if tags[target_at] and choice.wanted.target:
            choice.find(choice.wanted.target, named)
        return source_at, target_at, tags[source_at]
    if named and ("source" in roles or "target" in roles):  # as in "Term,German" and "English,Translation"
        at = tags.index(named[0])
        if "target" in roles and roles.index("target") != at:
            return at, roles.index("target"), named[0]
        if "source" in roles and roles.index("source") != at:
            choice.find(choice.wanted.target or named[0], named)
            return roles.index("source"), at, None
    return None


def _pairs(rows: Rows, source: int, target: int) -> list[Pair]:
    return [(row[source], row[target]) for row in rows if len(row) > max(source, target) and row[target]]


def _read_tbx(path: Path, choose: Choose) -> _Terms:
    """TBX 2 has termEntry, langSet and tig, where TBX 3 has conceptEntry, langSec and termSec."""
    from syscomb.formats.xml_files import parse_xml

    root = parse_xml(read_bytes(path), path)
    entries = []
    for entry in root.iter("{*}termEntry", "{*}conceptEntry"):
        terms: dict[str, list[tuple[str, bool]]] = {}  # by language, each term and whether it may be used
        for section in entry.iter("{*}langSet", "{*}langSec"):
            own = terms.setdefault(section.get(_XML_LANG, ""), [])
            for term in section.iter("{*}term"):
                notes = [(note.text or "").strip().lower() for note in term.getparent().iter("{*}termNote")]
                own.append(("".join(term.itertext()), not any(note.startswith(_REJECTED) for note in notes)))
        entries.append(terms)
    spellings = {tag: name for terms in entries for name in terms if (tag := language_or_none(name))}
    if len(spellings) < 2:
        raise SyscombError(f"{path}: is not TBX with terms in two languages; check the file")
    languages = list(spellings)
    first = language_or_none(root.get(_XML_LANG)) or ""
    source, target = choose(languages, first if first in languages else languages[0])
    pairs = [
        (term, other)
        for terms in entries
        for term, _ in terms.get(spellings[source], ())
        for other, usable in terms.get(spellings[target], ())
        if usable
    ]
    return _Terms(pairs, f"its entries for {source} and {target}", source)
