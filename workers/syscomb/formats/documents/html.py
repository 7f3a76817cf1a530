"""HTML pages and fragments. All that is not translated keeps its spelling, since the page is never serialized."""

import codecs
import re
from collections.abc import Mapping

from syscomb.formats.contract import Languages, language_or_none
from syscomb.formats.documents.blocks import Block, Code
from syscomb.formats.documents.document import DocumentFile
from syscomb.formats.documents.html_blocks import attributes, html_blocks, render_html, tokens_of, value_of
from syscomb.formats.text_files import decode_document
from syscomb.text.languages.cldr import is_right_to_left

_CHARSET = re.compile(rb"""<meta\b[^<>]*?\bcharset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)


class HtmlFile(DocumentFile):
    _language: str | None = None

    def _decode(self, data: bytes) -> str:
        declared = None if data.startswith(codecs.BOM_UTF8) else _CHARSET.search(data[:1024])
        name = declared[1].decode().lower() if declared else "utf-8"
        # As browsers read these names.
        self._encoding = {"iso-8859-1": "cp1252", "us-ascii": "cp1252", "utf-16": "utf-8"}.get(name, name)
        try:
            text, self._layout = decode_document(data, self.path, self._encoding)
        except LookupError:
            raise self._refusal(f"declares the unknown charset {name}; save it as UTF-8, and declare that") from None
        return text

    def _encode(self, text: str) -> bytes:
        storable = text.encode(self._encoding, "xmlcharrefreplace").decode(self._encoding)
        return self._layout.encode(storable, self._encoding)

    def _parse(self, text: str) -> list[Block]:
        return list(html_blocks(text, 0, len(text)))

    def _render(self, block: Block, text: str, codes: Mapping[int, Code]) -> str:
        return render_html(block, text, codes)

    def declared(self) -> Languages:
        root = next((self.text[block.start : block.end] for block in self.blocks if block.kind == "<html>"), "")
        return Languages(language_or_none(value_of(attributes(root), "lang") or None))

    def retarget(self, language: str) -> None:
        self._language = language

    def _finished(self, block: Block, written: str, kept: Block | None) -> str:
        if block.kind != "<html>" or not self._language:
            return written
        direction = "rtl" if is_right_to_left(self._language) else "ltr"
        for name, value in ("lang", self._language), ("xml:lang", self._language), ("dir", direction):
            if match := attributes(written).get(name):
                written = f'{written[: match.start()]}{match[1]}="{value}"{written[match.end() :]}'
            elif name != "xml:lang":
                written = f'{written[:-1]} {name}="{value}">'
        return written

    def added_after(self, host: Block, target: DocumentFile, before: Block, block: Block) -> str:
        return "\n" + target.text[slice(*block.outer)]

    def added_first(self, target: DocumentFile, block: Block) -> str:
        return target.text[slice(*block.outer)] + "\n"

    def nests_alike(self, own: str, theirs: str) -> bool:
        return own == theirs or _unbalanced(own) == _unbalanced(theirs)


def _unbalanced(markup: str) -> list[tuple[str, str]]:
    tags: list[tuple[str, str]] = []
    for token in tokens_of(markup):
        if token.role == "close" and tags[-1:] == [("open", token.name)]:
            tags.pop()
        elif token.role in ("open", "close"):
            tags.append((token.role, token.name))
    return tags
