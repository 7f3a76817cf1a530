"""Finds where the blocks of Markdown stand. The parser tells only their lines."""

import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from syscomb.core.limits import MAX_BLOCK_CHARACTERS, MAX_DOCUMENT_DEPTH
from syscomb.formats.documents.anchors import anchors_in
from syscomb.formats.documents.blocks import Block, whole_block
from syscomb.formats.documents.front_matter import front_matter
from syscomb.formats.documents.html_blocks import html_blocks
from syscomb.formats.documents.markdown_inline import read_inline

HEADING_ID = re.compile(r"(?:\\?\{:? ?[#.][^{}]*+\}|\{/\* *#[^{}]*+\})$")
IN_HTML = "html"  # the context of a block that is written as HTML
_TASK = re.compile(r"\[[ xX]\][ \t]+")
_WHOLE = {"fence": "code", "code_block": "code", "definition": "definition", "markup": "markup", "html_block": "html"}


class LimitError(Exception):
    pass


class MarkdownBlocks:
    def __init__(self, parser: MarkdownIt, text: str) -> None:
        self._parser, self._text = parser, text
        self.env: dict[str, Any] = {}  # holds the definitions of links
        self._front = front_matter(text)
        self._offset = self._front.end if self._front else 0
        ends = re.compile(r"\r\n?|\n|\Z").finditer(text, self._offset)
        self._ends, self._starts = [], [self._offset]
        for end in ends:
            self._ends.append(end.start())
            self._starts.append(end.end())
        self._done = 0  # the end of the last block

    def __iter__(self) -> Iterator[Block]:
        yield from [self._front] if self._front else []
        tokens = self._parser.parse(self._text[self._offset :], self.env)
        if any(token.level > MAX_DOCUMENT_DEPTH for token in tokens):
            raise LimitError(f"nests lists or quotations more than {MAX_DOCUMENT_DEPTH // 2} deep; flatten them")
        lines = [0, 1]
        for index, token in enumerate(tokens):
            lines = token.map or lines
            if token.type == "inline" and token.content.strip():
                opening = tokens[index - 1]
                is_item = tokens[index - 2].type == "list_item_open" and opening.tag == "p"
                blocks = self._inline(token.content, "li" if is_item else opening.tag, lines[0])
                last = opening.map[1] if opening.map and opening.type == "heading_open" else 0  # it may be underlined
            elif token.type in _WHOLE:
                blocks, last = self._whole(token, *lines), lines[1]
            else:
                continue
            for block in blocks:
                last = max(last, lines[0] + 1 + token.content.count("\n") * (token.type == "inline"))
                block.outer = self._starts[lines[0]], max(block.end, self._ends[last - 1])
                self._done = block.end
                yield block

    def _whole(self, token: Token, first: int, last: int) -> list[Block]:
        start, end = self._starts[first], self._ends[last - 1]
        if token.type == "markup" and token.content:
            at = self._text.rfind(token.content, start, end)
            return [self._block("title", token.content, at, at + len(token.content))]
        raw = self._text[start:end].rstrip()
        if token.type == "html_block" and not re.match(r"[^<]*>", raw):  # in a quotation, its marks would be text
            blocks = list(html_blocks(self._text, start + raw.find("<"), end))
            for block in blocks:
                for each in block.family():
                    each.context = IN_HTML
            return blocks
        return [whole_block(_WHOLE[token.type], start, start + len(raw), raw)]

    def _inline(self, content: str, kind: str, first: int) -> list[Block]:
        if kind == "li" and (task := _TASK.match(content)):
            content = content[task.end() :]
        if kind[0] == "h" and (named := HEADING_ID.search(content)):
            content = content[: named.start()].rstrip()
        lines = content.split("\n")
        if kind in ("td", "th"):
            spelt = content.replace("|", "\\|")
            start = self._text.find(spelt, max(self._done, self._starts[first]), self._ends[first])
            end = start + len(spelt)
        else:
            start = self._text.rfind(lines[0].strip(), self._starts[first], self._ends[first])
            last = first + len(lines) - 1
            end = self._text.rfind(lines[-1].strip(), self._starts[last], self._ends[last]) + len(lines[-1].strip())
        if not content or not 0 <= start < end:
            return []
        block = self._block(kind, anchors_in(content)[0] if kind[0] == "h" else content, start, end)
        block.context = re.sub(r"[^>\t]", " ", self._text[self._starts[first] : start]) * (kind in ("p", "li", "dd"))
        return [block]

    def _block(self, kind: str, content: str, start: int, end: int) -> Block:
        if len(content) > MAX_BLOCK_CHARACTERS:
            raise LimitError(f"has a paragraph of over {MAX_BLOCK_CHARACTERS:,} characters; split it")
        done = start

        def locate(tag: str) -> int:
            nonlocal done
            at = self._text.find(tag, done, end)
            done = max(done, at + 1)
            return at

        return Block(kind, start, end, *read_inline(self._parser, content, self.env, locate))
