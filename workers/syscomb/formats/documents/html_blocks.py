"""Finds the blocks of HTML: runs of text with their inline tags, and the attributes that readers see."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape, unescape
from html.parser import HTMLParser
from itertools import pairwise
from typing import NamedTuple

from syscomb.formats.documents.blocks import SLOT, Block, Code, Piece, one_line, pieces_of, tagged, whole_block

VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())  # noqa: SIM905
UNTRANSLATED = frozenset("code kbd samp var tt pre script style svg math textarea xmp".split())  # noqa: SIM905
_INLINE = re.compile(
    r"a|abbr|acronym|b|bd[io]|big|br|cite|code|data|del|dfn|em|font|i|img|input|ins|kbd|mark|math|nobr|picture|q|r[pt]"
    r"|ruby|s|samp|small|source|span|strike|strong|su[bp]|svg|time|tt|u|var|wbr"
)
_ATTRIBUTE = re.compile(r"""([^\s/>=]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]*+))?""")
_SHOWN = re.compile(r"alt|title|placeholder|label|abbr|aria-(?:label|description|placeholder|roledescription)")
_SHOWN_META = re.compile(r"(?:og:|twitter:)?(?:title|description|image:alt)|keywords")
_TEMPLATE = re.compile(r"(\{\{(?:[^{}]|\{[^{}]*+\})*+\}\}+|\{%(?:[^%{]|%(?!\})|\{(?!%))*+%\}|\{#[^#]*+#\})")


class Token(NamedTuple):
    role: str  # open, close, whole or text
    name: str
    start: int
    end: int


class _Tokenizer(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self._lines = [0, *(match.end() for match in re.finditer("\n", text))]
        self.found: list[tuple[str, str, int]] = []
        self.feed(text)
        # The parser keeps back a tag that never ends, and text that may end in half an entity.
        self._add("whole" if self.rawdata.startswith("<") or self.cdata_elem else "text", "")

    def _add(self, role: str, name: str) -> None:
        line, column = self.getpos()
        if role != "text" or not self.found or self.found[-1][0] != "text":
            self.found.append((role, name, self._lines[line - 1] + column))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._add("whole" if tag in VOID else "open", tag)

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        self._add("whole", tag)

    def handle_endtag(self, tag: str) -> None:
        self._add("close", tag)

    def handle_data(self, data: str) -> None:
        self._add("text", "")

    def handle_comment(self, data: str) -> None:
        self._add("whole", "!")

    handle_pi = handle_comment

    def handle_decl(self, decl: str) -> None:
        self._add("whole", "doctype")

    def unknown_decl(self, data: str) -> None:
        self.handle_decl(data)

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """As browsers do. The parser's own way fails on a keyword that it does not know."""
        return self.parse_bogus_comment(i)


def tokens_of(text: str, offset: int = 0) -> list[Token]:
    found = [*_Tokenizer(text).found, ("", "", len(text))]
    return [Token(role, name, offset + at, offset + end) for (role, name, at), (*_, end) in pairwise(found) if end > at]


def attributes(tag: str) -> dict[str, re.Match[str]]:
    after_name = re.match(r"<[^\s/>]*", tag)
    found = _ATTRIBUTE.finditer(tag, after_name.end() if after_name else len(tag))
    return {match[1].lower(): match for match in reversed(list(found))}


def value_of(found: Mapping[str, re.Match[str]], name: str) -> str:
    value = found[name][2] or "" if name in found else ""
    return unescape(value[1:-1] if value[:1] in "\"'" else value)


def is_untranslated(name: str, tag: str) -> bool:
    if name in UNTRANSLATED or "translate" not in tag.lower():
        return name in UNTRANSLATED
    found = attributes(tag)
    return value_of(found, "translate").lower() == "no" or "notranslate" in value_of(found, "class").split()


def tag_piece(token: Token, tag: str) -> Piece:
    """`tag` is the token's text. Each attribute to translate becomes a child, which takes its quotes along."""
    if token.role == "close":
        return Piece("close", tag, token.name)
    found, children = attributes(tag) if token.name.isalnum() or "-" in token.name else {}, list[Block]()
    names = list(filter(_SHOWN.fullmatch, found)) * (token.name != "link")
    if token.name == "meta" and _SHOWN_META.fullmatch(value_of(found, "name") or value_of(found, "property")):
        names.append("content")
    if token.name == "input" and value_of(found, "type").lower() in ("button", "reset", "submit"):
        names.append("value")
    for match in sorted((found[name] for name in names if name in found), key=lambda match: -match.start()):
        text, codes = tagged(list(_text_pieces(value_of(found, match[1].lower()), str)), escape)
        child = Block("attribute", token.start + match.start(2), token.start + match.end(2), one_line(text), codes)
        if child.has_words:
            children.insert(0, child)
            tag = tag[: match.start(2)] + SLOT + tag[match.end(2) :]
    return Piece("open" if token.role == "open" else "whole", tag, token.name, tuple(children))


