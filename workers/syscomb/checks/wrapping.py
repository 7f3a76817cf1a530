"""A model wraps its whole answer: in quotation marks, a tag, bold type or JSON."""

import re
from collections.abc import Iterator

import numpy as np

from syscomb.checks.contract import CERTAIN, Check, Finding, StatsColumns
from syscomb.checks.passage import Passage, Side
from syscomb.core.quote_marks import QUOTE_STYLES
from syscomb.jit import Array

_QUOTES = (*QUOTE_STYLES, "『』", "''", "‘’", "‚‘")
_QUOTATION_MARK = re.compile(r"""["“”„«»‹›「」『』《》〈〉＂]|&quot;|(?<!\w)['‘‚`]|\A\s*[-–—]""")
_FORMATTING = r"(?:\w\w?|span|div|strong|font)\b"  # the source may have been stripped of these, so the vote decides
_ENCLOSED = re.compile(rf"<(?!{_FORMATTING})(\w++)[^<>]*+>(?:(?!</\1>).)++</\1>|(\*\*?+|`++)[^*`]++\2", re.DOTALL)
_OPENERS = sorted({*map(ord, "<*`{["), *(ord(pair[0]) for pair in _QUOTES)})
_DOUBLE_QUOTE = re.compile('["“”„«»「」]')
# An object or a list that starts with a string. Models write it loosely, so it is not parsed.
_JSON = re.compile(r"""(?:\[\s*+)?\{\s*+["'][^"'\n]++["']\s*+:.+\}\s*+\]?|\[\s*+["'].+["']\s*+\]""", re.DOTALL)


class Wrapping(Check):
    name = "debris"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return np.isin(texts["first_code"], _OPENERS)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        original, string = source.string.strip(), text.string.strip()
        if not original or len(string) < 3:
            return
        if _has_outer_quotes(string, original):
            yield self.found(CERTAIN, text.whole, "the text is in quotation marks, and the source is not")
        elif _ENCLOSED.fullmatch(string) and string[0] not in original:
            yield self.found(CERTAIN, text.whole, "the text is wrapped in markup, and the source is not")
        elif _JSON.fullmatch(string) and not _JSON.match(original):
            yield self.found(CERTAIN, text.whole, "the text is JSON, and the source is not")


def _has_outer_quotes(string: str, original: str) -> bool:
    """Whether one pair of marks holds all of it, and the source has none to match."""
    if string[0] + string[-1] not in _QUOTES:
        return False
    inner = string[1:-1]
    if not (marks := len(_DOUBLE_QUOTE.findall(original))):
        return not _QUOTATION_MARK.search(original) and (string[-1] in "'’" or string[-1] not in inner)
    is_inside = not _DOUBLE_QUOTE.search(original[0] + original[-2:])
    first = _DOUBLE_QUOTE.search(inner)
    closes_early = first and first[0] == string[-1] and not inner[: first.start()].endswith(" ")
    return is_inside and not closes_early and len(_DOUBLE_QUOTE.findall(inner)) == marks
