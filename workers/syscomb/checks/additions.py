"""An engine adds to its translation: the source, a reading in Latin letters, or a stage direction."""

import re
from collections.abc import Iterator
from typing import Any

import regex

from syscomb.checks.contract import CERTAIN, COSMETIC, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.checks.stats import signs
from syscomb.checks.stats.record import OPENING_BRACKETS
from syscomb.jit import Array

_OPENING = re.escape("".join(map(chr, OPENING_BRACKETS)))
_BRACKETED = rf"[{_OPENING}][^{_OPENING})\]）】］]++[)\]）】］]"
_LAST_ASIDES = regex.compile(rf"(?r)(?:{_BRACKETED}\s*)+(?=[.。]?\s*\Z)")
_SENTENCE_END = regex.compile(r"(?r)\p{Sentence_Terminal}\s*\Z")
_SEPARATOR = r"\s{0,4}(?:\s[-–—/|]\s|->|=>|[:：=→\n])\s{0,4}"
_OTHER_SCRIPT = regex.compile(r"(?!\p{Latin})\p{L}")
_LATIN = regex.compile(r"\p{Latin}")
_LONGEST_SOURCE = 1000  # characters
_MOST_WORDS = 60
_KANA_READING = regex.compile(r"\W\p{Hiragana}{3,}\W\s*")
_READING_SHARE = 0.8  # a reading has at least so many letters for each one of the text


class Additions(Check):
    name = "debris"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        has_brackets = (texts["brackets"] > 0) & (sources["brackets"] == 0)
        return _has_all_words(sources, texts) | has_brackets | _has_two_scripts(texts)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        if _has_all_words(source.stats, text.stats) and (span := _source_beside(source, text)):
            # A translator may keep a name or a term beside its translation.
            is_prose = len(source.words) > 1 and any(word.plain for word in source.words)
            yield self.found(CERTAIN if is_prose else COSMETIC, span, "the source stands beside its translation")
        elif text.stats["brackets"] and not source.stats["brackets"] and source.words:
            if not (aside := _LAST_ASIDES.search(text.prose)) or not any(map(str.isalpha, aside[0])):
                return
            rest = text.prose[: aside.start()]
            if _is_reading(aside[0], rest, source):
                yield self.found(CERTAIN, aside.span(), f"{quoted(aside[0])} is a reading that the source lacks")
            elif _follows_the_end(rest, source):
                yield self.found(CERTAIN, aside.span(), f"{quoted(aside[0])} is not in the source")
        elif _has_two_scripts(text.stats) and not re.search(_SEPARATOR, source.prose.strip()) and source.words:
            parts = re.split(_SEPARATOR, text.prose.strip(), maxsplit=1)
            if len(parts) == 2 and _is_reading(parts[1], parts[0], source):
                end = len(text.prose.rstrip())
                yield self.found(
                    CERTAIN, (end - len(parts[1]), end), f"{quoted(parts[1])} is a reading that the source lacks"
                )


def _has_two_scripts(text: Any) -> Any:
    """And Latin words that are not the source's, in a text short enough to be given a reading."""
    return (
        (text["not_latin"] > 0)
        & (text["words"] > text["not_latin"] + text["kept_words"])
        & (text["words"] <= _MOST_WORDS)
    )


def _has_all_words(source: Any, text: Any) -> Any:
    return (source["words"] > 0) & (text["kept_words"] >= source["words"]) & (text["words"] > source["words"])


def _source_beside(source: Passage, text: Passage) -> tuple[int, int] | None:
    original = source.string.strip()
    if len(original) > _LONGEST_SOURCE:
        return None
    copy = re.escape(original.rstrip(".。")) + "[.。]?"
    pattern = rf"\A\s*({copy})(?:{_SEPARATOR}|\s*[{_OPENING}])\w|(?<=\S){_SEPARATOR}({copy})\s*\Z"
    pattern += rf"|[{_OPENING}]({copy})[)\]）】］][.。]?\s*\Z"
    match = re.search(pattern, text.string[: 4 * _LONGEST_SOURCE], re.IGNORECASE)
    return match.span(match.lastindex or 0) if match else None


def _is_reading(aside: str, rest: str, source: Passage) -> bool:
    """Latin letters that spell out a text in another script, where a name or a term would be the source's."""
    if _KANA_READING.fullmatch(aside):
        return len(aside) - 2 >= len(rest.strip()) and bool(regex.search(r"\p{Han}", rest))
    words = regex.findall(r"\p{Latin}+", aside.lower())
    may_be_name = aside.isupper() or not (aside.islower() or source.stats["scripts"] & signs.LATIN)
    if not words or _OTHER_SCRIPT.search(aside) or may_be_name:
        return False
    letters = len(_OTHER_SCRIPT.findall(rest))
    is_new = 2 * sum(len(word) for word in words if len(word) > 2 and word in source.lower) < sum(map(len, words))
    return is_new and letters > len(_LATIN.findall(rest)) and sum(map(len, words)) >= _READING_SHARE * letters


def _follows_the_end(rest: str, source: Passage) -> bool:
    """Whether the text has had all the source's sentences before the brackets."""
    if not (_SENTENCE_END.search(rest) and _SENTENCE_END.search(source.prose)):
        return False
    return len(regex.findall(r"\p{Sentence_Terminal}+", rest)) >= source.stats["sentences"]
