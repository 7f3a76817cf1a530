"""Words in angle brackets, such as <Enter> or <no name>, may be translated, but they keep their brackets."""

import re
from collections.abc import Iterator
from typing import Any

from syscomb.checks.contract import CERTAIN, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.jit import Array
from syscomb.text.protected import LITERAL

_BRACKETED = re.compile(r"[<＜〈][^<>＜＞〈〉\n]{1,2000}+[>＞〉]")


class Labels(Check):
    name = "markup"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return _may_differ(sources, texts)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        if not _may_differ(source.stats, text.stats):
            return
        wanted, written = _labels(source), _labels(text)
        if not (wanted or (written and source.stats["markup"])):
            return
        # In another script, a label is no protected span.
        surplus = len(_BRACKETED.findall(text.string)) - len(_BRACKETED.findall(source.string))
        if surplus < 0 and (lost := [label for label in wanted if label not in written]):
            yield self.found(CERTAIN, None, f"{quoted(lost[0])} is lost")
        elif surplus > 0 and (
            added := [each for each in _BRACKETED.finditer(text.string) if each[0] not in source.string]
        ):
            yield self.found(CERTAIN, added[-1].span(), f"{quoted(added[-1][0])} is not in the source")


def _may_differ(source: Any, text: Any) -> Any:
    differs = (source["literals"] != text["literals"]) | (source["markup"] != text["markup"])
    return differs & ((source["literals"] != 0) | (source["markup"] != 0))


def _labels(passage: Passage) -> list[str]:
    return [piece.text for piece in passage.spans if piece.kind == LITERAL and piece.text[0] == "<"]
