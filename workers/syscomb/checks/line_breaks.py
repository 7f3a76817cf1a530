"""Lines and the space at the edges stay as the source has them, since programs lay out and join texts."""

from collections.abc import Iterator

import regex

from syscomb.checks.contract import CERTAIN, COSMETIC, Check, Finding, StatsColumns
from syscomb.checks.passage import Passage, Side
from syscomb.jit import Array

_SENTENCE_ENDS = regex.compile(r"(?<=[\p{Sentence_Terminal}:>\n]\r?)\n")


class LineBreaks(Check):
    name = "line_break"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return (sources["breaks"] > 0) | sources["spaced_edge"]

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        original, string = source.string, text.string
        if not original.strip():
            return
        for edge, at in ((0, 0), (-1, len(string))):
            # A full-width colon or stop brings its own space.
            if original[edge] == "\n" != string[edge].replace("\r", "\n") and original.strip("\n"):
                yield self.found(CERTAIN, (at, at), "the line break at the edge is lost")
            elif original[edge] in " \t" and not string[edge].isspace() and string[edge] not in "：。，、！？":
                yield self.found(COSMETIC, (at, at), "the space at the edge is lost")
        wanted, written = source.prose.strip().count("\n"), text.prose.strip().count("\n")
        if wanted and wanted != written:
            # A break inside a sentence may only wrap a long line, which a translation wraps anew.
            wraps = written >= len(_SENTENCE_ENDS.findall(source.prose.strip())) != wanted
            yield self.found(COSMETIC if wraps else CERTAIN, None, f"the text has {written + 1} lines for {wanted + 1}")
