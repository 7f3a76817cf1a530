"""The order that a head and its dependents take in translation.

The order model gives the odds that two members of a family swap. An order template is a family's pattern of labels with
the orders that it was seen in. Pre-ordering (Li et al. 2007) uses the first, and the treelet engine both.
"""

import heapq
import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from syscomb.jit import Array
from syscomb.smt.order.maxent import feature_hashes, fit, logits, table_size
from syscomb.smt.source.parses import ROOT, Parse, Sentence

# A member's attributes. Those of the later member of a pair follow at _B, and then the head's tag and word.
_ROLE, _TAG, _WORD, _FIRST, _LAST, _SIZE, _PLACE, _B = range(8)
_HEAD_TAG, _HEAD_WORD, _APART, _PAUSES = range(2 * _B, 2 * _B + 4)
_TEMPLATES = np.array(
    [
        (_ROLE, _B + _ROLE, _HEAD_TAG),
        (_ROLE, _B + _ROLE, _HEAD_WORD),
        (_ROLE, _B + _ROLE, _APART),
        (_ROLE, _B + _ROLE, _PAUSES),
        (_TAG, _B + _TAG, _ROLE),
        (_SIZE, _B + _SIZE, _ROLE),
        (_LAST, _SIZE, _TAG),
        *((attribute, _ROLE, _B + _ROLE) for attribute in (_WORD, _FIRST, _LAST, _B + _WORD, _B + _FIRST, _B + _LAST)),
        *((attribute,) * 3 for attribute in (_WORD, _FIRST, _LAST, _B + _WORD)),
    ]
)
_PLACINGS = 3  # orders of one family that the treelet engine tries, besides the source's
_HOPELESS = 2.5  # log10 odds against the family's best order
_LN10 = math.log(10)


class Order(NamedTuple):
    members: tuple[int, ...]
    score: float = 0.0  # log10 probability by the order model
    template: float = 0.0  # and by the templates


class TreeModel(NamedTuple):
    weights: Array
    templates: dict[str, dict[str, int]]  # for each pattern, how often each order of its places was seen

    def _families(self, sentence: Sentence, parse: Parse) -> Iterator[tuple[int, "_Family"]]:
        families, hashes = _pairs(sentence, parse)
        odds = iter(logits(self.weights, hashes).tolist())
        for head, members in families.items():
            yield head, _Family(members, {pair: next(odds) / _LN10 for pair in combinations(members, 2)})

    def reorderings(self, sentence: Sentence, count: int) -> list[tuple[list[int], float]]:
        """The likeliest orders of the sentence's words, and the source's own, with log10 odds against the first."""
        parse = sentence.parses[0]
        best: list[tuple[float, dict[int, tuple[int, ...]]]] = [(0.0, {})]
        unmoved = 0.0
        for head, family in self._families(sentence, parse):
            orders = family.best(count)
            unmoved -= orders[0][0]
            grown = [(total + odds - orders[0][0], chosen, order) for total, chosen in best for odds, order in orders]
            best = [(total, chosen | {head: order}) for total, chosen, order in heapq.nlargest(count, grown, _odds)]
        found = [(parse.linearised(chosen), total) for total, chosen in best]
        original = list(range(len(sentence.words)))
        return found if any(order == original for order, _ in found) else [*found, (original, unmoved)]

    def placings(self, sentence: Sentence, parse: Parse) -> dict[int, list[Order]]:
        """For each head, the orders worth trying, the best first."""
        placings = {}
        for head, family in self._families(sentence, parse):
            members = tuple(family.members)
            seen = {
                tuple(members[int(place)] for place in places.split()): count
                for places, count in self.templates.get(_pattern(sentence, parse, head, members), {}).items()
            }
            seen[members] = seen.get(members, 0) + 1
            total = sum(seen.values()) + 0.1
            orders = [
                Order(order, family.score(order), math.log10((seen.get(order, 0) + 0.1) / total))
                for order in dict.fromkeys([*seen, *(order for _, order in family.best(_PLACINGS))])
            ]
            orders.sort(key=lambda order: -order.score - order.template)
            least = orders[0].score + orders[0].template - _HOPELESS
            placings[head] = [
                order
                for rank, order in enumerate(orders)
                if order.members == members or (rank < _PLACINGS and order.score + order.template > least)
            ]
        return placings


def _odds(item: tuple) -> float:
    return item[0]


