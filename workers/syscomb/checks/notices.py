"""A service returns a notice of its own, about its quota or an error, as if that were the translation."""

import re
from collections.abc import Iterator

from syscomb.checks.contract import CERTAIN, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.jit import Array

_LONGEST = 600  # characters
_GROWTH, _SURPLUS = 2, 60  # the second in the stats' units of length, so fifteen letters
_ALLOWANCE = r"quotas?|limits?|credits?|balance|key|token|subscription"
_FAILURE = r"exceed\w*|reached|spent|exhausted|used|insufficient|too low|invalid|not valid|incorrect|expired|missing"
# Services write these in English. Each has one of the notice words in stats.words.
_NOTICE = re.compile(
    rf"\b(?:(?:{_ALLOWANCE})\b.{{0,40}}?\b(?:{_FAILURE})|(?:{_FAILURE}|out of)\b.{{0,40}}?\b(?:{_ALLOWANCE})"
    r"|too many requests|(?:service|server|temporarily|currently) (?:is )?(?:unavailable|overloaded)|bad gateway"
    r"|(?:server|internal|api|http|network|unknown|unexpected|translation) error|an error (?:has )?occurred"
    r"|error\W{1,3}(?:code\W{1,3})?[45]\d\d|40[13]\W{1,3}(?:unauthorized|forbidden)|access denied|gateway timeout"
    r"|(?:request|connection) timed out|try again (?:later|in \d+)|(?:invalid|unsupported|distinct) (?:\w+ )?languages?"
    r"|(?:used|spent) all\b.{0,20}\bavailable|warning:.{0,80}\b(?:translations|requests|characters)|slowdown: \d+)\b"
)
_STATUS = re.compile(r"(?<![\d.,])(?:40[0-38]|429|456|50[0-4])(?![.,]?\d)")
# With one of these, a notice is about a translation service and not about the user's own subject.
_OF_SERVICE = re.compile(r"\b(?:api key|chars)\b|https?://")


class Notices(Check):
    name = "refusal"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return texts["has_notice_word"]

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        if not text.stats["has_notice_word"] or len(text.string) > _LONGEST:
            return
        match = _NOTICE.search(text.lower)
        if match and match[0] not in source.lower and _is_no_translation(source, text):
            yield self.found(CERTAIN, text.whole, f"{quoted(match[0])} is a notice from the service")


def _is_no_translation(source: Passage, text: Passage) -> bool:
    """The source may be such a notice itself, so its English translation needs a further sign."""
    stats = text.stats
    is_own_wording = 2 * stats["kept_words"] <= stats["words"] and not stats["not_latin"]
    if text.side.code not in (None, "en") and is_own_wording and stats["own_words"] <= stats["rival_words"]:
        return True
    if text.side.code not in (None, "en") or not is_own_wording:
        return False
    shouts = text.string.isupper() and not source.string.isupper()
    has_status = any(code not in source.string for code in _STATUS.findall(text.string)) and not source.amounts
    names_service = any(word not in source.lower for word in _OF_SERVICE.findall(text.lower))
    has_grown = stats["length"] >= _GROWTH * source.stats["length"] + _SURPLUS
    return shouts or has_status or names_service or has_grown
