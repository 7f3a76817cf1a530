"""A model wraps its whole answer: in quotation marks, a tag, bold type or JSON."""

import json
import re
from collections.abc import Iterator

import numpy as np

from syscomb.checks.contract import CERTAIN, Check, Finding, Surveys
from syscomb.checks.passage import Passage, Side
from syscomb.jit import Array
from syscomb.text.quote_marks import QUOTE_STYLES

_QUOTES = (*QUOTE_STYLES, "『』", "''", "‘’", "‚‘")
_QUOTATION_MARK = re.compile(r"""["“”„«»‹›「」『』《》〈〉＂]|&quot;|(?<!\w)['‘‚`]|\A\s*[-–—]""")
_FORMATTING = r"(?:\w\w?|span|div|strong|font)\b"  # the source may have been stripped of these, so the vote decides
_ENCLOSED = re.compile(rf"<(?!{_FORMATTING})(\w++)[^<>]*+>(?:(?!</\1>).)++</\1>|(\*\*?+|`++)[^*`]++\2", re.DOTALL)
_OPENERS = sorted({*map(ord, "<*`{["), *(ord(pair[0]) for pair in _QUOTES)})
_LONGEST_JSON = 100_000


class Wrapping(Check):
    name = "debris"

    def suspects(self, sources: Surveys, texts: Surveys, origin: Side, target: Side) -> Array:
        return np.isin(texts["first_code"], _OPENERS)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        original, string = source.string.strip(), text.string.strip()
        if not original or len(string) < 3:
            return
        if _is_quoted(string) and not _QUOTATION_MARK.search(original):
            yield self.found(CERTAIN, text.whole, "the text is in quotation marks, and the source is not")
        elif _ENCLOSED.fullmatch(string) and string[0] not in original:
            yield self.found(CERTAIN, text.whole, "the text is wrapped in markup, and the source is not")
        elif string[0] in "{[" and string[0] != original[0] and _is_json(string):
            yield self.found(CERTAIN, text.whole, "the text is JSON, and the source is not")


def _is_quoted(string: str) -> bool:
    """Whether one pair of marks holds all of it."""
    inner = string[1:-1]
    return string[0] + string[-1] in _QUOTES and (string[-1] in "'’" or string[-1] not in inner)


def _is_json(string: str) -> bool:
    try:
        return '"' in string and bool(json.loads(string[:_LONGEST_JSON]))
    except (ValueError, RecursionError):
        return False
