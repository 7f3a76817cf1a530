"""A model takes a short source for an instruction, and asks for the text to work on."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from syscomb.checks.contract import CERTAIN, Check, Finding, StatsColumns
from syscomb.checks.passage import Passage, Side
from syscomb.jit import Array
from syscomb.text.languages import all_languages

_MOST_WORDS = 12  # of the source
# Lengths are in the stats' units, four to a letter.
_LONGEST = 1000
_GROWTH, _SURPLUS = 1.3, 32
_MUCH_GROWTH, _MUCH_SURPLUS = 2, 32
_QUESTION = re.compile("[?？؟]")
_STEM = 5  # letters that "translation" shares with "translate"


class Requests(Check):
    name = "refusal"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return _has_grown(sources, texts)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        if not _has_grown(source.stats, text.stats):
            return
        if source.side.tag and not source.side.language:
            return  # its own words for these are not known
        names_text, names_work = _text_words().search(text.lower), _translation_words().search(text.lower)
        if not (names_text or names_work) or not source.stats["words"]:
            return
        are_new = not (_text_words().search(source.lower) or _translation_words().search(source.lower))
        is_far_longer = text.stats["length"] >= _MUCH_GROWTH * source.stats["length"] + _MUCH_SURPLUS
        # A label may grow into a phrase, but not into a sentence, and a sentence not into two or into a question.
        is_sentence = text.string.rstrip()[-1] in ".!?:。！？：؟।"
        has_more = text.stats["sentences"] > source.stats["sentences"] and source.string.rstrip()[-1].isalnum()
        asks = bool(_QUESTION.search(text.string)) and not _QUESTION.search(source.string)
        if names_text:
            is_request = (names_work and are_new) or (is_sentence and (is_far_longer or has_more))
        else:
            is_request = asks and is_far_longer
        if is_request:
            yield self.found(CERTAIN, text.whole, "the engine asks for a text, and does not translate this one")


def _has_grown(source: Any, text: Any) -> Any:
    is_short = (source["words"] <= _MOST_WORDS) & (text["length"] <= _LONGEST)
    return is_short & (text["length"] >= _GROWTH * source["length"] + _SURPLUS)


@cache
def _text_words() -> re.Pattern[str]:
    words = {word for each in all_languages() for word in each.text_words}
    return re.compile("|".join(rf"(?<![a-zа-я]){word}(?!i[lel]|ur|book)" for word in sorted(words)))


@cache
def _translation_words() -> re.Pattern[str]:
    return re.compile("|".join(sorted({word[:_STEM] for each in all_languages() for word in each.translation_words})))
