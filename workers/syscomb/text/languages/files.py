"""Reads the languages' data files. README.md explains the fields."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

Words = tuple[str, ...]

_FOLDER = Path(__file__).with_name("data")
_ALIASES = {"no": "nb", "iw": "he", "in": "id", "cmn": "zh"}
# The values of a row's first word and the step to the next.
_NUMBER_ROWS = {"counting": (0, 1), "tens": (30, 10), "hundreds": (100, 100)}

LANGUAGE_CODES: Words = tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))


@dataclass(frozen=True, eq=False)
class Language:
    """Words are in lower case and NFC. Those down to `number_words` are one token of the scanner each."""

    code: str
    function_words: Words
    common_words: Words  # frequent, but with a meaning; they help to tell the language
    negations: Words
    familiar: Words
    polite: Words
    polite_if_capital: Words
    agreement: Mapping[str, Words]  # by class, such as feminine; a word may show a gender and a number
    number_words: Mapping[str, int]  # cardinals, but for those that are also articles

    polite_endings: Words  # these two end sentences, where the verb shows the form of address
    plain_endings: Words
    negation_phrases: Words  # of several tokens, in scripts without spaces
    false_negations: Words  # words that hold a negation's character, and negate nothing
    negation_prefixes: Words  # these two always negate
    negation_suffixes: Words
    negating_prefixes: Words  # these two negate if the bare word is one too
    negating_suffixes: Words
    endings: tuple[tuple[str, str], ...]  # of forms that agree at a distance; one of a pair may be empty

    amounts: tuple[tuple[str, int], ...]  # other words that may stand for a number: third, dozen, half
    scales: Mapping[str, int]  # powers of ten
    number_joiners: Words
    units: Mapping[str, Words]  # by unit or currency, names that CLDR lacks
    below_zero: Words  # words or stems that stand for a minus sign
    clock_words: Words
    local_units: Words  # translations convert these
    year_offsets: tuple[int, ...]  # from the years of its other calendars to Gregorian ones
    percent_first: bool

    scripts: Words  # ISO 15924
    letters: str  # its Latin letters beyond a to z
    charset: str  # the codec that has its Han characters, if it writes other scripts too
    length: float  # of a translation, relative to English
    unmarked_sentences: bool
    akin: Words  # languages too close to be told from it
    refusals: Words
    apologies: Words
    text_words: Words  # words or stems with which a model asks for the text
    translation_words: Words  # with which a model introduces its answer; one token each


def language(tag: str | None) -> Language | None:
    """The data for a tag's language, so Portuguese for pt-BR. None if there is no file."""
    code = (tag or "").replace("_", "-").partition("-")[0].lower()
    code = _ALIASES.get(code, code)
    return _load(code) if code in LANGUAGE_CODES else None


@cache
def all_languages() -> tuple[Language, ...]:
    return tuple(map(_load, LANGUAGE_CODES))


@cache
def _load(code: str) -> Language:
    data = tomllib.loads((_FOLDER / f"{code}.toml").read_text(encoding="utf-8"))
    other_script = str.maketrans(dict(pair.split("/") for pair in data.get("transliteration", "").split()))

    def spellings(words: list[str]) -> Words:
        return tuple(dict.fromkeys([*words, *(word.translate(other_script) for word in words)]))

    def row(name: str, first: int, step: int) -> list[tuple[str, int]]:
        places = enumerate(data.get(name, "").split())
        return [
            (word, first + step * at) for at, forms in places if forms != "-" for word in spellings(forms.split("/"))
        ]

    def table(name: str) -> list[tuple[str, int]]:
        return [(word, int(value)) for value, words in data.get(name, {}).items() for word in spellings(words.split())]

    special: dict[str, Any] = {
        "code": code,
        "agreement": {name: spellings(words.split()) for name, words in data.get("agreement", {}).items()},
        "number_words": dict(pair for name, values in _NUMBER_ROWS.items() for pair in row(name, *values)),
        "endings": tuple(tuple(pair.split("/")) for pair in spellings(data.get("endings", "").split())),
        "amounts": (*row("ordinals", 1, 1), *table("amounts")),
        "scales": dict(table("scales")),
        "year_offsets": tuple(data.get("year_offsets", ())),
        "percent_first": data.get("percent_first", False),
        "letters": data.get("letters", ""),
        "charset": data.get("charset", ""),
        "units": {name: spellings(words.split()) for name, words in data.get("units", {}).items()},
        "length": data["length"],
        "unmarked_sentences": data.get("unmarked_sentences", False),
        "refusals": spellings(data["refusals"]),
    }
    lists: dict[str, Any] = {
        each.name: spellings(data.get(each.name, "").split()) for each in fields(Language) if each.name not in special
    }
    return Language(**special, **lists)
