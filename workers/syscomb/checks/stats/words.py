"""The frequent words of all languages and the ends of their refusals, as one table, and the words of dates."""

from functools import cache, lru_cache, reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from syscomb.checks.reading.calendar import date_names, short_months
from syscomb.jit import Array, inner_kernel
from syscomb.jit.bits import find_cell, table_size
from syscomb.text.languages import LANGUAGE_CODES, Language, all_languages
from syscomb.text.scanner import scan

# The low bits stand for the languages that have the word.
ANY_LANGUAGE = (1 << 59) - 1
NOTICE_WORD, ENDS_REFUSAL, REFUSAL, ODD_WORD = 1 << 59, 1 << 60, 1 << 61, 1 << 62

# Every notice that checks.notices knows has one of these.
_NOTICE_WORDS = """
quota quotas limit limits credit credits balance key token subscription error requests unavailable overloaded gateway
unauthorized forbidden denied timed timeout again language languages warning available slowdown
"""


class FrequentWords(NamedTuple):
    """A hash table by token key. A refusal is entered under the key of its last three tokens."""

    keys: Array  # [cells]
    bits: Array  # [cells]


@inner_kernel
def phrase_key(before: int, rest: int) -> int:
    return before ^ rest >> 1


def language_bit(language: Language | None) -> int:
    return 1 << LANGUAGE_CODES.index(language.code) if language else 0


def frequent_words(language: Language) -> set[str]:
    return {*language.function_words, *language.common_words, *language.negations, *language.familiar, *language.polite}


@cache
def vocabulary() -> FrequentWords:
    entries = [(word, language_bit(each)) for each in all_languages() for word in frequent_words(each)]
    entries += [(phrase, ENDS_REFUSAL) for each in all_languages() for phrase in each.refusals]
    entries += [(word, ODD_WORD) for each in all_languages() for word in each.translation_words]
    entries += [("unk", ODD_WORD), ("inst", ODD_WORD)]
    entries += [(word, NOTICE_WORD) for word in _NOTICE_WORDS.split()]
    scanned = scan([words for words, _ in entries])
    keys = scanned.tokens["key"].tolist()
    bits: dict[int, int] = {}
    for (_, bit), (start, end) in zip(entries, pairwise(scanned.token_starts.tolist()), strict=True):
        last = keys[end - 2]
        bits[last] = bits.get(last, 0) | bit
        if bit == ENDS_REFUSAL:
            bits[reduce(lambda key, each: phrase_key(each, key), keys[max(start, end - 4) : end - 1][::-1])] = REFUSAL
    return _as_table(bits, 2)


@lru_cache(maxsize=256)
def date_words(source_tag: str | None, target_tag: str | None) -> FrequentWords:
    """The names of one token, each with a bit for its month or weekday."""
    names = [
        pair
        for tag in (source_tag or "en", target_tag or "en")
        for pair in (short_months(tag) | date_names(tag)).items()
    ]
    scanned = scan([name for name, _ in names] or [""])
    keys, bits = scanned.tokens["key"].tolist(), dict[int, int]()
    for (_, number), (start, end) in zip(names, pairwise(scanned.token_starts.tolist()), strict=False):
        if end - start == 2:
            bits[keys[start]] = bits.get(keys[start], 0) | 1 << number
    return _as_table(bits, 8)  # nearly every look-up misses


def _as_table(bits: dict[int, int], sparsity: int) -> FrequentWords:
    size = table_size(sparsity * (len(bits) + 1))
    table = FrequentWords(np.zeros(size, np.int64), np.zeros(size, np.int64))
    for key, value in bits.items():
        cell = find_cell(table.keys, key)
        table.keys[cell], table.bits[cell] = key, value
    return table
