"""Matches a voter's tokens with a text's, in any order."""

from syscomb.combiner.network.tables import HypothesisState
from syscomb.combiner.rules.vote.voted import STEM_BUCKETS, Place, VotedText
from syscomb.jit import Array, inner_kernel
from syscomb.jit.bits import as_int, unsigned
from syscomb.jit.tables import Table
from syscomb.text.scanner import CONTENT

_REACH = 60  # tokens from where a match is expected; bounds the cost of a long text


@inner_kernel
def index_places(places: Table[Place], first_alike: Array) -> None:
    """Chain the places by stem, for `match_hyp`."""
    for bucket in range(STEM_BUCKETS):
        first_alike[bucket] = -1
    for index in range(len(places) - 1, -1, -1):
        place, bucket = places[index], _bucket(places[index].stem)
        place.previous_alike, place.next_alike, first_alike[bucket] = -1, first_alike[bucket], index
        if place.next_alike >= 0:
            places[place.next_alike].previous_alike = index


@inner_kernel
def match_hyp(voted: VotedText, hyp: HypothesisState, places: Table[Place]) -> None:
    """First runs of words, then content words by their stems. Sets `scratch.matches`, and the places' counts."""
    tokens, matches, size = voted.tokens[hyp.first : hyp.end], voted.scratch.matches, hyp.end - hyp.first
    for place in places:
        place.matched, place.extra, place.spare = False, 0, 0
    matches[size - 1], places[-1].matched = len(places) - 1, True
    first_alike, expected, in_run = voted.scratch.first_alike, 0, True
    for index in range(size - 1):
        match, key = -1, tokens[index].key
        if in_run and places[expected].key == key and not places[expected].matched:
            match = expected
        else:
            first = _first_in_reach(places, first_alike, tokens[index].stem, expected)
            match = _nearest_pair(places, first, expected, key, tokens[index + 1].key)
        matches[index], in_run = match, match >= 0
        if in_run:
            places[match].matched, expected = True, match + 1

    expected = extra = 0
    for index in range(size):
        if matches[index] < 0 and tokens[index].flags & CONTENT:
            stem = tokens[index].stem
            matches[index] = _nearest_stem(places, _first_in_reach(places, first_alike, stem, expected), expected, stem)
        if matches[index] >= 0:
            places[matches[index]].matched, expected = True, matches[index] + 1
            places[places[matches[index]].sentence].extra += extra
        extra = 0 if matches[index] >= 0 else extra + (tokens[index].flags & CONTENT != 0)
    for place in places:
        places[place.sentence].spare += place.is_content and not place.matched


@inner_kernel
def _bucket(stem: int) -> int:
    return unsigned(stem & (STEM_BUCKETS - 1))


@inner_kernel
def _first_in_reach(places: Table[Place], first_alike: Array, stem: int, expected: int) -> int:
    """Of the stem's bucket. It goes on from the last look, so that a long text is not walked from its start."""
    index, least = as_int(first_alike[_bucket(stem)]), max(0, expected - _REACH)
    if index < 0 or len(places) <= _REACH:
        return index
    while places[index].previous_alike >= least:
        index = as_int(places[index].previous_alike)
    while index < least and places[index].next_alike >= 0:
        index = as_int(places[index].next_alike)
    first_alike[_bucket(stem)] = index
    return index


@inner_kernel
def _nearest_pair(places: Table[Place], index: int, expected: int, key: int, next_key: int) -> int:
    """This and the next walk a bucket from `index` on."""
    best = -1
    while 0 <= index < min(expected + _REACH, len(places) - 1):
        place = places[unsigned(index)]
        if place.key == key and places[index + 1].key == next_key and not place.matched:
            best = _nearer(index, best, expected)
        index = as_int(place.next_alike)
    return best


@inner_kernel
def _nearest_stem(places: Table[Place], index: int, expected: int, stem: int) -> int:
    best = -1
    while 0 <= index < min(expected + _REACH, len(places) - 1):
        place = places[unsigned(index)]
        if place.stem == stem and place.is_content and not place.matched:
            best = _nearer(index, best, expected)
        index = as_int(place.next_alike)
    return best


@inner_kernel
def _nearer(index: int, best: int, expected: int) -> int:
    return index if index >= expected - _REACH and (best < 0 or abs(index - expected) < abs(best - expected)) else best
