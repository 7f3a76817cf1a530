"""XLIFF's paired codes may overlap, unlike tags, but each must start before it ends."""

import re
from collections.abc import Iterator

from syscomb.checks.contract import CERTAIN, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Piece, Side
from syscomb.jit import Array

_CODE = re.compile(r"<(sc|sm|bx|bpt|ec|em|ex|ept)\s")
_ID = re.compile(r"""\s(startRef|rid|i|id)\s*+=\s*+["']([^"']*+)""")
_STARTED_BY = {"ec": "sc", "em": "sm", "ex": "bx", "ept": "bpt"}


class PairedCodes(Check):
    name = "markup"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return (sources["markup"] != 0) & (sources["markup"] != texts["markup"])

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        open_already = _early_ends(source)  # an earlier segment started these
        for pair, piece in _early_ends(text).items():
            if pair not in open_already and source.stats["markup"]:
                yield self.found(CERTAIN, piece.span, f"{quoted(piece.text)} stands before its start")


def _early_ends(passage: Passage) -> dict[tuple[str, str], Piece]:
    started, early = set(), {}
    for piece in passage.spans:
        if code := _CODE.match(piece.text):
            ids = dict(_ID.findall(piece.text.partition(">")[0]))
            key = ids.get("startRef") or ids.get("rid") or ids.get("i") or ids.get("id", "")
            if code[1] not in _STARTED_BY:
                started.add((code[1], key))
            elif (_STARTED_BY[code[1]], key) not in started:
                early[_STARTED_BY[code[1]], key] = piece
    return early
