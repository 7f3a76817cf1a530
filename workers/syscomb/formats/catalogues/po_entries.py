"""Rewrites the lines of one entry of a PO file, so that gettext accepts it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import polib

from syscomb.formats.contract import NOTE_MARK

_NUMERIC_ESCAPE = r"\\(?:a|[0-7]{1,3}|x[0-9a-fA-F]+)"  # polib passes these through unread


class _Parts(NamedTuple):
    """An entry's lines, in gettext's order."""

    comments: list[str]  # the translators', and our notes
    references: list[str]  # the program's comments
    flags: list[str]  # by name
    previous: list[str]  # the source that a fuzzy translation was made for
    source: list[str]
    strings: list[str]
    after: list[str]

    def lines(self) -> list[str]:
        flags = [f"#, {', '.join(self.flags)}\n"] if self.flags else []
        previous = self.previous if "fuzzy" in self.flags else []
        return [*self.comments, *self.references, *flags, *previous, *self.source, *self.strings, *self.after]


@dataclass
class Entry:
    """The dictionaries go by plural form."""

    parsed: Any  # polib.POEntry
    lines: list[str]
    texts: dict[int, str] = field(default_factory=dict)  # what was put
    kept: dict[int, str] = field(default_factory=dict)  # what was taken from `earlier`
    faults: dict[int, str] = field(default_factory=dict)
    earlier: "Entry | None" = None  # in an existing target

    @property
    def key(self) -> tuple[str | None, str]:
        return self.parsed.msgctxt, self.parsed.msgid

    @property
    def strings(self) -> dict[int, str]:
        return self.parsed.msgstr_plural if self.parsed.msgid_plural else {0: self.parsed.msgstr}

    def written(self, forms: int, verbatim: bool) -> list[str]:
        """With what was put and kept, in a language of so many plural forms."""
        if not self.texts and not self.kept:
            return self.lines
        parts, base = _split(self.lines, self.parsed.flags), self.earlier or self
        theirs = _split(base.lines, base.parsed.flags)
        count = forms if self.parsed.msgid_plural else 1
        strings = {form: (self.strings | self.kept | self.texts).get(form, "") for form in range(count)}
        if any(strings.values()) and not verbatim:  # gettext takes no empty form beside others
            strings |= {form: self.parsed.msgid_plural for form in self.texts if not strings[form]}
        keeps_draft = base.parsed.fuzzy and any(text for form, text in strings.items() if form not in self.texts)
        comments = theirs.comments + [line for line in parts.comments if line not in theirs.comments]
        comments = [line for line in comments if not self.texts or keeps_draft or NOTE_MARK not in line]
        notes = [f"# {NOTE_MARK}{note}\n" for note in self._notes(base, strings)]
        flags = ["fuzzy"] * (keeps_draft or any(self.faults.values()))
        flags += [flag for flag in parts.flags if flag != "fuzzy"]
        flags += [flag for flag in theirs.flags if flag not in (*flags, "fuzzy") and not flag.endswith("-format")]
        is_same = strings == base.strings and bool(self.parsed.msgid_plural) == bool(base.parsed.msgid_plural)
        return parts._replace(
            comments=comments + [line for line in notes if line not in comments],
            flags=flags,
            previous=theirs.previous,
            strings=theirs.strings if is_same else self._string_lines(strings, [*self.lines, *base.lines]),
        ).lines()

    def _notes(self, base: "Entry", strings: Mapping[int, str]) -> list[str]:
        faults = [(form, fault) for form, fault in sorted(self.faults.items()) if fault]
        notes = [f"{self._label(form)}: {fault}" if self.parsed.msgid_plural else fault for form, fault in faults]
        drafts = base.strings.items() if base.parsed.fuzzy else ()
        replaced = [old for form, old in drafts if form in self.texts and old and old != strings.get(form)]
        return notes + [f'was "{polib.escape(old)}"' for old in replaced]

    def _string_lines(self, strings: Mapping[int, str], originals: list[str]) -> list[str]:
        escapes = re.findall(_NUMERIC_ESCAPE, "".join(originals).replace("\\\\", ""))
        return [
            line
            for form, text in strings.items()
            for line in _string_lines(self._label(form), text and _with_line_feeds_of(self.parsed.msgid, text), escapes)
        ]

    def _label(self, form: int) -> str:
        return f"msgstr[{form}]" if self.parsed.msgid_plural else "msgstr"

    def obsolete_lines(self) -> list[str]:
        """As msgmerge keeps an entry whose source is gone."""
        parts = _split(self.lines, self.parsed.flags)
        return parts._replace(
            references=[],
            previous=["#~" + line.lstrip()[1:] for line in parts.previous],
            source=["#~ " + line for line in parts.source if line.strip()],
            strings=["#~ " + line for line in parts.strings if line.strip()],
            after=[],
        ).lines()


def with_header_fields(header: list[str], fields: Mapping[str, str]) -> list[str]:
    text = "".join(f"{name}: {value}\n" for name, value in fields.items())
    parts = _split(header or ['msgid ""\n', 'msgstr ""\n', "\n"], [])
    return parts._replace(strings=_string_lines("msgstr", text, [])).lines()


def _split(lines: list[str], flags: list[str]) -> _Parts:
    """An obsolete entry is read as if it were in use."""
    lines = [re.sub(r"^#~ ?", "", line.replace("#~|", "#|", 1) if line.startswith("#~|") else line) for line in lines]
    lines[-1] = lines[-1].removesuffix("\n") + "\n"
    start = next(index for index, line in enumerate(lines) if line.lstrip().startswith("msg"))
    first = next((index for index, line in enumerate(lines) if line.lstrip().startswith("msgstr")), len(lines))
    end = 1 + max(index for index, line in enumerate(lines) if line.lstrip().startswith(("msg", '"')))
    return _Parts(
        [line for line in lines[:start] if not line.lstrip().startswith(("#.", "#:", "#|", "#,"))],
        [line for line in lines[:start] if line.lstrip().startswith(("#.", "#:"))],
        flags,
        [line for line in lines[:start] if line.lstrip().startswith("#|")],
        lines[start:first],
        lines[first:end],
        lines[end:],
    )


def _string_lines(label: str, text: str, numeric_escapes: list[str]) -> list[str]:
    parts = [polib.escape(part) for part in re.findall(r"[^\n]*\n|[^\n]+", text.replace("\0", ""))]
    for escape in set(numeric_escapes):
        parts = [part.replace("\\" + escape, escape) for part in parts]
    first, *rest = parts if len(parts) == 1 else ["", *parts]
    return [f'{label} "{first}"\n', *(f'"{part}"\n' for part in rest)]


def _with_line_feeds_of(source: str, text: str) -> str:
    """gettext wants both to begin with a line feed, or neither, and so too at the end."""
    if source.startswith("\n") != text.startswith("\n"):
        text = "\n" * source.startswith("\n") + text.lstrip("\n")
    if source.endswith("\n") != text.endswith("\n"):
        text = text.rstrip("\n") + "\n" * source.endswith("\n")
    return text
