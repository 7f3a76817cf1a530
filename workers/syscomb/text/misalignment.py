"""Finds outputs that stand beside another segment's source, because an engine shifted or reordered its lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain, compress, repeat
from math import log
from statistics import StatisticsError, correlation, median, pstdev
from string import punctuation

Words = frozenset[bytes]  # in UTF-8, which splits fastest

_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]+")
_PUNCTUATION_AS_SPACE = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))
_WIDE_PUNCTUATION = re.compile(r"[\xa0\xa1\xab\xbb\xbf\u2000-\u206f\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]")
# What translation leaves as it is: placeholders, numbers and names.
_ANCHOR = re.compile(r"\{\w+\}|\d+|\b[A-Z][A-Za-z]{3,}")
_ANCHORS_AND_WORDS = re.compile(r"\{\w+\}|\d+|[A-Za-z]{4,}")

_ALIKE = 0.45  # similarity from which two texts are taken to translate the same source
_MARGIN = 0.3  # by which an output must fit another segment better than its own
_RARE = 8  # segments that may hold a word, for it to point to them
_CANDIDATES = 4
_FEWEST_SHARED = 4  # words; with fewer, two engines may just have chosen each other's synonyms
_ODD_LENGTH = 0.5  # a logarithm of the ratio of lengths, beside the engine's usual one
_CLEAR_LEAD = 1.0  # in such logarithms
_NEAR = 3  # lines


def words_of(text: str) -> Words:
    """In scripts without spaces, pairs of characters stand for words."""
    text = text.lower()
    if not text.isascii():
        text = _UNSPACED.sub(_as_pairs, _WIDE_PUNCTUATION.sub(" ", text))
    return frozenset(text.encode(errors="replace").translate(_PUNCTUATION_AS_SPACE).split())


def _as_pairs(run: re.Match[str]) -> str:
    return f" {' '.join(map(str.__add__, run[0], run[0][1:])) or run[0]} "


def similarity(one: Words, other: Words) -> float:
    """Dice's coefficient."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def is_answered_elsewhere(alone: str, index: int, outputs: Sequence[str]) -> bool:
    """Whether what an engine gives for one text alone stands at another text's place in `outputs`."""
    if alone == outputs[index]:
        return False
    words = words_of(alone)
    fits = [similarity(words, words_of(output)) for output in outputs]
    return alone in outputs or max(fits) > fits[index] + _MARGIN / 2  # it may word a text differently when alone


def _size(text: str) -> float:
    return log(len(text.encode(errors="replace")) + 8)  # short texts vary more


def _length_correlation(sources: Sequence[str], outputs: Sequence[str]) -> float | None:
    """None if the lengths are too alike to tell."""
    pairs = [(_size(source), _size(output)) for source, output in zip(sources, outputs, strict=True) if output]
    try:
        given, made = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        return correlation(given, made) if min(pstdev(given), pstdev(made)) > 0.2 else None
    except StatisticsError:
        return None


def suspects_in_batch(sources: Sequence[str], outputs: Sequence[str]) -> list[int]:
    """By the sources alone, outputs that may be out of order, the likeliest first. It is a reason to ask, no proof."""
    present = [index for index, output in enumerate(outputs) if output]
    if len(present) < 2:
        return []
    ratios = {index: _size(outputs[index]) - _size(sources[index]) for index in present}
    usual = median(ratios.values())
    by_ratio = sorted(present, key=lambda index: ratios[index])
    shortest, longest = by_ratio[0], by_ratio[-1]

    def misfit(output: int, source: int) -> float:
        return abs(_size(outputs[output]) - _size(sources[source]) - usual)

    moved = _moved_anchors(sources, outputs)
    would_swap = max(misfit(shortest, longest), misfit(longest, shortest)) < _ODD_LENGTH / 2
    is_swapped = would_swap and min(misfit(shortest, shortest), misfit(longest, longest)) > _ODD_LENGTH
    fit = _length_correlation(sources, outputs)
    is_sorted = len(present) >= 6 and list(outputs) == sorted(outputs) and list(sources) != sorted(sources)
    orders = present, present[::-1], present[1:] + present[:1], present[-1:] + present[:-1]
    as_given, *turned = (sum(map(misfit, present, order)) for order in orders)
    is_turned = min(turned) < 0.6 * as_given - 0.1
    if is_swapped or is_sorted or is_turned or (fit is not None and fit < 0.4):
        return list(dict.fromkeys([*moved[:1], shortest, longest]))
    return moved


