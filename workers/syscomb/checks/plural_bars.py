"""Vue and Laravel part a message's plural forms with bars: no apples | one apple | {count} apples."""

from collections.abc import Iterator

from syscomb.checks.contract import CERTAIN, Check, Finding, StatsColumns
from syscomb.checks.passage import Passage, Side
from syscomb.checks.stats import signs
from syscomb.jit import Array

_STEM = 3  # letters


class PluralBars(Check):
    name = "message"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return sources["signs"] & signs.BAR_OR_BRACKET != 0

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        wanted, written = source.prose.count("|") + 1, text.prose.count("|") + 1
        if written < wanted and source.worked_out(_has_forms):  # the target may need more
            yield self.found(CERTAIN, None, f"the message has {written} of its {wanted} forms between bars")


def _has_forms(passage: Passage) -> bool:
    """Unlike the parts of a page's title, the forms share a word."""
    stems = [
        {word[:_STEM] for word in form.lower().split() if word[:_STEM].isalpha()} for form in passage.prose.split("|")
    ]
    return any(len(stem) == _STEM for stem in set.intersection(*stems))
