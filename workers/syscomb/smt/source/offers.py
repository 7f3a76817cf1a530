"""A sentence ready for decoding, and the translations that rules offer for parts of it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from syscomb.jit import Array
from syscomb.smt.source.names import LEXICON, as_person, as_place, romanise
from syscomb.smt.source.numbers import FIRST_CHARACTERS, SCATTERED_AMOUNT, SCATTERED_DIGITS, translate_number
from syscomb.smt.source.parses import Sentence
from syscomb.smt.source.pieces import HAN, Splitter
from syscomb.smt.tables.extract import MAX_SPAN
from syscomb.text.tokens import lm_sentences

# Each kind is a feature. A "guess" looks like a name, but was not tagged as one.
KINDS = "number", "name", "guess", "copied", "dropped"
_NAME_TAGS = "NR", "PROPN"
_COMMON = 10  # the table knows best about words seen this often
_NAME_WORDS, _NAME_CHARACTERS = 3, 6


class Offer(NamedTuple):
    start: int
    end: int
    words: tuple[str, ...]
    kind: str


class Input(NamedTuple):
    sentence: Sentence  # in pieces
    ids: Array  # an unknown word has one that no table holds
    offers: list[Offer]

    def permuted(self, order: Sequence[int]) -> "Input":
        """An offer stays if its words are still side by side."""
        places = np.argsort(order)
        moved = [(offer, places[offer.start : offer.end]) for offer in self.offers]
        offers = [
            offer._replace(start=int(to.min()), end=int(to.max()) + 1) for offer, to in moved if np.ptp(to) < len(to)
        ]
        return Input(self.sentence.permuted(order), self.ids[list(order)], offers)


def prepare(sentence: Sentence, splitter: Splitter, ids: Mapping[str, int], with_rules: bool) -> Input:
    pieces = splitter.split(sentence)
    found = list(_names(sentence, splitter)) if with_rules else []
    spaced = " ".join(pieces.words)
    for match in reversed(list((SCATTERED_AMOUNT if with_rules else SCATTERED_DIGITS).finditer(spaced))):
        if lost := match[0].count(" "):
            first = spaced.count(" ", 0, match.start())
            pieces = pieces.joined(first, first + lost + 1)
            before = [offer for offer in found if offer[1] <= first]
            found = before + [
                (start - lost, end - lost, text, kind) for start, end, text, kind in found if start > first + lost
            ]
    found += [(at, at + 1, word, "copied") for at, word in enumerate(pieces.words) if _is_foreign(word)]
    found += _numbers(pieces.words) if with_rules else []
    spelled = lm_sentences([text for _, _, text, _ in found], cased=True) if found else []
    offers = [
        Offer(start, end, tuple(words.split()), kind)
        for (start, end, _, kind), words in zip(found, spelled, strict=True)
        if end - start <= MAX_SPAN
    ]
    return Input(pieces, np.array([ids.get(key, len(ids)) for key in pieces.keys], np.int64), offers)


def fallback(source: Input, at: int) -> Offer:
    """Where neither the table nor a rule helps, Chinese characters are dropped and all else passes through."""
    word = source.sentence.words[at]
    if HAN.match(word):
        return Offer(at, at + 1, (), "dropped")
    return Offer(at, at + 1, tuple(lm_sentences([word], cased=True)[0].split()), "copied")


def _is_foreign(word: str) -> bool:
    return word[0].isalnum() and not HAN.search(word)


def _numbers(words: Sequence[str]) -> Iterator[tuple[int, int, str, str]]:
    for start, word in enumerate(words):
        text = ""
        for end in range(start, min(start + MAX_SPAN, len(words)) if word[0] in FIRST_CHARACTERS else 0):
            if text[-1:].isascii() and text and words[end].isascii():
                break  # two numbers, not one
            text += words[end]
            yield from ((start, end + 1, english, "number") for english in translate_number(text))


def _names(sentence: Sentence, splitter: Splitter) -> Iterator[tuple[int, int, str, str]]:
    """Readings of rare words, and of short runs of words, since segmenters often cut a name in two."""
    starts = [0, *accumulate(len(splitter.pieces(word)) for word in sentence.words)]
    for first in range(len(sentence.words)):
        for last in range(first, min(first + _NAME_WORDS, len(sentence.words))):
            name = "".join(sentence.words[first : last + 1])
            if len(name) > _NAME_CHARACTERS or not HAN.fullmatch(name):
                break
            is_tagged = sentence.tags[first] in _NAME_TAGS
            kind = "name" if name in LEXICON or (is_tagged and first == last) else "guess"
            readings = [LEXICON[name]] if name in LEXICON else []
            if not readings and splitter.counts.get(name, 0) < _COMMON and (is_tagged or first == last):
                readings = [*filter(None, [as_person(name)]), *as_place(name)]
                if is_tagged and first == last and len(name) > 1:
                    yield starts[first], starts[last + 1], romanise(name), "guess" if readings else kind
            yield from ((starts[first], starts[last + 1], english, kind) for english in readings)
