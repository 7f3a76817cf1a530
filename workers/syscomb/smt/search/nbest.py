"""The best different translations in a search graph, found lazily (Huang and Chiang 2005, algorithm 3)."""

from typing import NamedTuple

import numpy as np

from syscomb.jit import Array, inner_kernel, kernel
from syscomb.jit.bits import as_int
from syscomb.smt.ragged import Ragged
from syscomb.smt.search.graph import NONE, Graph, Rules

_UNKNOWN = -2
_BASE = 0x2545F4914F6CDD1D
_WORK = 300  # derivations that may be tried for each translation asked for
_DERIVATION = np.dtype(
    [
        ("score", np.float64),
        ("hash", np.int64),  # of its words
        ("power", np.int64),  # the base of the hash, to the number of its words
        ("arc", np.int32),
        ("left", np.int32),  # derivations of the arc's items. Derivation i is the best of item i.
        ("right", np.int32),
        ("next", np.int32),  # the item's next best with other words
        ("low", np.int32),  # children in the item's skew heap of candidates
        ("high", np.int32),
    ]
)


class Derivations(NamedTuple):
    words: Ragged
    rules: Ragged
    orders: Array  # the search's own feature
    scores: Array


@inner_kernel
def _merge(found: Array, one: int, other: int) -> int:
    """Join two skew heaps, and return the root."""
    root = last = NONE
    while one != NONE or other != NONE:
        if one == NONE or (other != NONE and found[other].score > found[one].score):
            one, other = other, one
        if last == NONE:
            root = one
        else:
            found[last].low = one
        if other == NONE:
            break
        last, one = one, found[one].high
        found[last].high = found[last].low
    return root


@inner_kernel
def _derive(graph: Graph, rules: Rules, found: Array, index: int, arc: int, left: int, right: int) -> None:
    step, new = graph.arcs[arc], found[index]
    new.arc, new.left, new.right, new.next, new.low, new.high = arc, left, right, _UNKNOWN, NONE, NONE
    new.score, new.hash, new.power = step.score, 0, 1
    if left != NONE:
        new.score += found[left].score - found[step.left].score
    if right != NONE:
        new.score += found[right].score - found[step.right].score
    first = rules.starts[step.rule]
    for at in range(first - _follows(rules, step.rule, left), rules.starts[step.rule + 1]):
        symbol = rules.symbols[at] if at >= first else -1
        if symbol >= 0:
            new.hash, new.power = new.hash * _BASE + symbol + 1, new.power * _BASE
        else:
            part = found[left if symbol == -1 else right]
            new.hash, new.power = new.hash * part.power + part.hash, new.power * part.power


@inner_kernel
def _follows(rules: Rules, rule: int, left: int) -> int:
    """1 if the rule's words come after those of its left item, rather than around them."""
    for at in range(rules.starts[rule], rules.starts[rule + 1]):
        if rules.symbols[at] < 0:
            return 0
    return 0 if left == NONE else 1


@kernel
def _rank(graph: Graph, rules: Rules, count: int) -> Array:
    """Derivations, in which the goal's are chained by `next`."""
    items = graph.used[0]
    other_arcs = graph.used[1] - len(graph.states)
    limit = items + other_arcs + _WORK * count
    found = np.empty(limit + other_arcs + 2, _DERIVATION)
    for item in range(items):
        _derive(graph, rules, found, item, item, as_int(graph.arcs[item].left), as_int(graph.arcs[item].right))
    size = items
    heaps = np.full(items, _UNKNOWN)
    last = np.arange(items)  # the worst that has been ranked
    pending = np.arange(items)  # popped, but its successors are not yet candidates
    seen = {(items - 1, found[items - 1].hash)}
    for _ in range(count - 1):
        wanted = [items - 1]  # items whose next derivation is needed
        while wanted and size < limit:
            item = wanted[-1]
            if heaps[item] == _UNKNOWN:
                seen.add((item, found[item].hash))
                heaps[item], arc = NONE, as_int(graph.arcs[item].next)
                while arc != NONE:
                    _derive(graph, rules, found, size, arc, as_int(graph.arcs[arc].left), as_int(graph.arcs[arc].right))
                    heaps[item], size, arc = _merge(found, heaps[item], size), size + 1, as_int(graph.arcs[arc].next)
            if pending[item] != NONE:
                old = found[pending[item]]
                arc, left, right = as_int(old.arc), as_int(old.left), as_int(old.right)
                # The left part moves on only beside the best right part, so no pair is reached twice.
                next_left = as_int(found[left].next) if left != NONE and right < items else NONE
                next_right = as_int(found[right].next) if right != NONE else NONE
                if next_left == _UNKNOWN or next_right == _UNKNOWN:
                    wanted.append(as_int(graph.arcs[arc].left if next_left == _UNKNOWN else graph.arcs[arc].right))
                    continue
                for moved, new_left, new_right in (next_left, next_left, right), (next_right, left, next_right):
                    if moved != NONE:
                        _derive(graph, rules, found, size, arc, new_left, new_right)
                        heaps[item], size = _merge(found, heaps[item], size), size + 1
            best = pending[item] = heaps[item]
            if best != NONE:
                heaps[item] = _merge(found, as_int(found[best].low), as_int(found[best].high))
                if (item, found[best].hash) in seen:
                    continue
                seen.add((item, found[best].hash))
            found[last[item]].next = best
            last[item] = best if best != NONE else last[item]
            wanted.pop()
    return found


@kernel
def best_derivations(graph: Graph, rules: Rules, count: int) -> Derivations:
    """Up to `count` derivations of the goal, best first, no two with the same words."""
    found = _rank(graph, rules, count)
    words, used = [0], [0]  # these first values only give the lists a type
    word_starts, rule_starts = np.zeros(count + 1, np.int64), np.zeros(count + 1, np.int64)
    orders, scores = np.zeros(count), np.zeros(count)
    size, derivation = 0, graph.used[0] - 1
    while derivation >= 0:
        waiting = [~derivation]  # words, and the complements of derivations
        while waiting:
            top = waiting.pop()
            if top >= 0:
                words.append(top)
                continue
            part = found[~top]
            rule, left, right = as_int(graph.arcs[part.arc].rule), as_int(part.left), as_int(part.right)
            used.append(rule)
            orders[size] += graph.arcs[part.arc].order
            for at in range(rules.starts[rule + 1] - 1, rules.starts[rule] - 1, -1):
                symbol = as_int(rules.symbols[at])
                waiting.append(symbol if symbol >= 0 else ~left if symbol == -1 else ~right)
            if _follows(rules, rule, left):
                waiting.append(~left)
        scores[size], derivation, size = found[derivation].score, as_int(found[derivation].next), size + 1
        word_starts[size], rule_starts[size] = len(words) - 1, len(used) - 1
    return Derivations(
        Ragged(np.array(words, np.int32)[1:], word_starts[: size + 1]),
        Ragged(np.array(used, np.int32)[1:], rule_starts[: size + 1]),
        orders[:size],
        scores[:size],
    )
