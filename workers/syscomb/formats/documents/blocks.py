"""A document is a sequence of blocks. Engines get a block's inline markup as numbered tags: <g1>…</g1> and <x2/>."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

TAG = re.compile(r"<(/?)g(\d{1,6})>|<x(\d{1,6})/>")
SLOT = "\0"  # stands in a code for the text of each of its children
_LETTER = re.compile(r"[^\W\d_]")


class Code(NamedTuple):
    """Inline markup: a pair around text or, with no `close`, a piece that stays whole."""

    open: str
    close: str | None = None
    kind: str = ""
    children: tuple["Block", ...] = ()  # texts inside the markup, such as an image's `alt`
    style: str = ""  # of the text inside a pair, where a format repeats it for each run

    @property
    def key(self) -> str:
        """Equal for the same markup in a source and in its translation."""
        return digest(" ".join(f"{self.open} {self.close or ''}".split()))[:4]


@dataclass(eq=False)
class Block:
    """A paragraph, heading or cell or, with no words of its own, something that stays: code, say."""

    kind: str
    start: int  # in the document's text
    end: int
    text: str = ""  # with tags
    codes: dict[int, Code] = field(default_factory=dict)
    context: str = ""  # what the format must know to write text here, such as the indentation
    outer: tuple[int, int] = (0, 0)  # the lines or the element that hold it
    part: str = ""  # blocks of different parts, such as the head and the body, never change places
    id: str = ""

    @property
    def has_words(self) -> bool:
        return bool(_LETTER.search(plain(self.text)))

    def children(self) -> dict[str, "Block"]:
        """By a key that names their place."""
        return {
            f"{child.kind}{number}.{index}of{len(code.children)}": child
            for number, code in self.codes.items()
            for index, child in enumerate(code.children, 1)
        }

    def family(self) -> Iterator["Block"]:
        yield self
        for child in self.children().values():
            yield from child.family()

    def content(self) -> str:
        """All that it says, whatever its layout and the numbers of its tags."""

        def spelt(tag: re.Match[str]) -> str:
            code = self.codes[number_of(tag)]
            return f" {code.close if tag[1] else code.open} "

        return TAG.sub(spelt, self.text)


class Piece(NamedTuple):
    """What a parser finds inside a block."""

    role: Literal["text", "whole", "open", "close"]
    raw: str  # of text, with its escapes resolved
    kind: str = ""
    children: tuple[Block, ...] = ()
    style: str = ""


def tagged(pieces: Sequence[Piece], escape: Callable[[str], str]) -> tuple[str, dict[int, Code]]:
    """A block's text and codes. Markup with no partner, or with no text inside, stays whole."""
    found: list[str | Code | int] = []  # a number ends the pair that opens at that index
    opened: list[tuple[int, Piece]] = []
    last_text = -1
    for piece in pieces:
        if piece.role == "text":
            last_text = len(found) if piece.raw else last_text
            before = found.pop() if found and isinstance(found[-1], str) else ""
            found.append(f"{before}{piece.raw}")
        elif piece.role == "close" and opened and opened[-1][1].kind == piece.kind:
            at, first = opened.pop()
            if last_text > at:
                found[at] = Code(first.raw, piece.raw, first.kind, first.children, first.style)
                found.append(at)
            else:
                inside = [each for each in found[at:] if isinstance(each, Code)]
                children = tuple(child for code in inside for child in code.children)
                found[at:] = [Code("".join(code.open for code in inside) + piece.raw, None, first.kind, children)]
        else:
            opened += [(len(found), piece)] * (piece.role == "open")
            found.append(Code(piece.raw, None, piece.kind, piece.children))
    return _numbered(found, escape)


def _numbered(found: Sequence[str | Code | int], escape: Callable[[str], str]) -> tuple[str, dict[int, Code]]:
    codes: dict[int, Code] = {}
    numbers, parts = {}, []

    def tag(code: Code) -> str:
        codes[len(codes) + 1] = code
        return f"<x{len(codes)}/>" if code.close is None else f"<g{len(codes)}>"

    for index, each in enumerate(found):
        if isinstance(each, str):  # text that looks like one of our tags must not pass for one
            parts.append(TAG.sub(lambda match: tag(Code(escape(match[0]))), each))
        elif isinstance(each, Code):
            parts.append(tag(each))
            numbers[index] = len(codes)
        else:
            parts.append(f"</g{numbers[each]}>")
    return "".join(parts), codes


def whole_block(kind: str, start: int, end: int, raw: str, children: Iterable[Block] = ()) -> Block:
    return Block(kind, start, end, "<x1/>", {1: Code(raw, None, kind, tuple(children))}, outer=(start, end))


def pieces_of(text: str, codes: Mapping[int, Code]) -> Iterator[Piece]:
    """The reverse of `tagged`."""
    done = 0
    for tag in TAG.finditer(text):
        yield Piece("text", text[done : tag.start()])
        code, done = codes[number_of(tag)], tag.end()
        if tag[1]:
            yield Piece("close", code.close or "", code.kind)
        else:
            yield Piece("whole" if tag[3] else "open", code.open, code.kind, style=code.style)
    yield Piece("text", text[done:])


def has_same_tags(source: str, text: str) -> bool:
    """Each once, and each pair inside the same other pair. Their order may differ."""
    return _nesting(source) == _nesting(text)


def with_known_tags(source: str, text: str) -> str:
    """Without the tags that the source lacks, or without any if they are doubled or do not nest."""
    known = {tag[0] for tag in TAG.finditer(source)}
    text = TAG.sub(lambda tag: tag[0] * (tag[0] in known), text)
    tags = _nesting(text)
    return text if tags is not None and len(tags) == len(dict(tags)) else plain(text)


def _nesting(text: str) -> list[tuple[str, str]] | None:
    found, opened = [], [""]
    for tag in TAG.finditer(text):
        if not tag[1]:
            found.append((tag[0], opened[-1] if tag[2] else ""))
            opened += [tag[2]] if tag[2] else []
        elif opened.pop() != tag[2]:
            return None
    return sorted(found) if opened == [""] else None


def renumber(block: Block, wanted: Sequence[str]) -> None:
    """Number a translation's tags as its source's, given as `code_names`. An edited code keeps the number."""
    names, numbers = dict(zip(block.codes, code_names(block), strict=True)), dict[int, int]()
    for length in None, 3:  # the same code, and then one of its kind
        free, taken = dict[str, list[int]](), set(numbers.values())
        for number in range(len(wanted), 0, -1):
            free.setdefault(wanted[number - 1][:length], []).extend({number} - taken)
        for own, name in names.items():
            if own not in numbers and free.get(name[:length]):
                numbers[own] = free[name[:length]].pop()
    numbers = {own: numbers.get(own, len(wanted) + own) for own in names}
    block.text = TAG.sub(lambda tag: re.sub(r"\d+", str(numbers[number_of(tag)]), tag[0]), block.text)
    block.codes = {numbers[own]: code for own, code in block.codes.items()}


def code_names(block: Block) -> list[str]:
    """For each code, three characters for its kind and then its key."""
    return [digest(code.kind, str(code.close is None))[:3] + code.key for code in block.codes.values()]


def number_of(tag: re.Match[str]) -> int:
    return int(tag[2] or tag[3])


def plain(text: str) -> str:
    return TAG.sub("", text)


def one_line(text: str) -> str:
    """As browsers show it. A no-break space stays."""
    return re.sub(r"[ \t\r\n\f]+", " ", text).strip(" ")


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:10]
