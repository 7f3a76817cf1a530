"""gettext PO. polib reads it; only the lines of the entries that change are written anew."""

import gettext
import io
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Self

import polib

from syscomb.core.files import decode_text
from syscomb.formats.catalogues.apostrophes import Apostrophes, by_arguments
from syscomb.formats.catalogues.plurals import WHOLE_NUMBERS, gettext_rule, numbers_by_form, plan_form
from syscomb.formats.catalogues.po_directives import fits
from syscomb.formats.catalogues.po_entries import Entry, with_header_fields
from syscomb.formats.contract import CatalogueFile, Languages, Unit, language_or_none
from syscomb.text.languages.cldr import same_language

_HEADER_BYTES = 65536
_RULE = re.compile(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)")
_UNCLOSED = re.compile(r'^[ \t]*(?:msg\S+[ \t]+)?"(?:[^"\\\n]|\\.)*+\\?$', re.MULTILINE)
_LIMIT = re.compile(r"max-length:(\d{1,9})")  # as Weblate writes it
_OF_THE_TEMPLATE = ("POT-Creation-Date", "Report-Msgid-Bugs-To", "X-Source-Language")


Form = tuple[Entry, int]  # an entry, and the number of one of its plural forms


class _Content(str):
    def splitlines(self, keepends: bool = False) -> list[str]:
        """polib calls this, and would also cut a string at a form feed or U+2028."""
        return self.split("\n")


class _WithHeader(polib.POFile):
    def find(self, *_: object) -> None:
        """polib calls this to take the header out, which would hide its place among the lines."""


