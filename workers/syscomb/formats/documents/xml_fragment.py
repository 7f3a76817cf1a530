"""A piece of XML with no schema, as DeepL's `tag_handling` takes it."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from html import escape, unescape
from pathlib import Path

from syscomb.formats.contract import Languages
from syscomb.formats.documents.blocks import Block, Code, Piece, pieces_of, tagged
from syscomb.formats.documents.document import DocumentFile

_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<[?!][^<>]*+>"
    r"""|<(?P<closes>/?)(?P<name>[^\W\d][\w:.-]*+)(?:"[^"<]*+"|'[^'<]*+'|[^<>"'])*+>""",
    re.DOTALL,
)

_Placed = tuple[int, Piece]  # with its start


class XmlFragment(DocumentFile):
    """The content of `ignored` tags stays. `splitting` ones end a block, as does any at the edge of a line."""

    def __init__(
        self,
        text: str,
        wanted: Languages,
        ignored: Collection[str],
        splitting: Collection[str],
        inline: Collection[str],
    ) -> None:
        self._ignored, self._splitting, self._inline = ignored, splitting, inline
        super().__init__(text.encode(errors="replace"), Path("the text"), wanted)

    def _decode(self, data: bytes) -> str:
        return data.decode()

    def _encode(self, text: str) -> bytes:
        return text.encode(errors="replace")

    def _parse(self, text: str) -> list[Block]:
        blocks, run = [], list[_Placed]()
        for start, piece in [*self._pieces(text), (len(text), Piece("close", ""))]:
            end = start + len(piece.raw)
            is_edge = re.match(r"[ \t]*\r?\n\s*<", text[end : end + 80]) or re.search(
                r">\s*\n[ \t]*\Z", text[max(0, start - 80) : start]
            )
            splits = piece.role in ("open", "close") and (
                piece.kind in self._splitting or (is_edge and piece.kind not in self._inline)
            )
            if splits or not piece.raw:
                blocks += _block(run, text)
                run = []
            else:
                run.append((start, piece))
        return blocks

    def _pieces(self, text: str) -> Iterator[_Placed]:
        done = depth = 0
        ignored = ""
        for tag in _MARKUP.finditer(text):
            is_whole = not tag["name"] or tag[0].endswith("/>")
            if depth:
                depth += (-1 if tag["closes"] else 1) * (tag["name"] == ignored and not is_whole)
                if not depth:
                    yield done, Piece("whole", text[done : tag.end()], ignored)
                    done = tag.end()
                continue
            if tag.start() > done:
                yield done, Piece("text", text[done : tag.start()])
            if tag["name"] in self._ignored and not is_whole and not tag["closes"]:
                done, depth, ignored = tag.start(), 1, tag["name"]
            else:
                yield (
                    tag.start(),
                    Piece("whole" if is_whole else "close" if tag["closes"] else "open", tag[0], tag["name"] or ""),
                )
                done = tag.end()
        if done < len(text):
            yield done, Piece("whole" if depth else "text", text[done:], ignored * bool(depth))

    def _render(self, block: Block, text: str, codes: Mapping[int, Code]) -> str:
        return "".join(_escape(piece.raw) if piece.role == "text" else piece.raw for piece in pieces_of(text, codes))


def _escape(text: str) -> str:
    return escape(text, quote=False)


def _block(run: Sequence[_Placed], text: str) -> list[Block]:
    """Without the space at its edges."""
    if not run:
        return []
    whole = text[run[0][0] : run[-1][0] + len(run[-1][1].raw)]
    start, end = run[0][0] + len(whole) - len(whole.lstrip()), run[0][0] + len(whole.rstrip())
    pieces = [
        piece._replace(raw=unescape(text[max(at, start) : min(at + len(piece.raw), end)]))
        if piece.role == "text"
        else piece
        for at, piece in run
    ]
    block = Block("p", start, end, *tagged(pieces, _escape), outer=(start, end))
    return [block] * block.has_words