def render_html(block: Block, text: str, codes: Mapping[int, Code]) -> str:
    is_value = block.kind == "attribute"
    written = "".join(
        _escape(piece.raw, is_value) if piece.role == "text" else piece.raw for piece in pieces_of(text, codes)
    )
    written = written if codes else one_line(written)
    return f'"{written}"' if is_value else written


def _escape(text: str, is_value: bool = False) -> str:
    """A brace could start a template's code."""
    text = re.sub(r"\{(?=[{%#])", "&#123;", escape(re.sub(r"[\r\n]+", " ", text), quote=False))
    return text.replace('"', "&quot;") if is_value else text


def _text_pieces(raw: str, decode: type[str] | None = None) -> Iterator[Piece]:
    for index, part in enumerate(_TEMPLATE.split(raw)):
        yield Piece("whole", part, "template") if index % 2 else Piece("text", (decode or unescape)(part))


def html_blocks(text: str, start: int, end: int) -> Iterator[Block]:
    """Of a part of the text."""
    tokens = list(_with_untranslated_whole(tokens_of(text[start:end], start), text))
    run: list[Token] = []
    before, part = None, ""
    for token in [*tokens, Token("whole", "", end, end)]:
        if token.role == "text" or token.name == "!" or _INLINE.fullmatch(token.name):
            run.append(token)
            continue
        for block in _run_blocks(text, run, before, token):
            block.part = part
            yield block
        part = {"html": "head", "head": "head" * (token.role == "open"), "body": ""}.get(token.name, part)
        if token.role != "close" and (block := _tag_block(text, token)):  # type: ignore[assignment]
            block.part = part
            yield block
        run, before = [], token


def _with_untranslated_whole(tokens: Sequence[Token], text: str) -> Iterator[Token]:
    """An element that is not translated becomes one token. One that is never closed ends with its parent or sibling."""
    ends, opened, depths = {}, list[int](), dict[str, int]()
    for index, token in enumerate(tokens):
        last = tokens[opened[-1]].name if opened else ""
        is_sibling = token.role == "open" and token.name == last and last in ("p", "li", "td", "th", "dd", "dt")
        while is_sibling or (token.role == "close" and depths.get(token.name)):
            name = tokens[at := opened.pop()].name
            depths[name] -= 1
            ends[at] = index - (is_sibling or name != token.name)
            if name == token.name:
                break
        if token.role == "open":
            opened.append(index)
            depths[token.name] = depths.get(token.name, 0) + 1
    skipped = -1
    for index, token in enumerate(tokens):
        if index <= skipped:
            continue
        # On the root, the attribute only turns off the browser's offer to translate.
        if token.role in ("open", "whole") and token.name not in ("html", "!"):
            if is_untranslated(token.name, text[token.start : token.end]):
                skipped = ends.get(index, len(tokens) - 1) if token.role == "open" else index
                token = token._replace(role="untranslated", end=tokens[skipped].end)
        yield token


def _piece(text: str, token: Token) -> Piece:
    raw = text[token.start : token.end]
    if token.role != "untranslated":
        return tag_piece(token, raw)
    if token.name == "textarea":  # its content is a value, but its placeholder is shown
        tag = tokens_of(raw, token.start)[0]
        piece = tag_piece(tag, text[tag.start : tag.end])
        return piece._replace(role="whole", raw=piece.raw + text[tag.end : token.end])
    return Piece("whole", raw, token.name)


def _tag_block(text: str, token: Token) -> Block | None:
    piece = _piece(text, token)
    if piece.children or token.role == "untranslated" or token.name == "html":
        return whole_block(f"<{token.name}>", token.start, token.end, piece.raw, piece.children)
    return None


def _run_blocks(text: str, run: Sequence[Token], before: Token | None, after: Token) -> Iterator[Block]:
    """Links with no words between them, as in a menu, are a block each."""
    groups, depth = [list[Token]()], 0
    for token in run:
        if token.role == "text" and not depth and re.search(r"\w", unescape(text[token.start : token.end])):
            groups = [list(run)]
            break
        groups += [[]] * (token.name == "a" and token.role == "open" and not depth)
        groups[-1].append(token)
        depth = max(0, depth + (token.name == "a") * {"open": 1, "close": -1}.get(token.role, 0))
    groups = groups if len(groups) > 2 else [list(run)]
    for group in filter(None, groups):
        raw = text[group[0].start : group[-1].end]
        start, end = group[-1].end - len(raw.lstrip(" \t\r\n\f")), group[0].start + len(raw.rstrip(" \t\r\n\f"))
        if start >= end:
            continue
        pieces = [
            piece
            for token in group
            for piece in (
                _text_pieces(text[token.start : token.end]) if token.role == "text" else [_piece(text, token)]
            )
        ]
        words, codes = tagged(pieces, _escape)
        is_alone = len(groups) == 1 and before and before.role == "open"
        is_closed = is_alone and before and (after.role, after.name) == ("close", before.name)
        block = Block(before.name if is_alone and before else "text", start, end, one_line(words), codes)
        block.outer = (before.start, after.end) if is_closed and before else (start, end)
        yield block
