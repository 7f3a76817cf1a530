"""The text is not in the target language."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import regex

from syscomb.checks.contract import CERTAIN, LIKELY, Check, Finding, StatsColumns
from syscomb.checks.passage import Passage, Side
from syscomb.checks.stats import signs
from syscomb.checks.stats.signs import HAN, NOT_LATIN
from syscomb.jit import Array
from syscomb.text.languages.scripts import encodable

_FEWEST_WORDS = 3  # plain ones; fewer in Latin script may be a name or a term
_FEWEST_RIVALS = 2
_RIVALS_SHARE = 0.3  # of the words, where the target's own are unknown
_WITHOUT_OWN = 6  # words, none of them frequent in the target language
_HAN_ALONE = 20  # characters; Japanese has shorter names without kana
_SAMPLE = 300  # characters that the identifier reads
_LIKELY_LEAD, _CERTAIN_LEAD = 25.0, 45.0  # in log likelihood, over the target language


class WrongLanguage(Check):
    name = "wrong_language"
    needs_source = False

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        if not target.scripts:
            return texts["words"] < 0
        han_alone = (texts["scripts"] & NOT_LATIN == HAN) & (target.scripts != HAN)
        return (texts["scripts"] & target.scripts == 0) | han_alone | _lacks_own_words(texts, target)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        target, stats = text.side, text.stats
        scripts = int(stats["scripts"])
        if not target.scripts or not scripts or (source.given and stats["wording"] == source.stats["wording"]):
            return  # a copy has its own check
        if not scripts & target.scripts:
            if stats["new_latin"] >= _FEWEST_WORDS or (stats["not_latin"] and stats["not_latin"] > stats["words"] / 2):
                yield self.found(CERTAIN, text.whole, f"the text is not in the script of {target.tag}")
        elif scripts & NOT_LATIN == HAN and target.language and target.language.charset:
            characters = regex.findall(r"[\u4e00-\u9fa5]", text.prose)
            if set(characters) - _repertoire(target.language.charset) - set(source.string):
                yield self.found(
                    CERTAIN, text.whole, f"the text has only Han characters, and some that {target.tag} lacks"
                )
            elif len(characters) >= _HAN_ALONE:
                yield self.found(LIKELY, text.whole, "the text has only Han characters")
        elif _lacks_own_words(stats, target):
            yield from self._identify(source, text)

    def _identify(self, source: Passage, text: Passage) -> Iterator[Finding]:
        from py3langid import rank

        # Names and terms that the source has too say nothing of the translation's language.
        known = set(source.lower.split())
        words = [word for word in text.prose.split() if word.lower() not in known]
        if sum(word[0].isalpha() and not word[0].isupper() for word in words[:_SAMPLE]) < _FEWEST_WORDS:
            return
        ranking = rank(" ".join(words)[:_SAMPLE])
        accepted = {text.side.code, *(text.side.language.akin if text.side.language else ())}
        own = max((score for code, score in ranking if code in accepted), default=None)
        if own is not None and (lead := ranking[0][1] - own) >= _LIKELY_LEAD:
            detail = f"the text seems to be in {ranking[0][0]}, not in {text.side.tag}"
            yield self.found(CERTAIN if lead >= _CERTAIN_LEAD else LIKELY, text.whole, detail)


def _lacks_own_words(text_stats: Any, target: Side) -> Any:
    """Whether the frequent words speak for another language. The identifier is too slow to ask about every text."""
    rivals, own = text_stats["rival_words"], text_stats["own_words"]
    if target.scripts & signs.NO_WORD_ENDS:
        return rivals < 0  # their scripts tell
    if not target.language:
        return (rivals >= _FEWEST_RIVALS) & (rivals >= _RIVALS_SHARE * text_stats["words"])
    alone = (own == 0) & (text_stats["plain_words"] >= _WITHOUT_OWN)
    return (rivals > own) & ((rivals >= _FEWEST_RIVALS) | alone)


_repertoire = cache(encodable)
