"""The words of a text that carry its meaning, in a form that inflection does not change."""

import re
from functools import lru_cache
from itertools import chain, repeat

import regex

from syscomb.text.inflection import stem
from syscomb.text.languages import Language
from syscomb.text.terms import SPACED

# Without spaces, a run of katakana is a word, and each pair of Han characters stands for one.
_UNITS = regex.compile(rf"(?=(\p{{Han}}{{2}})).|({SPACED}++|[\p{{Katakana}}ー]{{2,}}+)", regex.V1)
_CLAUSE_END = re.compile("[、。，]")
_NAME = regex.compile(r"(?<=[\w,] )\p{Lu}\w+")


def keywords(text: str, language: Language | None) -> dict[str, float]:
    """In their order, with where each first stands: 0 is the start of the text, and 1 its end."""
    found = list(chain.from_iterable(map(_in_piece, _CLAUSE_END.sub(" ", text).split(), repeat(language))))
    places = dict.fromkeys(found, 0.0)
    places.update(zip(reversed(found), _fractions(len(found)), strict=True))  # backwards, so that the first counts
    places.pop("", None)
    return places


@lru_cache(maxsize=256)
def _fractions(size: int) -> list[float]:
    return [number / size for number in reversed(range(size))]


def names(text: str, language: Language | None) -> list[str]:
    """The keywords that have a capital inside a sentence. In German, these are all the nouns."""
    return [word for name in _NAME.findall(text) for word in _in_piece(name, language)]


@lru_cache(maxsize=1 << 16)
def _in_piece(piece: str, language: Language | None) -> list[str]:
    """A word of grammar is empty, but has its place."""
    words = [(pair or word).lower() for pair, word in _UNITS.findall(piece)]
    if language is None:
        return [stem(word, None) for word in words]
    return ["" if word in _grammar(language) else stem(word, language.code) for word in words]


@lru_cache(maxsize=64)
def _grammar(language: Language) -> frozenset[str]:
    return frozenset((*language.function_words, *language.common_words, *language.negations))
