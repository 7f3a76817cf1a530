"""Apple's .strings."""

import codecs
import re
from collections.abc import Iterator
from typing import Self

from syscomb.core.files import Layout
from syscomb.formats.catalogues.entries import Entry, EntryFile
from syscomb.formats.contract import Unit

_COMMENT = r"/\*(?s:.*?)\*/|//.*"
_GAP = rf"(?>\s+|{_COMMENT})*+"
_STRING = r'"(?:[^"\\]|\\(?s:.))*+"|[\w$+/:.-]++'
_ENTRY = re.compile(rf"({_GAP})({_STRING}){_GAP}(?:={_GAP}({_STRING}){_GAP})?;")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v"}
_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}  # genstrings writes UTF-16


class StringsFile(EntryFile):
    comment = _COMMENT

    def _decode(self, data: bytes) -> str:
        self._utf16 = _MARKS.get(data[:2])
        if not self._utf16:
            return super()._decode(data)
        try:
            text = super()._decode(data[2:].decode(self._utf16).encode())
        except UnicodeError:
            raise self._refusal("is not valid UTF-16; save it as UTF-8") from None
        self._layout = Layout(True, self._layout.line_end)
        return text

    def _encode(self, text: str) -> bytes:
        data = super()._encode(text)
        return data.decode().encode(self._utf16) if self._utf16 else data

    def keep_header(self, earlier: Self) -> None:
        super().keep_header(earlier)
        self._utf16 = earlier._utf16

    def _parse(self, text: str) -> Iterator[Entry]:
        at = 0
        while found := _ENTRY.match(text, at):
            key, at = _read(found[2]), found.end()
            above = re.findall(_COMMENT, found[1].partition("\n")[2] if found.start() else found[1])
            note = above[-1].strip("/* \t\n") if above else ""
            unit = Unit(key, _read(found[3] or found[2]), note=note * (note != "No comment provided by engineer."))
            yield Entry(unit, (key,), (found.start(2), *(found.span(3) if found[3] else [found.end(2)] * 2), at))  # type: ignore[arg-type]
        if (rest := re.compile(_GAP).match(text, at)) and rest.end() < len(text):
            line = text.count("\n", 0, rest.end()) + 1
            raise self._refusal(f'line {line} is not of the form "key" = "text"; mend it')
        yield Entry.group_end((), at)

    def _render(self, entry: Entry, text: str) -> str:
        spelt = {character: f"\\{name}" for name, character in _ESCAPES.items()} | {'"': '\\"', "\\": "\\\\"}
        return (
            " = " * ("=" not in re.sub(_STRING, "", entry.head))
            + '"'
            + "".join(spelt.get(each, each) for each in text)
            + '"'
        )

    def _keep(self, place: Entry, earlier: Self, theirs: Entry, fault: str) -> Entry:
        self._put(place, theirs.unit.text if theirs.unit else "", fault)
        return place


def _read(written: str) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape[1] or escape[2]:
            return chr(int(escape[1], 16) if escape[1] else int(escape[2], 8))
        return _ESCAPES.get(escape[3], escape[3])

    inner = written[1:-1] if written.startswith('"') else written
    text = re.sub(r"\\(?:[Uu]([0-9a-fA-F]{1,4})|([0-7]{1,3})|((?s:.)))", character, inner)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins escaped pairs