def _moved_anchors(sources: Sequence[str], outputs: Sequence[str]) -> list[int]:
    """Outputs with an anchor that only one other source has, and with none of their own."""
    homes: dict[str, set[int]] = defaultdict(set)
    for index, source in enumerate(sources):
        for word in _ANCHORS_AND_WORDS.findall(source):
            homes[word.lower()].add(index)
    anchors = {anchor.lower() for source in sources for anchor in _ANCHOR.findall(source)}
    found = [anchors.intersection(_ANCHORS_AND_WORDS.findall(output.lower())) for output in outputs]
    counts = Counter(anchor for own in found for anchor in own)
    moves = {}
    for index, own in enumerate(found):
        places = [place for anchor in own if counts[anchor] == 1 == len(homes[anchor]) for place in homes[anchor]]
        if places and index not in places:
            moves[index] = min(places)
    # One number may have been written out or converted. Where lines moved, it is the rule, or two changed places.
    has_anchors = sum(any(counts[anchor] == 1 == len(homes[anchor]) for anchor in own) for own in found)
    is_the_rule = len(moves) >= 2 and 4 * len(moves) > has_anchors
    return [index for index, place in moves.items() if is_the_rule or moves.get(place) == index]


class Comparison:
    """Several engines' outputs for the same run of segments. An output that is lacking is empty."""

    def __init__(self, sources: Sequence[str] | None, outputs: Mapping[str, Sequence[str]]) -> None:
        self._sources = sources
        self._outputs = outputs
        words = cache(words_of)  # engines often agree
        self._words = {name: list(map(words, texts)) for name, texts in outputs.items()}

    def moves(self, engine: str) -> dict[int, int]:
        """For its outputs that are like another engine's for another segment, that segment. One alone is chance."""
        is_lonely = [self._is_lonely(engine, index) for index in range(len(self._words[engine]))]
        lonely = [index for index, words in enumerate(self._words[engine]) if words and is_lonely[index]]
        moves = {}
        for index in lonely if len(lonely) >= 2 else ():
            words = self._words[engine][index]
            votes = Counter(chain.from_iterable(map(self._homes.get, words, repeat(()))))
            del votes[index]
            # Where the engine is right at that place too, the two sources are merely alike.
            candidates = sorted(sorted(votes), key=votes.__getitem__, reverse=True)[:_CANDIDATES]
            if not (places := [place for place in candidates if is_lonely[place]]):
                continue
            least = max(_ALIKE, self._support(engine, index, index) + _MARGIN)
            for place in places:
                if (support := self._support(engine, index, place)) >= least:
                    moves[index], least = place, support
        for index, place in list(moves.items()):  # of two that changed places, one need only lean that way
            if self._support(engine, place, index) > self._support(engine, place, place) + _MARGIN / 2:
                moves.setdefault(place, index)
        return moves if len(moves) >= 2 else {}

    def misplaced(self) -> dict[str, set[int] | None]:
        """By engine, the outputs to set aside. None if it is out of step, but nothing shows whose fault that is."""
        found: dict[str, set[int] | None] = {}
        for engine, texts in self._outputs.items():
            if self._is_shuffled(engine):
                found[engine] = self._with_neighbours(engine, range(len(texts)))
            elif moves := self._sure_moves(engine):
                places, is_outvoted = {*moves, *moves.values()}, len(self._outputs) > 2
                lead, needed = self._lead(engine, places), _CLEAR_LEAD * (1 if is_outvoted else 0.25)
                if lead > needed:  # the fault is the others'
                    for name in self._others(engine):
                        found[name] = (found.get(name) or set()) | self._with_neighbours(name, places, engine)
                elif is_outvoted or lead < -needed:
                    found[engine] = (found.get(engine) or set()) | self._with_neighbours(engine, places)
                else:
                    found.setdefault(engine, None)
        return {engine: indexes for engine, indexes in found.items() if indexes != set()}

    def _sure_moves(self, engine: str) -> dict[int, int]:
        """Short texts count only in a row, or where they are many."""
        moves, words = self.moves(engine), self._words[engine]
        if len(moves) >= max(5, len(words) / 4):
            return moves

        def is_sure(index: int, place: int) -> bool:
            shift, shared = place - index, self._support(engine, index, place) * len(words[index])
            in_row = sum(moves.get(near) == near + shift for near in range(index - _NEAR, index + _NEAR + 1))
            return shared >= _FEWEST_SHARED or (
                abs(shift) <= _NEAR and in_row >= 2 and in_row + shared > _FEWEST_SHARED
            )

        sure = {index: place for index, place in moves.items() if is_sure(index, place)}
        return sure if len(sure) >= 2 else {}

    @cached_property
    def _homes(self) -> dict[bytes, Sequence[int]]:
        """By rare word, the segments in which the first engines have it."""
        homes = defaultdict(list)
        for index, words in enumerate(zip(*list(self._words.values())[:3], strict=True)):
            for word in frozenset().union(*words):
                homes[word].append(index)
        return {word: places for word, places in homes.items() if len(places) <= _RARE}

    def _others(self, engine: str) -> list[str]:
        return [name for name in self._outputs if name != engine]

    def _support(self, engine: str, index: int, place: int, judge: str | None = None) -> float:
        """How like one of its outputs is to the nearest that the others, or `judge`, have at `place`."""
        words, judges = self._words[engine][index], [judge] if judge else self._others(engine)
        return max((similarity(words, self._words[name][place]) for name in judges), default=0.0)

    def _is_lonely(self, engine: str, index: int) -> bool:
        words = self._words[engine][index]
        for name, theirs in self._words.items():
            if name != engine and similarity(words, theirs[index]) >= _ALIKE:
                return False
        return True

    def _lead(self, engine: str, places: set[int]) -> float:
        """How much better than the others' its outputs fit their sources, by their lengths and anchors."""
        if not (sources := self._sources):
            return 0.0

        def fit(name: str) -> float:
            outputs, total = self._outputs[name], 0.0
            usual = _size("".join(outputs)) - _size("".join(compress(sources, outputs)))
            for place in places:
                shared = set(_ANCHOR.findall(outputs[place])).intersection(_ANCHOR.findall(sources[place]))
                total += min(len(shared), 1) - min(abs(_size(outputs[place]) - _size(sources[place]) - usual), 1)
            return total

        return fit(engine) - max(map(fit, self._others(engine)))

    def _is_shuffled(self, engine: str) -> bool:
        """For outputs that came from so far away that their segments are not in this run."""
        indexes = range(len(self._outputs[engine]))
        if not self._sources or len(indexes) < 30:
            return False
        sample = indexes[:: len(indexes) // 30]
        if sum(self._support(engine, index, index) < _ALIKE / 2 for index in sample) < 0.7 * len(sample):
            return False
        fits = {name: _length_correlation(self._sources, texts) for name, texts in self._outputs.items()}
        own = fits.pop(engine)
        return own is not None and own < 0.4 and any((fit or 0) > own + 0.4 for fit in fits.values())

    def _with_neighbours(self, engine: str, seeds: Iterable[int], judge: str | None = None) -> set[int]:
        """A shift runs on over lines too short to place, and begins where two lines were merged or one was split."""
        texts, judges = self._outputs[engine], [judge] if judge else self._others(engine)
        found: set[int] = set()
        waiting, seen = list(seeds), set[int]()
        while waiting:
            if (index := waiting.pop()) in seen or not 0 <= index < len(texts):
                continue
            seen.add(index)
            if not (sizes := [_size(self._outputs[name][index]) for name in judges if self._outputs[name][index]]):
                continue
            support = self._support(engine, index, index, judge)
            nearby = [place for place in (index - 1, index + 1) if 0 <= place < len(texts)]
            fits_nearby = any(self._support(engine, index, place, judge) > support for place in nearby)
            if support < _ALIKE or fits_nearby or abs(_size(texts[index]) - median(sizes)) > _ODD_LENGTH / 2:
                found.add(index)
            if index in found or index + 1 in found or index - 1 in found:
                waiting += nearby
        return {index for index in found if texts[index]}
