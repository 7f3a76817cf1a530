"""Markdown's light marks. Links, code and bold text are protected spans, which the check on markup counts."""

import re
from collections import Counter
from collections.abc import Iterator

from syscomb.checks.contract import CERTAIN, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.checks.stats import signs
from syscomb.jit import Array

_MARKS = {
    "heading": re.compile(r"^#{1,6} (?=\S)", re.MULTILINE),
    "quotation mark": re.compile(r"^>", re.MULTILINE),
    "list item": re.compile(r"^[ \t]{0,12}\* (?=\S.*\n)", re.MULTILINE),
    "box of a task": re.compile(r"^[ \t]{0,12}[-*] (\[[ x]\]) ", re.MULTILINE),
    "alert": re.compile(r"^> ?(\[![A-Za-z]{1,20}+\])", re.MULTILINE),
    "footnote mark": re.compile(r"\[\^\w{1,20}+\]"),
    "forum tag": re.compile(r"\[/(?:[biu]|url|code|quote|color)\]"),
    "image mark": re.compile(r"!\[(?=[^][\n]{0,300}+\])"),
    "link reference": re.compile(r"\[[^][\n]{1,300}+(\]\[[^][\n]{0,100}+\])(?!\])"),
    "emphasis": re.compile(r"(?<![A-Za-z\d*_\\])(\*|(?<!\w)__?)(?=[^\s*_])[^\n*_]{1,300}+(?<=\S)\1(?![A-Za-z\d*_])"),
}
_TABLE_ROW = re.compile(r"\|[^|\n]*+\|[^|\n]*+\|")
_INSIDE_WORD = re.compile(r"[A-Za-z\d]\*[A-Za-z\d]")


class Markdown(Check):
    name = "markup"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return sources["has_markdown"] | (sources["signs"] & signs.BAR_OR_BRACKET != 0)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        for kind, wanted in source.worked_out(_marks).items():
            for mark in wanted - Counter(_MARKS[kind].findall(text.prose)):
                # In a script without spaces, the stars of 长*宽*高 look like emphasis.
                if kind != "emphasis" or not _INSIDE_WORD.search(text.prose):
                    yield self.found(CERTAIN, None, f"the {kind} {quoted(mark.strip())} is lost")
        if _TABLE_ROW.match(source.prose) and source.prose.count("|") != text.prose.count("|"):
            yield self.found(CERTAIN, text.whole, "the table has other columns than in the source")


def _marks(passage: Passage) -> dict[str, Counter[str]]:
    return {kind: Counter(marks) for kind, pattern in _MARKS.items() if (marks := pattern.findall(passage.prose))}
