"""Finds a table's header, and what each heading says of its column."""

import re
from collections.abc import Sequence

from syscomb.core.language_tags import bare
from syscomb.formats.contract import Languages, language_or_none
from syscomb.text.languages import cldr

_HEADINGS = {
    "id": "id|keys?|identifier|(?:string|segment|unit|message) (?:id|key)",
    "source": "source(?: text| term)?|src|original",
    "target": "target(?: text| term)?|translation|result",
    "reference": "reference|ref",
    "context": "context",
    "note": "notes?|comments?|description",
    "limit": "max length|maxlength|max chars|(?:char |character )?limit",
    "document": "doc|doc id|document|document id",
    "faults": "faults",
    "unread": "confidence|risk|status|location",
}
_REMARK = re.compile(r"(?<=\w)\s?[(\[]([^()\[\]]{1,40})[)\]]\s*$")  # as in "Source (English)"
_BESIDE_LANGUAGE = re.compile(r"(?i)^(?:term|source|target|translation)s?[ _:-]+|[ _-]+(?:term|translation)s?$")
_LONGEST_HEADING = 100
TITLE_ROWS = 20  # may stand above the header

Rows = list[list[str]]


def role_of(heading: str) -> str | None:
    name = re.sub(r"[\s_-]+", " ", _REMARK.sub("", heading)).strip().lower()
    return next((role for role, pattern in _HEADINGS.items() if re.fullmatch(pattern, name)), None)


def named_language(heading: str, readers: Languages) -> str | None:
    """As in "de", "Deutsch", "German (Austria)", "Target (de)" and "German term". "DeepL (de)" is an engine.

    The name may be in a widely used language, or in one of `readers`.
    """
    if len(heading) > _LONGEST_HEADING:
        return None
    name, remark = _REMARK.sub("", heading).strip(), _REMARK.search(heading)
    language = None if role_of(name) else _language(_BESIDE_LANGUAGE.sub("", name), readers)
    if not remark or not (language or role_of(name) or name.lower() == "term"):
        return language
    inner = _language(remark[1].strip(), readers)
    if language is None or (inner and bare(inner) == bare(language)):
        return inner
    return "-".join(filter(None, [language, cldr.subtag_named(remark[1].strip())]))


def _language(name: str, readers: Languages) -> str | None:
    """By a tag or a name that CLDR knows. "id" is a column of ids, and "API" a term."""
    tag = language_or_none(name)
    if tag and tag != "id" and len(bare(tag)) == 2 and cldr.is_known(tag):
        return tag
    return cldr.language_named(name, tuple(filter(None, readers))) if name else None


def header_row(rows: Sequence[Sequence[str]]) -> int | None:
    """The first row that names a column of ids or of sources or, failing that, a first row of short names."""
    for number, row in enumerate(rows[:TITLE_ROWS]):
        if {"id", "source"}.intersection(map(role_of, row)):
            return number
    filled = [number for number, row in enumerate(rows[:TITLE_ROWS]) if sum(map(bool, row)) > 1]
    if filled and all(re.fullmatch(r"(?:[^\W\d][\w.+-]{0,39})?", cell) for cell in rows[filled[0]]):
        return filled[0]
    return None
