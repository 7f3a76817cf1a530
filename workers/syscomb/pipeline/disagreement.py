"""Whether engines disagree on what a source means. Without a judge, that is what sends it to the next tier."""

import re
from collections.abc import Collection
from itertools import combinations

from syscomb.text.inflection import words_of
from syscomb.text.keywords import keywords
from syscomb.text.languages import Language, language
from syscomb.text.styles import likeliest_language

_LEAST_OVERLAP = 0.7  # Dice's coefficient of two texts' content words
_ALWAYS_SAME_WORDS = 5  # content words; up to here, one that differs is much of the meaning


def disagree_on_meaning(texts: Collection[str], tag: str | None) -> bool:
    """They differ in negation, in numbers, or in many of their content words. Grammar and word order do not count."""
    known = language(tag) or likeliest_language(list(texts))
    readings = [(_is_negated(text, known), _numbers(text), keywords(text, known).keys()) for text in set(texts)]
    for (*one, one_words), (*other, other_words) in combinations(readings, 2):
        shared, total = len(one_words & other_words), len(one_words) + len(other_words)
        least = 1.0 if total <= 2 * _ALWAYS_SAME_WORDS else _LEAST_OVERLAP
        if one != other or 2 * shared < least * total:
            return True
    return False


def _is_negated(text: str, known: Language | None) -> bool:
    if not known:
        return False
    text = text.lower()
    has_word = not set(known.negations).isdisjoint(words_of(text))
    unspaced = [each for each in (*known.negation_phrases, *known.negations) if each >= "\u0e00"]
    has_affix = any(each.endswith(known.negation_suffixes) for each in re.findall(r"[\w'’]+", text))
    return has_word or has_affix or any(each in text for each in unspaced)


def _numbers(text: str) -> list[str]:
    return sorted(re.sub(r"\D", "", number) for number in re.findall(r"\d(?:[.,]?\d)*", text))
