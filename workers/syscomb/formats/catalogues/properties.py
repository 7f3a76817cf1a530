"""Java's .properties."""

import re
from collections.abc import Iterator
from typing import Self

import javaproperties

from syscomb.formats.catalogues.entries import Entry, EntryFile, comment_above
from syscomb.formats.contract import Unit

_HEAD = re.compile(r"[ \t\f]*(?:\\(?:\r?\n[ \t\f]*|.)|[^=: \t\f\r\n\\])*+[ \t\f]*[=:]?[ \t\f]*")
_ARGUMENT = re.compile(r"\{\d+[,}]")  # MessageFormat reads such a text, and takes an apostrophe for a quote


class PropertiesFile(EntryFile):
    icu_quoting = True
    comment = r"(?m)^[ \t]*[#!].*"

    def _parse(self, text: str) -> Iterator[Entry]:
        self._is_ascii = text.isascii()  # which is right for every Java, while UTF-8 is only from 9 on
        at = last = 0
        try:
            for element in javaproperties.parse(text):
                if isinstance(element, javaproperties.KeyValue):
                    head, last = _HEAD.match(element.source), at + len(element.source.rstrip("\r\n"))
                    assert head
                    apostrophes = "doubled" if _ARGUMENT.search(element.value) else "plain"
                    note = comment_above(text, at, "[#!]")
                    unit = Unit(element.key, element.value, note=note, apostrophes=apostrophes)  # type: ignore[arg-type]
                    yield Entry(unit, (element.key,), (at, at + head.end(), last, last))
                at += len(element.source)
        except javaproperties.InvalidUEscapeError as error:
            raise self._refusal(
                f"line {text.count(chr(10), 0, at) + 1} has a broken escape ({error}); mend it"
            ) from None
        yield Entry.group_end((), last)

    def keep_header(self, earlier: Self) -> None:
        super().keep_header(earlier)
        self._is_ascii = earlier._is_ascii

    def _render(self, entry: Entry, text: str) -> str:
        """Only at its start must a value's spaces and separators be escaped."""
        escaped = javaproperties.escape(text, ensure_ascii=self._is_ascii)
        value = re.sub(r"\\(.)", lambda found: found[1] if found[1] in " =:#!" and found.start() else found[0], escaped)
        return value if re.search(r"(?<!\\)[=: \t\f]$", entry.head) else f"={value}"
