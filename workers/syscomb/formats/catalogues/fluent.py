"""Fluent. A unit is a message's value or one of its attributes, with all its variants."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, Self

from fluent.syntax import FluentParser, ast

from syscomb.formats.catalogues.entries import Entry, EntryFile, Keys
from syscomb.formats.catalogues.fluent_variants import outline, parse_pattern, references
from syscomb.formats.catalogues.icu import Outline
from syscomb.formats.contract import Unit

_INDENT = "    "
_NO_TEXT = re.compile(r"style|key|keycode|(?:\w*access|command)key", re.IGNORECASE)  # attributes
_LITERAL = r'\{\s*"(?:[^"\\]|\\.)*"\s*\}'


class FluentFile(EntryFile):
    comment = r"(?m)^#.*"

    def _parse(self, text: str) -> Iterator[Entry]:
        try:
            body, last = FluentParser().parse(text).body, 0
        except RecursionError:
            raise self._refusal("has placeables that are nested too deeply; flatten them") from None
        for node in body:
            if isinstance(node, ast.Junk):
                line = text.count("\n", 0, node.span.start) + 1  # type: ignore[union-attr]
                raise self._refusal(f"line {line} is not valid Fluent ({node.annotations[0].message}); mend it")
            if isinstance(node, ast.Message | ast.Term):
                yield from self._message(node, text)
                last = node.span.end  # type: ignore[union-attr]
        yield Entry.group_end((), last)

    def _message(self, node: Any, text: str) -> Iterator[Entry]:
        is_term = isinstance(node, ast.Term)
        name, start, note = (
            "-" * is_term + node.id.name,
            node.id.span.start - is_term,
            node.comment.content if node.comment else "",
        )

        def entry(keys: Keys, owner: Any, begin: int, is_text: bool) -> Entry:
            opens, end = text.index("=", owner.id.span.end) + 1, owner.value.span.end
            end = opens + len(text[opens:end].rstrip())
            value = _dedented(text[opens:end])
            protect = (_LITERAL,) * bool(re.search(_LITERAL, value))
            unit = Unit(
                ".".join(filter(None, keys)), value, state="open" if is_text else "locked", note=note, protect=protect
            )
            return Entry(unit, keys, (begin, opens, end, end), _INDENT * bool(keys[1]))

        self._whole[name,] = start, node.span.end
        if node.value:
            yield entry((name, ""), node, start, True)
        for each in node.attributes:  # a term's are grammar, such as its gender
            yield entry(
                (name, each.id.name), each, each.span.start, not is_term and not _NO_TEXT.fullmatch(each.id.name)
            )
        yield Entry.group_end((name,), node.span.end, _INDENT)

    def outline(self, unit: Unit, language: str) -> Outline | None:
        return outline(unit.original, language)

    def assemble(self, pieces: Outline, texts: Sequence[str]) -> str:
        following, written = iter(texts), ""
        for piece in pieces:
            indent = " " * (written.rfind("[") - written.rfind("\n") + 3)
            written += (
                piece if isinstance(piece, str) else _guarded(next(following).strip()).replace("\n", f"\n{indent}")
            )
        return written

    def fits(self, unit_id: str, text: str) -> bool:
        """A variant may leave out the variable that selects it."""
        source, written = parse_pattern(self._found[unit_id][0].original), parse_pattern(self._as_read(text))
        return written is not None and (source is None or references(written) <= references(source))

    def _render(self, entry: Entry, text: str) -> str:
        text = self._as_read(text)
        if parse_pattern(text) is None:  # only an engine's own copy has such a text
            text = re.sub("[{}]", r'{"\g<0>"}', _guarded(text))
        if "\n" not in text:
            return " " + (text or '{""}')
        return "\n" + textwrap.indent(text, entry.indent + _INDENT)

    def _keep(self, place: Entry, earlier: Self, theirs: Entry, fault: str) -> Entry:
        assert place.unit and theirs.unit
        place.raw, place.unit = theirs.raw, place.unit._replace(text=theirs.unit.text)
        return place

    def _as_read(self, text: str) -> str:
        text = "\n".join(line.rstrip() for line in text.strip().replace("\r", "\n").split("\n"))
        return text if "->" in text and parse_pattern(text) else _guarded(text)

    def _put(self, place: Entry, text: str, fault: str) -> None:
        """What counts afterwards is the text as Fluent's indentation and escapes leave it."""
        if place.unit and text != place.unit.text:
            place.raw = self._render(place, text)
            place.unit = place.unit._replace(text=_dedented(place.raw))


def _dedented(written: str) -> str:
    first, _, rest = written.lstrip(" ").partition("\n")
    return "\n".join(filter(None, [first, textwrap.dedent(rest)]))


def _guarded(text: str) -> str:
    """At the start of a line, these would begin a variant or an attribute."""
    return re.sub(r"(?m)^( *)([\[*.])", r'\1{"\2"}', text) if "\n" in text else text
