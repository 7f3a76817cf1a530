"""The forest of the treelet engine (Menezes and Quirk 2007).

A subtree is translated by a treelet at its root, with the subtrees that hang off the treelet placed around it. Order
templates and the order model propose the placings and score them. A set of source words is an int with a bit for each;
parses that agree on a set share its node, which packs them into one forest.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from syscomb.jit import Array
from syscomb.smt.order.trees import Order, TreeModel
from syscomb.smt.search.cky import make_edges
from syscomb.smt.search.graph import NONE
from syscomb.smt.search.options import SpanOptions
from syscomb.smt.source.offers import Input
from syscomb.smt.source.parses import ROOT, Parse
from syscomb.smt.tables.extract import MAX_SYMBOLS, treelets
from syscomb.smt.tables.table import PAD

_TREELET, _ROW, _SUBTREE, _SENTENCE, _GOAL = range(5)  # of nodes over the same words, the lower kinds come first


class _Node(NamedTuple):
    size: int
    kind: int
    words: int
    parts: tuple[int, ...] = ()  # of a row: its nodes in target order


def _members(words: int) -> Iterator[int]:
    while words:
        yield (words & -words).bit_length() - 1
        words &= words - 1


class _Forest:
    def __init__(self, options: SpanOptions, matches: dict[int, list[int]]) -> None:
        self._options, self._matches = options, matches
        self._join = options.make([-1, -2], {})
        self._ids: dict[_Node, int] = {}
        self._nodes: list[_Node] = []
        self._edges: list[tuple[int, int, int, int]] = []  # head, left, right, group
        self._placed: set[tuple[int, tuple[int, ...]]] = set()

    def node(self, kind: int, words: int, parts: tuple[int, ...] = ()) -> int:
        node = _Node(words.bit_count(), kind, words, parts)
        if node not in self._ids:
            index = self._ids[node] = len(self._nodes)
            self._nodes.append(node)
            if kind == _TREELET:
                self._edges += [(index, NONE, NONE, group) for group in self._matches[words]]
            elif kind == _ROW:
                self._fill_row(index, parts)
        return self._ids[node]

    def subtree(self, words: int) -> int:
        return self.node(_SUBTREE if words & words - 1 else _TREELET, words)

    def _row(self, parts: tuple[int, ...]) -> int:
        return parts[0] if len(parts) == 1 else self.node(_ROW, sum(self._nodes[part].words for part in parts), parts)

    def _fill_row(self, row: int, parts: tuple[int, ...]) -> None:
        """A row is a shorter row and one more part, or several last parts that one option translates together."""
        self._edges.append((row, self._row(parts[:-1]), parts[-1], self._join))
        words = self._nodes[parts[-1]].words
        for first in reversed(range(len(parts) - 1)):
            words |= self._nodes[parts[first]].words
            if words in self._matches and first:
                self._edges.append((row, self._row(parts[:first]), self.node(_TREELET, words), self._join))
            elif words in self._matches:
                self._edges += [(row, NONE, NONE, group) for group in self._matches[words]]

    def place(self, head: int, parts: tuple[int, ...], features: dict[str, float]) -> None:
        if (head, parts) not in self._placed:
            self._placed.add((head, parts))
            self._edges.append((head, self._row(parts), NONE, self._options.make([-1], features)))

    def edges(self) -> Array:
        ranks = np.full(len(self._nodes) + 1, NONE)  # the extra entry keeps NONE as it is
        ranks[sorted(range(len(self._nodes)), key=self._nodes.__getitem__)] = np.arange(len(self._nodes))
        heads, lefts, rights, groups = np.array(self._edges).T
        edges = make_edges(ranks[heads], left=ranks[lefts], right=ranks[rights], group=groups)
        return edges[np.argsort(edges["head"], kind="stable")]


def _find_treelets(options: SpanOptions, source: Input, parses: tuple[Parse, ...]) -> dict[int, list[int]]:
    """The groups of options for each set of words that has any."""
    shapes = [words << start for parse in parses for start, words in treelets(np.array(parse.heads, np.int32))]
    shapes, ids = list(dict.fromkeys(shapes)), source.ids.tolist()
    sides = [[ids[word] for word in _members(words)] + [PAD] * (MAX_SYMBOLS - words.bit_count()) for words in shapes]
    matches = defaultdict(list)
    for row, group in zip(*options.look_up(np.array(sides)), strict=True):
        matches[shapes[row]].append(group)
    for start, end, group in options.offered(source):
        matches[(1 << end) - (1 << start)].append(group)
    return dict(matches)


def _subtrees(parse: Parse) -> list[int]:
    """The words under each word, and at ROOT all of them."""
    words = [1 << word for word in range(len(parse.heads))] + [0]
    for word in reversed(parse.top_down()):
        words[parse.heads[word]] |= words[word]
    return words


def _hanging(treelet: int, order: Order, head: int, orders: dict[int, list[Order]]) -> Iterator[int | Order]:
    """In target order, the head and the dependents left outside the treelet; and the orders that this rests on."""
    yield order
    for word in order.members:
        if word == head or not treelet >> word & 1:
            yield word
        elif word in orders:
            yield from (item for item in _hanging(treelet, orders[word][0], word, orders) if item != word)


def treelet_forest(options: SpanOptions, source: Input, model: TreeModel | None, max_parses: int) -> Array:
    """Without a model, every family keeps its source order."""
    parses = source.sentence.parses[:max_parses] or (Parse((ROOT,) * len(source.ids), ("dep",) * len(source.ids)),)
    matches = _find_treelets(options, source, parses)
    forest = _Forest(options, matches)
    subtrees = [_subtrees(parse) for parse in parses]
    shares = np.exp(np.array([parse.score for parse in parses]) - max(parse.score for parse in parses))
    beliefs: dict[tuple[int, int], float] = defaultdict(float)  # in a subtree with this head and these words
    for share, under in zip(shares / shares.sum(), subtrees, strict=True):
        for head, words in enumerate(under):
            beliefs[head, words] += share

    sentence = forest.node(_SENTENCE, subtrees[0][ROOT])
    for parse, under in zip(parses, subtrees, strict=True):
        families = parse.families()
        forest.place(sentence, tuple(forest.subtree(under[root]) for root in families.pop(ROOT)), {})
        unmoved = {head: [Order(tuple(family))] for head, family in families.items()}
        orders = model.placings(source.sentence, parse) if model else unmoved
        for treelet in matches:
            tops = [
                word for word in _members(treelet) if parse.heads[word] == ROOT or not treelet >> parse.heads[word] & 1
            ]
            for order in orders.get(head := tops[0], ()) if len(tops) == 1 else ():
                items = list(_hanging(treelet, order, head, orders))
                used = [item for item in items if isinstance(item, Order)]
                parts = tuple(
                    forest.node(_TREELET, treelet) if word == head else forest.subtree(under[word])
                    for word in items
                    if isinstance(word, int)
                )
                inside = [word for word in _members(treelet) if word in orders]
                features = {
                    "template": sum(item.template for item in used),
                    "order": sum(item.score for item in used),
                    "parse": float(np.log10(np.prod([beliefs[word, under[word]] for word in inside]) + 1e-9)),
                }
                forest.place(forest.subtree(under[head]), parts, features)
    forest.place(forest.node(_GOAL, subtrees[0][ROOT]), (sentence,), {})
    return forest.edges()
