"""A model declines to translate."""

import re
from collections.abc import Iterator
from functools import cache

from syscomb.checks.contract import CERTAIN, LIKELY, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.jit import Array
from syscomb.text.languages import Language, all_languages

_OPENING = 120  # characters; a refusal comes early


class Refusal(Check):
    name = "refusal"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return texts["has_refusal"]

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        if not text.stats["has_refusal"]:
            return
        for language in all_languages():
            if not (match := _refusals(language).search(text.lower, 0, _OPENING)) or match[0] in source.lower:
                continue
            languages = source.likely_languages
            foreign = text.side.code not in (None, language.code, *language.akin)
            # The source itself may decline something. It then has a negation, and an apology if the text has one.
            apologises = any(word in text.lower[: match.start()] for word in language.apologies)
            source_apologises = any(word in source.lower for each in languages for word in each.apologies)
            if foreign or (apologises and languages and not source_apologises and not _negates(source, languages)):
                yield self.found(CERTAIN, text.whole, f"{quoted(match[0])} declines to translate")
            elif languages and not source_apologises and (apologises or _is_about_itself(text, match.start())):
                if apologises or not _negates(source, languages):
                    yield self.found(LIKELY, text.whole, f"{quoted(match[0])} may decline to translate")
            return


@cache
def _refusals(language: Language) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, language.refusals)))


def _is_about_itself(text: Passage, start: int) -> bool:
    """Whether the phrase opens the text, with at most a pronoun and a verb before it."""
    return len(text.lower[:start].split()) <= 2 and start <= 9


def _negates(source: Passage, languages: list[Language]) -> bool:
    words = [word.text.lower().replace("’", "'") for word in source.words]
    for each in languages:
        if any(phrase in source.lower for phrase in each.negation_phrases) or not set(each.negations).isdisjoint(words):
            return True
        if any(word.startswith(each.negation_prefixes) or word.endswith(each.negation_suffixes) for word in words):
            return True
    return False
