"""A menu item keeps one keyboard accelerator, as in "Save &As"."""

import re
from collections.abc import Iterator

from syscomb.checks.contract import COSMETIC, Check, Finding, StatsColumns
from syscomb.checks.passage import Passage, Side
from syscomb.checks.stats import signs
from syscomb.jit import Array

_ACCELERATOR = re.compile(r"(?<![&\u3000-\u9fff])&(?=[^\W_])")
_NAME = re.compile(r"\b[A-Z]{1,3}&[A-Z]{1,3}s?\b")  # R&D, AT&T
_LONGEST_LABEL = 12  # words


class Accelerator(Check):
    name = "accelerator"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return (sources["signs"] & signs.AMPERSAND != 0) & (sources["words"] <= _LONGEST_LABEL)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        if source.stats["words"] > _LONGEST_LABEL or len(_ACCELERATOR.findall(source.prose)) != 1:
            return
        written = list(_ACCELERATOR.finditer(text.prose))
        if len(written) != 1 and not _NAME.search(source.prose):
            span = written[-1].span() if written else None
            yield self.found(COSMETIC, span, f"the text has {len(written)} accelerators for one")
