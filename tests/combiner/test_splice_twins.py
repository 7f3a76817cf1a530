"""Each splice rule against a plain-Python twin, which yields the (gap, side) after which a text may not leave."""

from functools import cache
from itertools import combinations, product
from typing import NamedTuple

import pytest

from support.networks import Word, hyps_of, rough_network
from syscomb.combiner.rules.splices import SPLICE_RULES, find_splices
from syscomb.text.scanner import CONTENT, FAMILIAR, MARKUP, POLITE, QUOTE, STOP, WORD


class Pair(NamedTuple):
    """All but `voters` and `mode` are by side."""

    hyps: tuple[list[Word], ...]
    shared: tuple[list[Word], ...]
    gaps: tuple[list[list[Word]], ...]  # what stands before each shared token
    voters: list[list[Word]]
    mode: str


def cut(hyps, voters, mode):
    common = {word.arc for word in hyps[0]} & {word.arc for word in hyps[1]}
    shared, gaps = ([], []), ([[]], [[]])
    for side, hyp in enumerate(hyps):
        for word in hyp:
            (shared[side] if word.arc in common else gaps[side][-1]).append(word)
            gaps[side].extend([[]] if word.arc in common else [])
    return Pair(hyps, shared, (gaps[0][:-1], gaps[1][:-1]), voters, mode)


def both(gaps):
    return product(gaps, (0, 1))


def pair_off(pair):
    """The gaps of content words with one stem, and each side's gaps of those that are left."""
    left, right = (
        [(at, word.stem) for at, gap in enumerate(gaps) for word in gap if word.flags & CONTENT] for gaps in pair.gaps
    )
    twins = []
    for same_gap in True, False:
        for at, stem in list(left):
            if found := [gap for gap, other in right if other == stem and (gap == at or not same_gap)]:
                nearest = min(found, key=lambda gap: abs(gap - at))
                twins.append(sorted((at, nearest)))
                left.remove((at, stem))
                right.remove((nearest, stem))
    return twins, [at for at, _ in left], [at for at, _ in right]


def moved_words(pair):
    for first, last in pair_off(pair)[0]:
        yield from both(range(first, last))


def moved_meaning(pair):
    _, left, right = pair_off(pair)
    surplus = [left.count(at) - right.count(at) for at in range(len(pair.shared[0]))]
    for at in set(left) ^ set(right):
        opposite = [other for other, more in enumerate(surplus) if more * surplus[at] < 0]
        for other in [each for each in opposite if each < at][-1:] + [each for each in opposite if each > at][:1]:
            between = range(min(at, other), max(at, other))
            if not any(pair.shared[0][gap].flags & STOP for gap in between):
                yield from both(between)


def clauses(pair):
    def backers(side, at):
        wording = [word.arc for word in pair.gaps[side][at]]
        if not len(pair.gaps[0][at]) == len(pair.gaps[1][at]) == 1:
            wording = [pair.shared[side][at - 1].arc if at else None, *wording, pair.shared[side][at].arc]
        paths = [[None, *(word.arc for word in hyp)] for hyp in pair.voters]
        return {
            hyp
            for hyp, arcs in enumerate(paths)
            for start in range(len(arcs))
            if arcs[start:][: len(wording)] == wording
        }

    worded, framing = [], []  # the clause's gaps with words, and the sentence's with function words
    for at, token in enumerate(pair.shared[0]):
        words = [word for word in pair.gaps[0][at] + pair.gaps[1][at] if word.flags & WORD]
        frames = not all(word.flags & CONTENT for word in words)
        for earlier, side in both(worded + framing * frames if words else []):
            if not backers(side, earlier) & backers(1 - side, at):
                yield from product(range(earlier, at), [side])
        worded = worded + [at] * bool(words) if token.flags & (WORD | QUOTE | MARKUP) else []
        framing = [] if token.flags & STOP else framing + [at] * frames


def nesting(pair):
    return both(at for at, (one, other) in enumerate(zip(*pair.shared, strict=True)) if one.nesting != other.nesting)


def lone_token(pair):
    empty = [not one and not other for one, other in zip(*pair.gaps, strict=True)]
    for at, token in enumerate(pair.shared[0]):
        if not token.flags & (CONTENT | STOP) and not any(empty[max(at, 1) : at + 2]):
            yield from both([at])


def address(pair):
    familiar, polite = ([any(word.flags & flag for word in hyp) for hyp in pair.hyps] for flag in (FAMILIAR, POLITE))
    return both(range(len(pair.shared[0])) if familiar[0] != familiar[1] and any(polite) else ())


def quote_style(pair):
    def last_mark(side, at):
        return [word.form for word in pair.hyps[side] if word.flags & QUOTE and word <= pair.shared[side][at]][-1:]

    for at, token in enumerate(pair.shared[0]):
        if pair.mode == "sentence" and token.nesting and last_mark(0, at) != last_mark(1, at):
            yield from both([at])


def sentence_mode(pair):
    inside = [
        at for at, (one, other) in enumerate(zip(*pair.shared, strict=True)) if not one.flags & other.flags & STOP
    ]
    return both(inside if pair.mode == "sentence" else ())


@cache
def networks():
    return [(rough_network(seed, mode), mode) for seed in range(100) for mode in ("word", "sentence")]


@pytest.mark.parametrize("rule", SPLICE_RULES)
def test_a_rule_bars_what_its_twin_does(rule):
    bars = 0
    for aligned, mode in networks():
        splices = find_splices(aligned.view, 1 << list(SPLICE_RULES).index(rule))
        eligible, voters = (hyps_of(aligned, aligned.segments[0][field]) for field in ("eligible", "voters"))
        for hyps in combinations(eligible, 2):
            pair = cut((eligible[hyps[0]], eligible[hyps[1]]), list(voters.values()), mode)
            inner = set(both(range(len(pair.shared[0]) - 1)))  # nothing follows END
            barred = {
                (at, side) for at, side in inner if not splices[pair.shared[side][at].token] >> hyps[1 - side] & 1
            }
            assert barred == set(globals()[rule](pair)) & inner
            bars += len(barred)
    assert bars
