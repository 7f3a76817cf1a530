"""Words in angle brackets, such as <Enter> or <no name>, may be translated, but they keep their brackets."""

import re
from collections.abc import Iterator

from syscomb.checks.contract import CERTAIN, Check, Finding, Surveys, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.jit import Array
from syscomb.text.protected import LITERAL

_BRACKETED = re.compile(r"[<＜〈][^<>＜＞〈〉\n]{1,2000}+[>＞〉]")


class Labels(Check):
    name = "markup"

    def suspects(self, sources: Surveys, texts: Surveys, origin: Side, target: Side) -> Array:
        return (sources["literals"] != texts["literals"]) & ((sources["literals"] != 0) | (sources["markup"] != 0))

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        if source.survey["literals"] == text.survey["literals"]:
            return
        wanted, written = _labels(source), _labels(text)
        if not (wanted or (written and source.survey["markup"])):
            return
        # In another script, a label is no protected span.
        surplus = len(_BRACKETED.findall(text.string)) - len(_BRACKETED.findall(source.string))
        if surplus < 0 and (lost := [label for label in wanted if label not in written]):
            yield self.found(CERTAIN, None, f"{quoted(lost[0])} is lost")
        elif surplus > 0 and (added := [label for label in written if label not in wanted]):
            yield self.found(CERTAIN, written[added[0]], f"{quoted(added[0])} is not in the source")


def _labels(passage: Passage) -> dict[str, tuple[int, int]]:
    return {piece.text: piece.span for piece in passage.spans if piece.kind == LITERAL and piece.text[0] == "<"}
