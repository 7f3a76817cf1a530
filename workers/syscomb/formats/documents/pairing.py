"""Finds which block of a target translates which block of the source: by the lock's records, or by the texts alone."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from math import log
from typing import NamedTuple

from syscomb.formats.documents.alignment import align
from syscomb.formats.documents.blocks import Block, code_names, plain, renumber
from syscomb.formats.documents.records import Record, content_digest, grams, sampled

_BY_CHANCE = 0.3  # the share of a sketch that an unrelated paragraph may have
_EDITED = 0.5  # the share of its sketch that a source's block must have left, to count as edited and not as replaced
_SPLIT_OFF = 0.2  # the share that shows a paragraph to be a part of its neighbour

Share = Callable[[int, int], float]


class Pairing(NamedTuple):
    partners: dict[Block, Block]  # by the source's block, the target's
    records: dict[Block, Record]  # by the target's block
    added: set[Block]  # the target's blocks that never had a source
    same_gap: set[Block]  # the source's blocks before which nothing has changed since the target was written


def pair_blocks(
    source: Sequence[Block], gaps: Sequence[str], target: Sequence[Block], records: Sequence[Record]
) -> Pairing:
    """The target's blocks get the ids, and their tags the numbers, of what they were translated from."""
    if not records:
        partners = {source[i]: target[j] for j, i in _by_texts(source, target).items()}
        for own, theirs in partners.items():
            theirs.id = own.id
            renumber(theirs, code_names(own))
        return Pairing(partners, {}, set(target) - set(partners.values()), set(source))
    known = {target[j]: records[i] for j, i in _target_by_records(target, records).items()}
    by_id = {record.id: block for block, record in known.items() if record.id}
    for key, block in by_id.items():
        block.id = key
        renumber(block, list(filter(None, known[block].codes.split(","))))
    translated = [record for record in records if record.id]
    was = _source_by_records(source, translated)
    return Pairing(
        {source[j]: by_id[translated[i].id] for j, i in was.items() if translated[i].id in by_id},
        known,
        set(target) - set(by_id.values()),
        {source[j] for j, i in was.items() if translated[i].gap == gaps[j] and was.get(j - 1) == i - 1},
    )


def _shares(sketches: Sequence[str], blocks: Sequence[Block]) -> Share:
    sample, whole = cache(lambda i: sampled(sketches[i])), cache(lambda j: grams(blocks[j]))
    return lambda i, j: len(sample(i) & whole(j)) / max(1, len(sample(i)))


def _target_by_records(target: Sequence[Block], records: Sequence[Record]) -> dict[int, int]:
    """A block that is like no record was written anew, if it stands where just one of its kind is missing."""
    digests, share = list(map(content_digest, target)), _shares([record.sketch for record in records], target)

    def score(i: int, j: int) -> float:
        likeness = 10 if records[i].text == digests[j] else 10 * max(0, share(i, j) - _BY_CHANCE)
        return likeness + (2 if records[i].kind == target[j].kind else -3)

    pairs = align([record.text for record in records], digests, score)
    for j, i in sorted(pairs.items()):  # of a paragraph that was split, the first part stands for all
        while records[i].text != digests[j] and j - 1 not in pairs and j and share(i, j - 1) >= _SPLIT_OFF:
            pairs[j - 1] = pairs.pop(j)
            j -= 1
    return pairs


def _source_by_records(source: Sequence[Block], records: Sequence[Record]) -> dict[int, int]:
    keys = [[each.id.partition("#")[0] for each in side] for side in (records, source)]
    share = _shares([record.source_sketch for record in records], source)

    def score(i: int, j: int) -> float:
        if keys[0][i] == keys[1][j]:
            return 12
        return 10 * share(i, j) if records[i].source_kind == source[j].kind and share(i, j) >= _EDITED else 0

    return align(keys[0], keys[1], score)


def _by_texts(source: Sequence[Block], target: Sequence[Block]) -> dict[int, int]:
    """By Gale and Church's lengths, and by what translations share: markup, numbers and the spelling of names."""
    sides = source, target
    lengths = [[len(plain(block.text)) + 1 for block in side] for side in sides]
    ratio = (sum(lengths[1]) / len(target)) / (sum(lengths[0]) / len(source))
    marks = [[Counter([*code_names(each), *re.findall(r"\d+", plain(each.text))]) for each in side] for side in sides]
    spelling = [list(map(grams, side)) for side in sides]
    digests = [list(map(content_digest, side)) for side in sides]
    is_parallel = [block.kind for block in source] == [block.kind for block in target]

    def score(i: int, j: int) -> float:
        if source[i].kind != target[j].kind:
            return 0
        own, theirs = marks[0][i], marks[1][j]
        shared = (own & theirs).total() if own and theirs else 0
        unshared = own.total() + theirs.total() - 2 * shared
        deviation = log(lengths[1][j] / lengths[0][i] / ratio) ** 2 / (0.03 + 4 / lengths[0][i])
        alike = len(spelling[0][i] & spelling[1][j]) / max(len(spelling[0][i]), len(spelling[1][j]))
        evidence = 2 * min(shared, 3) - min(unshared, 3) + 12 * alike - min(deviation / 2, 3.5)
        return 4 + evidence + 3 * (is_parallel and i == j)

    return align(digests[0], digests[1], score)
