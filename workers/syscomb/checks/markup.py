"""Tags and placeholders come through as often as the source has them, and nested as they are there."""

from collections import Counter
from collections.abc import Iterator

from syscomb.checks.contract import CERTAIN, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Piece, Side
from syscomb.jit import Array
from syscomb.text.protected import CLOSING_TAG, LITERAL, OPENING_TAG, PLACEHOLDER


class Markup(Check):
    name = "markup"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return (sources["markup"] != 0) & (sources["markup"] != texts["markup"])

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        wanted, written = _markup(source), _markup(text)
        if not wanted:
            return  # the engines may all have markup that the source was stripped of
        if any(piece.kind == LITERAL and piece.text[0] == "<" for piece in source.spans):
            # A label's translation may look like a tag: <k. A.>, <NONE>. The check on labels counts those.
            known = {piece.key for piece in wanted}
            written = [each for each in written if each.key in known or each.kind != OPENING_TAG or "=" in each.text]
        lost, added = _surplus(wanted, written), _surplus(written, wanted)
        for piece in added:
            yield self.found(CERTAIN, piece.span, f"{quoted(piece.text)} is not in the source, or not in this order")
        for piece in lost:
            yield self.found(CERTAIN, None, f"{quoted(piece.text)} is lost")
        if not (lost or added or _misplaced(wanted)) and (tag := _misplaced(written)):
            yield self.found(CERTAIN, tag.span, f"{quoted(tag.text)} does not nest")


def _markup(passage: Passage) -> list[Piece]:
    return [piece for piece in passage.spans if piece.kind >= PLACEHOLDER]


def _surplus(pieces: list[Piece], others: list[Piece]) -> list[Piece]:
    left = Counter((other.kind, other.key) for other in others)
    surplus = []
    for piece in pieces:
        left[piece.kind, piece.key] -= 1
        if left[piece.kind, piece.key] < 0:
            surplus.append(piece)
    return surplus


def _misplaced(pieces: list[Piece]) -> Piece | None:
    """The first tag that closes what is not open, or else one that stays open."""
    stack: list[Piece] = []
    for piece in pieces:
        if piece.kind == OPENING_TAG:
            stack.append(piece)
        elif piece.kind == CLOSING_TAG and (not stack or stack.pop().name != piece.name):
            return piece
    return stack[0] if stack else None