class PoFile(CatalogueFile[Form]):
    _needs_utf8 = False

    def _load(self, data: bytes) -> None:
        self._encoding = polib.detect_encoding(data[:_HEADER_BYTES].decode("ascii", "ignore"))
        text, self._layout = decode_text(data, self.path, self._encoding)
        if unclosed := _UNCLOSED.search(text):
            line = text.count("\n", 0, unclosed.start()) + 1
            raise self._refusal(f"line {line} has a string with no closing quote; mend it")
        try:
            parsed = polib.pofile(_Content(text), encoding="utf-8", klass=_WithHeader)
        except OSError as error:
            raise self._refusal(f"is not valid gettext PO ({error}); mend it, or give --input-format") from None
        lines = io.StringIO(text).readlines()
        starts = [max(entry.linenum - 1, 0) for entry in parsed] + [len(lines)]
        entries = [Entry(entry, lines[a:b]) for entry, (a, b) in zip(parsed, pairwise(starts), strict=True)]
        header = next((each for each in entries if each.key == (None, "") and not each.parsed.obsolete), None)
        self._entries = [each for each in entries if each is not header]
        self._header = header.lines if header else []
        fields = re.findall(r"(?m)^([^:\n]+):(.*)", header.parsed.msgstr if header else "")
        self._fields = {name: text.strip() for name, text in fields}
        if header and header is not entries[0]:
            self._header = _closed(self._header)
        # A catalogue with no translation is a template, whatever its header says.
        self._is_template = not any(any(each.strings.values()) for each in self._entries)
        self._retired: dict[tuple[str | None, str], list[str]] = {}

    def declared(self) -> Languages:
        target = None if self._is_template else language_or_none(self._fields.get("Language"))
        return Languages(language_or_none(self._fields.get("X-Source-Language")), target)

    def keep_header(self, earlier: Self) -> None:
        """As with msgmerge, an obsolete entry whose source is back is in use again."""
        if earlier._header:
            own = {name: text for name, text in self._fields.items() if name in _OF_THE_TEMPLATE}
            self._header, self._fields, self._encoding = earlier._header, dict(earlier._fields), earlier._encoding
            self._set_fields({name: text for name, text in own.items() if text != self._fields.get(name)})
            self._is_template &= earlier._is_template
        self._layout = earlier._layout
        self._needs_utf8 = True
        own_entries = {each.key: each for each in self._entries}
        for theirs in earlier._entries:
            entry = own_entries.get(theirs.key)
            if theirs.parsed.obsolete and entry is None:
                self._retired[theirs.key] = theirs.lines
            elif theirs.parsed.obsolete and entry and entry.parsed.msgid_plural == theirs.parsed.msgid_plural:
                if not entry.parsed.obsolete and not any(entry.strings.values()):
                    entry.earlier, entry.kept = theirs, dict(theirs.strings)

    def retarget(self, language: str) -> None:
        named = language_or_none(self._fields.get("Language"))
        same = named is not None and same_language(named, language)
        changes = {} if same else {"Language": language.replace("-", "_")}
        has_rule = _RULE.search(self._fields.get("Plural-Forms", "")) and (same or not (named or self._is_template))
        if not has_rule and ("Plural-Forms" in self._fields or any(each.parsed.msgid_plural for each in self._entries)):
            changes["Plural-Forms"] = gettext_rule(language)
        self._set_fields(changes)

    def _scan(self) -> Iterator[tuple[Unit, Form]]:
        forms = self._forms = self._numbers_by_form()
        for entry in self._entries:
            parsed = entry.parsed
            if parsed.obsolete:
                continue
            strings, is_draft = entry.strings | entry.kept, (entry.earlier or entry).parsed.fuzzy
            limit = _LIMIT.search(",".join(parsed.flags))
            unit = Unit(
                f"{parsed.msgctxt}|{parsed.msgid}" if parsed.msgctxt else parsed.msgid,
                strings.get(0, ""),
                parsed.msgid,
                context=parsed.msgctxt or "",
                note=parsed.comment,
                limit=int(limit[1]) if limit else None,
                flagged=is_draft,
                apostrophes=_apostrophes(parsed.flags, parsed.msgid),
            )
            variants = [unit]
            if parsed.msgid_plural:
                plans = [plan_form(parsed.msgid, parsed.msgid_plural, numbers, len(forms)) for numbers in forms]
                variants = [
                    unit._replace(id=f"{unit.id}[{form}]", text=strings.get(form, ""), source=source, sample=sample)
                    for form, (source, sample) in enumerate(plans)
                ]
            for form, variant in enumerate(variants):
                if "read-only" in parsed.flags:
                    variant = variant._replace(state="locked")
                elif variant.text and not is_draft:
                    variant = variant._replace(state="translated")
                yield variant, (entry, form)

    def _numbers_by_form(self) -> list[list[str]]:
        """A form that no whole number takes is never shown, and gets the numbers of the commonest."""
        found = _RULE.search(self._fields.get("Plural-Forms", ""))
        count, expression = found.groups() if found else ("2", "n != 1")
        try:
            forms = numbers_by_form(gettext.c2py(expression.strip()), WHOLE_NUMBERS)
        except (ValueError, ArithmeticError):
            raise self._refusal("the header's Plural-Forms is no valid rule; mend it, or delete it") from None
        return [forms.get(form) or max(forms.values(), key=len) for form in range(int(count))]

    def line(self, unit_id: str) -> int | None:
        entry, form = self._found[unit_id][1]
        labels = (f"msgstr[{form}]", "msgstr ")
        offset = next((at for at, line in enumerate(entry.lines) if line.lstrip().startswith(labels)), 0)
        return max(int(entry.parsed.linenum), 1) + offset

    def fits(self, unit_id: str, text: str) -> bool:
        entry, form = self._found[unit_id][1]
        lone_number = bool(entry.parsed.msgid_plural) and len(self._forms[form]) <= 2
        return fits(text, self.stand_in(unit_id), entry.parsed.flags, lone_number)

    def stand_in(self, unit_id: str) -> str:
        """gettext compares every form with the plural."""
        parsed = self._found[unit_id][1][0].parsed
        return parsed.msgid_plural or parsed.msgid

    def _put(self, place: Form, text: str, fault: str) -> None:
        entry, form = place
        entry.texts[form], entry.faults[form] = text, fault
        self._needs_utf8 = True

    def _keep(self, place: Form, earlier: Self, theirs: Form, fault: str) -> Form:
        entry, form = place
        entry.earlier, entry.kept[form], entry.faults[form] = theirs[0], theirs[0].strings.get(theirs[1], ""), fault
        entry.texts.pop(form, None)
        self._needs_utf8 = True
        return place

    def _keep_extra(self, earlier: Self, place: Form) -> None:
        if any(place[0].strings.values()):
            self._retired[place[0].key] = place[0].obsolete_lines()
            self._needs_utf8 = True

    def retire(self, earlier: Self, ids: Iterable[str]) -> None:
        self.keep_extra(earlier, ids)

    def _adopt(self, other: Self, place: Form) -> None:
        if place[1] == 0:
            self._entries.append(Entry(place[0].parsed, ["\n\n", *place[0].lines]))

    def dump(self) -> bytes:
        if self._needs_utf8 and "utf-8" not in self._fields.get("Content-Type", "").lower():
            self._set_fields({"Content-Type": "text/plain; charset=UTF-8"})
            self._encoding = "utf-8"
        forms, taken = len(self._numbers_by_form()), {entry.key for entry in self._entries}
        blocks = [self._header, *(entry.written(forms, self.verbatim) for entry in self._entries)]
        if retired := [lines for key, lines in self._retired.items() if key not in taken]:
            blocks = [*blocks[:-1], *map(_closed, [blocks[-1], *retired[:-1]]), _closed(retired[-1])[:-1]]
        if len(blocks) > 1 and self._header:
            blocks[0] = self._header if self._header[-1].endswith("\n") else _closed(self._header)
        return self._layout.encode("".join(map("".join, blocks)), self._encoding)

    def _set_fields(self, changes: dict[str, str]) -> None:
        if changes:
            self._fields |= changes
            self._header = with_header_fields(self._header, self._fields)


def _apostrophes(flags: list[str], source: str) -> Apostrophes:
    """Lingui and others keep ICU messages in PO, with no flag or with one of their own."""
    if "java-format" in flags:
        return "doubled"
    return "plain" if any(each.endswith("-format") and "icu" not in each for each in flags) else by_arguments(source)


def _closed(lines: list[str]) -> list[str]:
    """With one blank line at the end."""
    return [*io.StringIO("".join(lines).rstrip() + "\n"), "\n"]
