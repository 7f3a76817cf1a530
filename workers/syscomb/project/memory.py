"""People's translations into one language: reused where the source is the same, and shown where it is similar."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple

from syscomb.formats.contract import Unit
from syscomb.pipeline.shielding import keeps_spans
from syscomb.project.lock import LockEntry
from syscomb.project.merge import source_digest
from syscomb.text.inflection import words_of

Pair = tuple[str, str]

_LONGEST_AMBIGUOUS = 3  # words; such a text, as "Book", means what its context says
_EXAMPLES = 3
_LEAST_SIMILARITY = 0.4  # Dice's, of the sets of words
_MOST_COMPARED = 200  # sources, of those that share a text's rarest words
_LONGEST_EXAMPLE = 1000  # characters


class Match(NamedTuple):
    text: str
    is_restored: bool = False  # it is a person's, and only the lock held it


def is_ambiguous(source: str) -> bool:
    return len(source.split(None, _LONGEST_AMBIGUOUS)) <= _LONGEST_AMBIGUOUS


class Memory:
    """Fill it before using it."""

    def __init__(self) -> None:
        self._texts = defaultdict[str, list[tuple[str, Pair]]](list)  # by source, each text with its context and note
        self._saved: dict[str, str] = {}  # by the source's digest

    def add_units(self, units: Iterable[Unit], entries: Mapping[str, LockEntry]) -> None:
        """A translated unit with no entry is a person's."""
        for unit in units:
            entry = entries.get(unit.id)
            is_sound = not unit.flagged and (entry is None or (entry.by_person and not entry.marks))
            if is_sound and unit.source and unit.state != "open" and not unit.sample:
                self.add(unit.source, unit.text, (unit.context, unit.note))

    def add(self, source: str, text: str, about: Pair = ("", "")) -> None:
        """Some tools export the source for what nobody has translated."""
        if text.strip() and text != source:
            self._texts[source].append((text, about))

    def add_saved(self, entries: Iterable[LockEntry]) -> None:
        self._saved |= {entry.source: entry.saved for entry in entries if entry.saved and not entry.text}

    def exact(self, unit: Unit) -> Match | None:
        """None where people have translated the source in several ways."""
        if self._saved and (saved := self._saved.get(source_digest(unit))):
            return Match(saved, is_restored=True)
        found = [] if unit.sample else self._texts.get(unit.original, [])
        texts = {text for text, about in found if about == (unit.context, unit.note)}
        if not texts and not is_ambiguous(unit.original):
            texts = {text for text, _ in found}
        return (
            Match(text) if len(texts) == 1 and keeps_spans(unit.original, text := texts.pop(), unit.protect) else None
        )

    def examples(self, source: str) -> tuple[Pair, ...]:
        """The most similar first."""
        if not self._texts:
            return ()
        words, others = _words(source), dict[str, frozenset[str]]()
        for word in sorted(words, key=lambda word: (len(self._by_word.get(word, ())), word)):
            others.update(self._by_word.get(word, [])[: _MOST_COMPARED - len(others)])
        scored = [(2 * len(words & theirs) / (len(words) + len(theirs)), other) for other, theirs in others.items()]
        near = [other for score, other in nlargest(_EXAMPLES, scored) if score >= _LEAST_SIMILARITY]
        pairs = dict.fromkeys((other, text) for other in near for text, _ in self._texts[other])
        return tuple(pair for pair in pairs if len(pair[1]) <= 2 * _LONGEST_EXAMPLE)[:_EXAMPLES]

    @cached_property
    def _by_word(self) -> dict[str, list[tuple[str, frozenset[str]]]]:
        index = defaultdict(list)
        for source in self._texts:
            for word in (words := _words(source) if len(source) <= _LONGEST_EXAMPLE else frozenset()):
                index[word].append((source, words))
        return index


def _words(text: str) -> frozenset[str]:
    return frozenset(words_of(text.lower()))