class _Family(NamedTuple):
    members: list[int]
    odds: dict[tuple[int, int], float]  # log10, that a pair in source order swaps

    def best(self, count: int) -> list[tuple[float, tuple[int, ...]]]:
        """Orders with their log10 odds against the source's, by a beam that inserts one member after another."""
        beam: list[tuple[float, tuple[int, ...]]] = [(0.0, (self.members[0],))]
        for member in self.members[1:]:
            grown = []
            for total, order in beam:
                grown.append((total, order, len(order)))
                for place in reversed(range(len(order))):
                    total += self.odds[order[place], member]
                    grown.append((total, order, place))
            grown.sort(key=_odds, reverse=True)
            beam = [(total, (*order[:place], member, *order[place:])) for total, order, place in grown[:count]]
        return beam

    def score(self, order: Sequence[int]) -> float:
        return -sum(
            math.log10(1 + 10 ** (self.odds[one, other] if one < other else -self.odds[other, one]))
            for one, other in combinations(order, 2)
        )


@lru_cache(1 << 17)
def _code(text: str) -> int:
    return zlib.crc32(text.lower().encode())


def _pattern(sentence: Sentence, parse: Parse, head: int, members: Sequence[int]) -> str:
    return " ".join(f"[{sentence.tags[word]}]" if word == head else parse.labels[word] for word in members)


def _pairs(sentence: Sentence, parse: Parse) -> tuple[dict[int, list[int]], Array]:
    """The families, and the feature hashes of each one's pairs of members."""
    families, spans = parse.families(), parse.spans()
    del families[ROOT]
    words, tags = list(map(_code, sentence.words)), list(map(_code, sentence.tags))
    rows = []
    for head, family in families.items():
        members, pauses = [], [0]
        for place, word in enumerate(family):
            (start, end), role = ((word, word + 1), 0) if word == head else (spans[word], _code(parse.labels[word]))
            members.append(
                (role, tags[word], words[word], words[start], words[end - 1], (end - start).bit_length(), place)
            )
            pauses.append(pauses[-1] + (sentence.words[word] in ",;:"))
        for one, other in combinations(members, 2):
            apart, paused = min(other[_PLACE] - one[_PLACE], 4), pauses[other[_PLACE] + 1] > pauses[one[_PLACE]]
            rows.append((*one, *other, tags[head], words[head], apart, paused))
    return families, feature_hashes(np.array(rows, np.int64).reshape(-1, _PAUSES + 1), _TEMPLATES)


def observed_orders(parse: Parse, links: Array) -> dict[int, list[int]]:
    """Each family sorted by where its members' words are linked, on average. An unlinked one follows its neighbour."""
    alone = [[0, 0] for _ in range(len(parse.heads) + 1)]  # sum of target positions, and their number
    for source, target in links.tolist():
        alone[source][0] += target
        alone[source][1] += 1
    under = [list(sums) for sums in alone]
    for word in reversed(parse.top_down()):
        under[parse.heads[word]][0] += under[word][0]
        under[parse.heads[word]][1] += under[word][1]
    orders = {}
    for head, family in parse.families().items():
        sums = [alone[word] if word == head else under[word] for word in family]
        position = next((total / count for total, count in sums if count), 0.0)
        positions = {
            word: (position := total / count if count else position)
            for word, (total, count) in zip(family, sums, strict=True)
        }
        if head != ROOT:
            orders[head] = sorted(family, key=positions.__getitem__)
    return orders


def train_tree_model(examples: Iterable[tuple[Sentence, Array]]) -> TreeModel:
    """Learn from parsed sentences and their links."""
    hashes, swapped = [np.empty((0, len(_TEMPLATES)), np.int32)], []
    templates: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence, links in examples:
        for parse in sentence.parses[:1]:
            families, found = _pairs(sentence, parse)
            hashes.append(found)
            for head, order in observed_orders(parse, links).items():
                family, ranks = families[head], {word: rank for rank, word in enumerate(order)}
                swapped += [ranks[one] > ranks[other] for one, other in combinations(family, 2)]
                templates[_pattern(sentence, parse, head, family)][
                    " ".join(str(family.index(word)) for word in order)
                ] += 1
    joined = np.concatenate(hashes)
    size = table_size(joined)
    common = {
        pattern: dict(orders.most_common(2 * _PLACINGS)) for pattern, orders in templates.items() if orders.total() > 1
    }
    return TreeModel(fit(joined % size, np.array(swapped, bool), size), common)
