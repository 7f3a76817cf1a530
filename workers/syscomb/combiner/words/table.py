"""The languages' data files, as arrays for kernels. A set of languages is one int64, with a bit for each file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Annotated, NamedTuple

import numpy as np

from syscomb.combiner.words.pooling import scan_pooled
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import find_cell, table_size
from syscomb.jit.tables import Bool, Float32, Int32, Int64, Record, Table, empty_table, zeroed_table
from syscomb.text.languages import LANGUAGE_CODES, Language, all_languages, language

ANY_LANGUAGE = 0  # of a segment: the words are to tell
_UNLISTED_LANGUAGE = 1 << 62  # one with no file, so with no word on any list
LONGEST_AFFIX = 12
# An affix negates always or where another engine has the bare word; or a phrase cancels the negations in it.
ALWAYS, IF_BARE, CANCELS = range(3)


class ListedWord(Record):
    """The languages in which a word is of each class."""

    known: Int64
    function: Int64
    negation: Int64
    familiar: Int64
    polite: Int64
    polite_if_capital: Int64
    agreeing: Int64
    numeral: Int64
    counting: Int64  # numerals but "one", which is also an article or a pronoun
    value: Int32  # a numeral's: the stem of its digits
    agreement: Int32  # a bit for each gender and number that it shows in any language
    bias: Float32  # how much likelier than its votes say a reference has the word, in log odds


class Affix(Record):
    """It negates a word. A phrase starts at a token and runs on."""

    languages: Int64
    letters: Annotated[Array, "u4", LONGEST_AFFIX]
    size: Int32
    is_suffix: Bool
    effect: Int32


class EndingPair(Record):
    """What is left of two forms of a word after their common start."""

    languages: Int64
    letters: Annotated[Array, "u4", (2, LONGEST_AFFIX)]  # padded with zeros


class WordTable(NamedTuple):
    keys: Array  # [cells] a hash table by token key
    places: Array  # [cells] in `words`
    words: Table[ListedWord]  # the first stands for every word that is on no list
    affixes: Table[Affix]
    endings: Table[EndingPair]


@cache
def language_mask(tag: str | None) -> int:
    if tag is None:
        return ANY_LANGUAGE
    return 1 << LANGUAGE_CODES.index(found.code) if (found := language(tag)) else _UNLISTED_LANGUAGE


def build_word_table(bias: Mapping[str, float]) -> WordTable:
    listed_keys, listed, affixes, endings = _listed()
    keys = np.concatenate([listed_keys, _first_tokens(list(bias))["key"]])
    size = table_size(2 * len(keys))
    words = zeroed_table(ListedWord, len(keys) + 1)
    table, places = WordTable(np.zeros(size, np.int64), np.zeros(size, np.int32), words, affixes, endings), keys.copy()
    _insert(table, places)
    words[places[: len(listed)]] = listed
    words["bias"][places[len(listed) :]] = list(bias.values())
    return table


@inner_kernel
def place_of(table: WordTable, key: int) -> int:
    return table.places[find_cell(table.keys, key)]


@in_place_kernel
def _insert(table: WordTable, keys: Array) -> None:
    """Replace each key by its word's place."""
    for index in range(len(keys)):
        cell = find_cell(table.keys, keys[index])
        table.keys[cell], table.places[cell] = keys[index], table.places[cell] or index + 1
        keys[index] = table.places[cell]


def _first_tokens(words: list[str]) -> Table:
    scanned = scan_pooled(words)
    return scanned.tokens[scanned.token_starts[:-1]]


def _classes(each: Language) -> dict[str, list[str]]:
    classes = {
        "function": each.function_words,
        "negation": each.negations,
        "familiar": each.familiar,
        "polite": each.polite,
        "polite_if_capital": each.polite_if_capital,
        "agreeing": tuple(word for words in each.agreement.values() for word in words),
        "numeral": tuple(each.number_words),
        "counting": tuple(word for word, value in each.number_words.items() if value != 1),
    }
    known = [*each.common_words, *(word for words in classes.values() for word in words)]
    return {name: list(words) for name, words in classes.items()} | {"known": known}


@cache
def _listed() -> tuple[Array, Table[ListedWord], Table[Affix], Table[EndingPair]]:
    masks: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))  # by field, then by word
    values: dict[str, int] = {}
    shown = sorted({name for each in all_languages() for name in each.agreement})
    for place, each in enumerate(all_languages()):
        for name, words in _classes(each).items():
            for word in words:
                masks[name][word] |= 1 << place
        for name, showing in each.agreement.items():
            for word in showing:
                masks["agreement"][word] |= 1 << shown.index(name)
        values = {**each.number_words, **values}
    vocabulary = list(masks["known"])
    masks["value"] = dict(zip(values, _first_tokens(list(map(str, values.values())))["stem"].tolist(), strict=True))
    listed = zeroed_table(ListedWord, len(vocabulary))
    for name, by_word in masks.items():
        listed[name] = [by_word.get(word, 0) for word in vocabulary]
    return _first_tokens(vocabulary)["key"], listed, _table(Affix, _affixes()), _table(EndingPair, _endings())


def _table(record: type[Record], hyps: Iterator[tuple[object, ...]]) -> Table:
    listed = list(hyps)
    table = empty_table(record, len(listed))
    table[np.arange(len(listed))] = listed
    return table


def _letters(text: str) -> list[int]:
    return list(map(ord, text.ljust(LONGEST_AFFIX, "\0")))


def _affixes() -> Iterator[tuple[object, ...]]:
    for place, each in enumerate(all_languages()):
        for texts, is_suffix, effect in [
            (each.negation_prefixes + each.negation_phrases, False, ALWAYS),
            (each.negation_suffixes, True, ALWAYS),
            (each.negating_prefixes, False, IF_BARE),
            (each.negating_suffixes, True, IF_BARE),
            (each.false_negations, False, CANCELS),
        ]:
            yield from ((1 << place, _letters(text), len(text), is_suffix, effect) for text in texts)


def _endings() -> Iterator[tuple[object, ...]]:
    for place, each in enumerate(all_languages()):
        for pair in each.endings:
            shared = max(size for size in range(len(pair[0]) + 1) if pair[1].startswith(pair[0][:size]))
            yield 1 << place, [_letters(ending[shared:]) for ending in pair]
