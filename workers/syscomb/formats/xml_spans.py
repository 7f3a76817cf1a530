"""An XML file's elements with their places in its text, for formats that splice and leave the rest byte for byte."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat
from xml.sax.saxutils import escape

from syscomb.core.errors import SyscombError
from syscomb.formats.xml_files import legal, parse_xml


@dataclass
class Node:
    tag: str
    attributes: dict[str, str]
    start: int
    opens: int = -1  # where its content starts
    closes: int = 0  # and ends. Both are its end if it is written as <tag/>
    end: int = 0
    text: str = ""  # its own, without its children's
    children: list["Node"] = field(default_factory=list)

    def all(self, tag: str) -> Iterator["Node"]:
        return (child for child in self.children if child.tag == tag)

    def first(self, tag: str) -> "Node | None":
        return next(self.all(tag), None)

    def text_of(self, tag: str) -> str:
        return child.text if (child := self.first(tag)) else ""


def read_nodes(text: str, path: Path, root_tag: str) -> Node:
    """lxml knows no places, but checks the file first: its form, its depth, and that it has no entities."""
    data = text.encode()
    parse_xml(data, path)
    parser, top = expat.ParserCreate("utf-8"), Node("", {}, 0, 0)
    stack, pieces, known = [top], [list[str]()], [0, 0]  # the last place, in bytes and in characters

    def place(*_: object) -> int:
        known[:] = parser.CurrentByteIndex, known[1] + len(data[known[0] : parser.CurrentByteIndex].decode())
        if stack[-1].opens < 0:
            stack[-1].opens = known[1]
        return known[1]

    def start(tag: str, attributes: dict[str, str]) -> None:
        stack[-1].children.append(node := Node(tag, attributes, place()))
        stack.append(node)
        pieces.append([])

    def end(tag: str) -> None:
        at, node = place(), stack.pop()
        is_empty = at == node.opens and text[at - 2] == "/"
        node.closes, node.end, node.text = at, at if is_empty else text.index(">", at) + 1, "".join(pieces.pop())

    def characters(piece: str) -> None:
        place()
        pieces[-1].append(piece)

    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, characters
    parser.CommentHandler = parser.StartCdataSectionHandler = parser.ProcessingInstructionHandler = place
    parser.Parse(data, True)
    if (root := top.children[0]).tag != root_tag:
        raise SyscombError(f"{path}: has the root <{root.tag[:40]}>, not <{root_tag}>; give --input-format")
    return root


def escaped(text: str) -> str:
    return escape(legal(text), {"\r": "&#13;"})


def indent_at(text: str, start: int) -> str:
    before = (
        text[text.rfind("\n", max(0, start - 200), start) + 1 : start]
        if "\n" in text[max(0, start - 200) : start]
        else ""
    )
    return before * before.isspace()
