"""The features of the case model. They are hashed, so the templates and the hash are part of the file format."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

import numpy as np

from syscomb.jit import Array
from syscomb.models.case.pieces import EDGE, Pieces, has_case, source_words, tag_of, word_of

UNSEEN = 0  # the habit, class and identity of a word that is not in the lexicon
CLASSES = 128  # induced ones, from 1. Rarer words get a higher one, by how much they look like a name.
LETTER_WEIGHTS = 1 << 17
_NAME_ODDS_EDGES = (-4, -3, -2, -1, 0, 1, 2, 3)  # log odds


def _templates(*lines: str) -> list[list[tuple[str, int]]]:
    return [[(name, int(shift or 0)) for name, shift in re.findall(r"([a-z]+)([+-]\d)?", line)] for line in lines]


# Each joins attributes of this piece and of its neighbours. A habit sums up how a word was cased in training.
_TEMPLATES = _templates(
    *("word", "habit", "class", "class habit", "suffix", "prefix", "ending habit", "skeleton habit", "headline habit"),
    *("opens habit", "opens word", "opens skeleton", "glued word-1 glued-1", "glued word-1 glued-1 word-2"),
    *("glued word-1 class-2", "glued word-1 word", "word word+1", "word-1 habit", "word+1 habit", "word+1 word+2"),
    *("class-1 word", "word class+1", "class-1 class", "class class+1", "class-1 habit", "class+1 habit"),
    *("class-1 class+1", "habit habit+1", "habit-1 habit", "habit word+1 habit+2", "habit-2 word-1 habit"),
    *("copied", "copied habit", "cue word"),
)
# These are also joined with the tag of the last piece that had a case.
_CHAINED_TEMPLATES = _templates(
    *("opens-1 habit", "word", "class", "glued word-1", "class-1 habit", "habit+1 habit", "headline opens-1 habit-1"),
)

_OPENERS = {EDGE, ".", "!", "?", ":", "…"}
_LEAD_INS = {'"', "'", "(", "[", "«", "»", "¿", "¡", "*", "•", "-", "–", "—"}
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class CaseLexicon:
    """What training found out about each word."""

    words: Mapping[str, int]  # the index of its habit and class
    habits: Array  # [words] uint8
    classes: Array  # [words] uint8
    letters: Array  # [LETTER_WEIGHTS] float16: what each run of letters adds to the log odds of a name
    mixed: Mapping[str, str]  # spellings such as iPhone
    cues: Mapping[str, Sequence[str]]  # source words that go with one of its spellings

    def describe(self, word: str) -> tuple[int, int]:
        """The word's habit and class."""
        index = self.words.get(word)
        habit, word_class = (UNSEEN, UNSEEN) if index is None else (self.habits[index], self.classes[index])
        return habit, word_class or int(class_by_look(self.letters[letter_features(word)].sum(dtype=np.float64)))


def letter_features(word: str) -> list[int]:
    padded = f" {word[:24]} "
    runs = (padded[start : start + length] for length in (1, 2, 3, 4) for start in range(len(padded) - length + 1))
    return [crc32(run.encode(errors="replace")) % LETTER_WEIGHTS for run in runs]


def class_by_look(log_odds: Array) -> Array:
    return (CLASSES + 1 + np.digitize(log_odds, _NAME_ODDS_EDGES)).astype(np.uint8)


class Attributes:
    """Numbers that describe every piece, by attribute. Those of the lexicon are added by `look_up`."""

    def __init__(self, pieces: Pieces) -> None:
        self._pieces = pieces
        indices: dict[str, int] = {}
        by_spelling = [indices.setdefault(word_of(spelling), len(indices)) for spelling in pieces.spellings]
        self.words = list(indices)
        self.ids = np.array(by_spelling, np.int32)[np.asarray(pieces.ids)]  # [pieces] into `words`
        self.cased = np.flatnonzero(np.array(list(map(has_case, self.words)))[self.ids])
        self.sentences = np.repeat(np.arange(len(pieces.sources), dtype=np.int32), np.diff([0, *pieces.starts[1:]]))
        shapes = np.array(list(map(_shape, self.words)), np.uint32)
        names = "word", "suffix", "prefix", "ending", "skeleton"
        self.values = {name: column[self.ids] for name, column in zip(names, shapes.T, strict=True)}
        self.values["glued"] = np.frombuffer(pieces.glued, np.uint8)
        self.values["headline"] = np.array(pieces.headlines)[self.sentences]
        self.values["opens"] = self._opens()

    def _opens(self) -> Array:
        """2 at the start of a line, 1 where a sentence or a quotation may start, otherwise 0."""
        strength = np.array([(word in _OPENERS) + (word == EDGE) for word in self.words], np.uint8)[self.ids]
        lead_in = np.array([word in _LEAD_INS for word in self.words])[self.ids]
        quotation = np.array([word == '"' for word in self.words])[self.ids] & (self.values["glued"] == 0)
        return np.roll(np.where(lead_in, np.maximum(np.roll(strength, 1), quotation), strength), 1)

    def look_up(self, habits: Array, classes: Array, cues: Mapping[str, Sequence[str]]) -> None:
        """`habits` and `classes` have an entry for each piece."""
        self.values["habit"], self.values["class"] = habits, classes
        self.values["word"][habits == UNSEEN] = UNSEEN
        copied = self.values["copied"] = np.zeros(len(self.ids), np.uint8)  # how the source spells the same word
        cue = self.values["cue"] = np.zeros(len(self.ids), np.uint8)  # which cues it has, as bits after a leading 1
        starts = self._pieces.starts
        for sentence, source in enumerate(self._pieces.sources):
            if found := source_words(source):
                for at, index in enumerate(
                    self.ids[starts[sentence] : starts[sentence + 1]].tolist(), starts[sentence]
                ):
                    word = self.words[index]
                    if word in found:
                        copied[at] = 1 + tag_of(found[word])
                    if word in cues:
                        cue[at] = 1 + sum(2 << bit for bit, other in enumerate(cues[word]) if other in found)

    def features(self, positions: Array, size: int) -> Iterator[Array]:
        """For each template, the row of the weights that it selects at each position."""
        for seed, template in enumerate(_TEMPLATES):
            yield _row(self._hash(seed, template, positions), size)

    def chained_features(self, positions: Array, previous_tags: Array, size: int) -> Iterator[Array]:
        """The same for those that see the previous tag: [positions, tags], from [positions, tags] or [1, tags]."""
        for seed, template in enumerate(_CHAINED_TEMPLATES, len(_TEMPLATES)):
            yield _row(_mix(self._hash(seed, template, positions)[:, None], previous_tags), size)

    def _hash(self, seed: int, template: list[tuple[str, int]], positions: Array) -> Array:
        state = _mix(np.zeros(len(positions), np.uint64), np.array(seed))
        for name, shift in template:
            state = _mix(state, self.values[name][positions + shift])
        return state


def _mix(state: Array, values: Array) -> Array:
    product = (state + values.astype(np.uint64) + 1) * _MULTIPLIER
    return product ^ product >> 29


def _row(state: Array, size: int) -> Array:
    return (state >> 33).astype(np.int32) & (size - 1)


@lru_cache(1 << 16)
def _shape(word: str) -> tuple[int, ...]:
    """Hashes of the word, its ends, and the pattern of its vowels, which tells many abbreviations from words."""
    skeleton = "".join("a" if letter in "aeiouy" else "b" for letter in word[:5])
    parts = f" {word}", word[-4:], word[:3], word[-2:], skeleton
    return tuple(crc32(part.encode(errors="replace")) for part in parts)
