"""A paragraph of WordprocessingML: its runs as pieces of text and markup, and back."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import unescape
from xml.sax.saxutils import escape

from syscomb.formats.documents.blocks import SLOT, Block, Code, Piece, pieces_of, tagged

_TAG = re.compile(r"""<!--.*?-->|<(/?)([\w:.-]++)(?:"[^"]*+"|'[^']*+'|[^>"'])*+>""", re.DOTALL)
_CONTAINERS = frozenset(f"w:{name}" for name in ("hyperlink", "ins", "moveTo", "smartTag", "sdt", "sdtContent"))
_IGNORED = frozenset(("w:proofErr", "w:lastRenderedPageBreak", "w:softHyphen", "w:rPr", "w:pPr"))
# Word splits runs by these, which a reader does not see.
_UNSEEN = re.compile(r'<w:(?:lang|noProof)\b[^>]*/>| w:hint="\w+"|</?w:rPr/?>')
_AFTER_LANGUAGE = re.compile(r"<w:(?:eastAsianLayout|specVanish|oMath|rPrChange)\b|<w14:|$")


@dataclass
class Node:
    name: str
    start: int
    inside: int  # where its content starts
    end: int = 0
    children: list["Node"] = field(default_factory=list)

    def paragraphs(self) -> Iterator["Node"]:
        """The outermost ones in it."""
        for child in self.children:
            yield from [child] if child.name == "w:p" else child.paragraphs()


def parse_nodes(text: str, start: int, end: int) -> Node:
    """Of XML that is well-formed. Unlike lxml's elements, they know their place."""
    opened = [Node("", start, start)]
    for tag in _TAG.finditer(text, start, end):
        if tag[1]:
            opened.pop().end = tag.end()
        elif tag[2]:
            opened[-1].children.append(node := Node(tag[2], tag.start(), tag.end(), tag.end()))
            opened += [] if tag[0].endswith("/>") else [node]
    return opened[0]


def paragraph_block(text: str, paragraph: Node) -> Block | None:
    """From its first run to its last, so that the bookmarks around them stay in place."""
    runs = [index for index, node in enumerate(paragraph.children) if node.name in {"w:r", *_CONTAINERS}]
    if not runs:
        return None
    nodes = paragraph.children[runs[0] : runs[-1] + 1]
    style, pieces = _styled(list(_with_fields_whole(list(_pieces(text, nodes)))))
    properties = text[paragraph.inside : nodes[0].start]
    kind = "h" if re.search(r'<w:outlineLvl|w:val="(?:Heading|Title)', properties) else "p"
    words, codes = tagged(pieces, lambda raw: _run(style, raw))
    return Block(kind, nodes[0].start, nodes[-1].end, words, codes, style, (paragraph.start, paragraph.end))


def _pieces(text: str, nodes: Sequence[Node]) -> Iterator[Piece]:
    for node in nodes:
        inner = [child for child in node.children if not child.name.endswith("Pr")]
        if node.name == "w:r":
            yield from _run_pieces(text, node)
        elif node.name in _CONTAINERS and inner:
            yield Piece("open", text[node.start : inner[0].start], node.name)
            yield from _pieces(text, inner)
            yield Piece("close", text[inner[-1].end : node.end], node.name)
        elif node.name not in _IGNORED:
            yield Piece("whole", text[node.start : node.end], "mark")


def _run_pieces(text: str, run: Node) -> Iterator[Piece]:
    properties = "".join(text[node.start : node.end] for node in run.children if node.name == "w:rPr")
    style = re.sub(r">\s+<", "><", _UNSEEN.sub("", properties).strip()).replace("<w:rFonts/>", "")
    style = style.partition("<w:rPrChange")[0]
    for node in run.children:
        if node.name == "w:t":
            yield Piece("text", unescape(text[node.inside : node.end].removesuffix("</w:t>")), style=style)
        elif node.name not in _IGNORED:
            raw, children = text[node.start : node.end], list[Block]()
            for inner in reversed(list(node.paragraphs())):  # of a text box
                if (child := paragraph_block(text, inner)) and child.has_words:
                    children.insert(0, child)
                    raw = raw[: child.start - node.start] + SLOT + raw[child.end - node.start :]
            yield Piece("whole", f"<w:r>{properties}{raw}</w:r>", node.name, tuple(children))


def _with_fields_whole(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Word computes a field's text, as a page number. Only a link's is translated, and that of a table of contents."""
    held: list[Piece] = []
    depth = 0
    for piece in pieces:
        edge = re.search(r'fldCharType="(\w+)"', piece.raw) if piece.kind == "w:fldChar" else None
        step = edge[1] if edge else ""
        depth += (step == "begin") - (step == "end" and depth > 0)
        if not held and not depth:
            yield Piece("close", piece.raw, "field") if step == "end" else piece
            continue
        held.append(piece)
        is_link = step == "separate" and any(re.search(r">\s*(?:HYPERLINK|TOC) ", each.raw) for each in held)
        if not depth or (is_link and depth == 1):
            raw = "".join(_run(each.style, each.raw) if each.role == "text" else each.raw for each in held)
            children = tuple(child for each in held for child in each.children)
            yield Piece("open" if depth else "whole", raw, "field", children)
            held, depth = [], 0
    yield from held


def _styled(pieces: Sequence[Piece]) -> tuple[str, list[Piece]]:
    """The plainest style of a paragraph or link needs no tag. Which that is does not change in translation."""
    owners, opened, plainest = [], [-1], dict[int, str]()
    for index, piece in enumerate(pieces):
        opened = opened[:-1] if piece.role == "close" and len(opened) > 1 else opened
        owners.append(opened[-1])
        opened += [index] * (piece.role == "open")
        if piece.role == "text" and piece.raw.strip():
            plainest[owners[-1]] = min(plainest.get(owners[-1], piece.style), piece.style, key=lambda s: (len(s), s))
    styled, current = list[Piece](), None
    for index, (piece, owner) in enumerate(zip(pieces, owners, strict=True)):
        wanted = piece.style if piece.role == "text" and piece.style != plainest.get(owner, piece.style) else None
        wanted = None if not piece.raw.strip() and wanted != current else wanted
        styled += [Piece("close", "", "run")] * (current not in (None, wanted))
        styled += [Piece("open", wanted or "", "run", style=wanted or "")] * (wanted not in (None, current))
        styled.append(piece._replace(style=plainest.get(index, "")))
        current = wanted
    return plainest.get(-1, ""), styled + [Piece("close", "", "run")] * (current is not None)


def render_runs(block: Block, text: str, codes: Mapping[int, Code], language: str | None) -> str:
    styles, parts = [block.context], []
    for piece in pieces_of(text, codes):
        if piece.role == "text":
            parts.append(_run(styles[-1], re.sub(r"[\t\r\n]+", " ", piece.raw), language))
            continue
        styles = [*styles, piece.style] if piece.role == "open" else styles[:-1] if piece.role == "close" else styles
        parts.append(piece.raw * (piece.kind != "run"))
    return "".join(parts)


def _run(style: str, text: str, language: str | None = None) -> str:
    """The language is for the spelling checker."""
    style = (
        _AFTER_LANGUAGE.sub(lambda after: f'<w:lang w:val="{language}"/>{after[0]}', style, 1) if language else style
    )
    properties = f"<w:rPr>{style}</w:rPr>" * bool(style)
    return f'<w:r>{properties}<w:t xml:space="preserve">{escape(text)}</w:t></w:r>' * bool(text)
