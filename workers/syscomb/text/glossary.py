"""Finds which of a glossary's terms a source has, in a time that does not grow with their number."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from syscomb.core.limits import MAX_TERMS
from syscomb.text.inflection import is_inflection, language_of, stem, term_words, words_of
from syscomb.text.protected import without_spans

Pair = tuple[str, str]

_PIECES = 1 << 17  # whose reading is kept


class _GlossaryTerm(NamedTuple):
    words: Sequence[str]
    pair: Pair


class Glossary:
    def __init__(self, pairs: Iterable[Pair], language: str | None) -> None:
        """`language` is that of the source terms."""
        self._language = language = language_of(language)
        self._in_piece = lru_cache(maxsize=_PIECES)(self._read_piece)
        self._may_start = lru_cache(maxsize=_PIECES)(self._has_first_word)
        self._pairs_for = lru_cache(maxsize=_PIECES)(self._matching)
        self._terms: dict[tuple[str, ...], list[_GlossaryTerm]] = {}  # by their stems
        self._starts: set[tuple[str, ...]] = set()  # of longer terms
        # By their first stem. Most of a large glossary never occurs, and is never read further.
        self._unread: dict[str, list[Pair]] = {}
        for pair in pairs:
            first = pair[0].partition(" ")[0]
            for word in [first] if first.isascii() and first.isalpha() else term_words(pair[0])[:1]:
                self._unread.setdefault(stem(word.lower(), language), []).append(pair)

    def _read_piece(self, piece: str) -> list[tuple[str, str]]:
        """The words between two spaces, with their stems."""
        return [(word, stem(word.lower(), self._language)) for word in words_of(piece)]

    def _has_first_word(self, piece: str) -> bool:
        return any(each in self._unread for _, each in self._in_piece(piece))

    def _read_terms(self, first: str) -> None:
        pairs, self._unread[first] = self._unread[first], []
        for pair in pairs:
            words = term_words(pair[0])
            stems = tuple(stem(word.lower(), self._language) for word in words)
            self._terms.setdefault(stems, []).append(_GlossaryTerm(words, pair))
            self._starts.update(stems[:size] for size in range(1, len(stems)))

    def pairs_in(self, source: str) -> tuple[Pair, ...]:
        """Of terms that overlap, the earlier wins, and then the longer. Tags, placeholders and URLs have none."""
        pieces = without_spans(source).split()
        if not any(map(self._may_start, pieces)):
            return ()
        words, stems = zip(*chain.from_iterable(map(self._in_piece, pieces)), strict=True)
        found: list[Pair] = []
        done = 0
        for start in [at for at, each in enumerate(stems) if each in self._unread]:
            self._read_terms(stems[start])
            end = start + 1
            while end < len(stems) and stems[start:end] in self._starts:
                end += 1
            while end > start >= done:
                if stems[start:end] in self._terms and (pairs := self._pairs_for(stems[start:end], words[start:end])):
                    found += pairs
                    done = end
                end -= 1
        return tuple(dict.fromkeys(found))[:MAX_TERMS]

    def _matching(self, stems: tuple[str, ...], words: Sequence[str]) -> list[Pair]:
        """A term that stands there as it is written wins over others of which that is a form."""
        terms = [term for term in self._terms[stems] if all(map(self._is_form, words, term.words))]
        exact = [term for term in terms if "".join(term.words).lower() == "".join(words).lower()]
        return [term.pair for term in exact or terms]

    def _is_form(self, word: str, term: str) -> bool:
        if term[1:] != term[1:].lower():  # "IT" is not "it", nor "AIDS" "aid"
            return word.startswith(term)
        return is_inflection(word.lower(), term.lower(), self._language)
