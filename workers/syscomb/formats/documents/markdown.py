"""Markdown and MDX. A translated paragraph is written on one line."""

import re
from collections.abc import Mapping
from functools import cached_property

from syscomb.formats.contract import Unit
from syscomb.formats.documents.anchors import anchors_in, has_own_slug, heading_anchors, with_anchors
from syscomb.formats.documents.blocks import Block, Code
from syscomb.formats.documents.document import DocumentFile
from syscomb.formats.documents.front_matter import render_value
from syscomb.formats.documents.html_blocks import render_html
from syscomb.formats.documents.markdown_blocks import IN_HTML, LimitError, MarkdownBlocks
from syscomb.formats.documents.markdown_inline import read_inline, spellings
from syscomb.formats.documents.markdown_syntax import parser
from syscomb.formats.documents.rereading import says
from syscomb.formats.text_files import decode_document

# What would make a line into another kind of block, and has no escape that every renderer knows.
_OTHER_BLOCK = re.compile(r"^(?:[:=/](?=[ :=/])|[!?](?=[!?]{2} )|[ie](?=(?:mport|xport) ))")


class MarkdownFile(DocumentFile):
    _is_mdx = False
    _is_source = False  # and not an engine's translation

    def _decode(self, data: bytes) -> str:
        text, self._layout = decode_document(data, self.path)
        return text

    def _encode(self, text: str) -> bytes:
        return self._layout.encode(text)

    def _parse(self, text: str) -> list[Block]:
        found = MarkdownBlocks(parser(self._is_mdx), text)
        self._env = found.env
        try:
            return list(found)
        except LimitError as error:
            raise self._refusal(str(error)) from None

    def originals(self) -> list[Unit]:
        self._is_source = True
        return self.units()

    def _render(self, block: Block, text: str, codes: Mapping[int, Code]) -> str:
        if block.kind == "value":
            return render_value(block, text, codes)
        if block.kind in ("attribute", "front-matter") or block.context == IN_HTML:
            return render_html(block, text, codes)
        for written in spellings(text, codes):
            if says(*read_inline(parser(self._is_mdx), written, self._env, lambda _: -1)) == says(text, codes):
                break
        written = _OTHER_BLOCK.sub(lambda match: f"&#{ord(match[0])};", written)
        if block.kind in ("td", "th"):
            return written.replace("|", "\\|")
        if block.kind == "title":
            return written.replace('"', "&quot;").replace("\\]", "&#93;").replace("\\[", "&#91;")
        if block.kind[0] == "h":
            written = re.sub(r"(?<= )#(?=#*$)", r"\\#", written)
        return written.replace("\n", "\n" + block.context)

    @cached_property
    def _anchors(self) -> dict[Block, list[str]]:
        """Of the headings that do not name their own."""
        headings = [each for each in self.blocks if re.fullmatch(r"h\d", each.kind) and each.context != IN_HTML]
        return heading_anchors([each for each in headings if "#" not in self._attributes(each)], self.text)

    def _attributes(self, heading: Block) -> str:
        return self.text[heading.end : heading.outer[1]].strip().rstrip("#")

    @cached_property
    def _anchor_names(self) -> set[str]:
        return {name for names in self._anchors.values() for name in names}

    def _finished(self, block: Block, written: str, kept: Block | None) -> str:
        if block not in self._anchors:
            return written
        written, theirs = anchors_in(written)
        names = anchors_in(self.text[block.start : block.end])[1]
        if self._is_source and (block in self._texts or kept) and not has_own_slug(block, written):
            names += self._anchors[block]
        return with_anchors(written, [*names, *(name for name in theirs if name not in self._anchor_names)])

    def added_first(self, target: DocumentFile, block: Block) -> str:
        return target.text[slice(*block.outer)] + "\n\n"

    def added_after(self, host: Block, target: DocumentFile, before: Block, block: Block) -> str:
        lines = target.text[before.outer[1] : block.outer[1]]
        is_tight = not re.match(r"\n[> \t]*(?:\n|$)|$", self.text[host.outer[1] : host.outer[1] + 200])
        return lines + "\n" * (is_tight and lines.startswith("\n\n"))


class MdxFile(MarkdownFile):
    _is_mdx = True
