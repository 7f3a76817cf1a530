"""Aligns two sequences: by items that are equal, and between those by a score, where one pairing is clearly best."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from itertools import pairwise
from math import inf

Score = Callable[[int, int], float]  # of pairing two items. To leave an item out scores 0

_MARGIN = 1.5  # by which a pairing must beat every alignment that gives the right item another partner
_BAND = 25, 150  # least and most items either side of the diagonal, which keeps the time linear


def align(left: Sequence[str], right: Sequence[str], score: Score) -> dict[int, int]:
    """By index on the right, the partner on the left. Items with equal keys are paired even if they have moved."""
    on_left, on_right = Counter(left), Counter(right)
    places = {key: index for index, key in enumerate(left)}
    pairs = {j: places[key] for j, key in enumerate(right) if on_left[key] == on_right[key] == 1}
    taken = set(pairs.values())
    anchors = [(-1, -1), *_longest_increasing([(i, j) for j, i in pairs.items()]), (len(left), len(right))]
    for (top, first), (bottom, last) in pairwise(anchors):
        rows = [i for i in range(top + 1, bottom) if i not in taken]
        columns = [j for j in range(first + 1, last) if j not in pairs]
        if rows and columns:
            pairs |= _best_pairs(rows, columns, score)
    taken, spare = set(pairs.values()), defaultdict[str, deque[int]](deque)
    for i, key in enumerate(left):
        spare[key].extend({i} - taken)
    return pairs | {j: spare[key].popleft() for j, key in enumerate(right) if j not in pairs and spare[key]}


def _longest_increasing(pairs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    ends: list[tuple[int, int]] = []  # of the best run of each length
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in pairs:
        length = bisect_left(ends, pair)
        before[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    run, last = [], ends[-1] if ends else None
    while last:
        run.append(last)
        last = before[last]
    return run[::-1]


def _best_pairs(rows: Sequence[int], columns: Sequence[int], score: Score) -> dict[int, int]:
    height, width = len(rows), len(columns)
    reach = min(_BAND[0] + abs(height - width), _BAND[1])
    bands = [range(max(0, c * height // width - reach), min(height, c * height // width + reach)) for c in range(width)]
    scores = [{r: score(rows[r], columns[c]) for r in band} for c, band in enumerate(bands)]
    ahead = _chain_scores(scores, height)
    mirrored = [{height - 1 - r: value for r, value in column.items()} for column in reversed(scores)]
    behind = _chain_scores(mirrored, height)[::-1]
    # By column and row, the score of the best alignment that has this pair.
    totals = [{r: v + behind[c][height - 1 - r] - scores[c][r] for r, v in ahead[c].items()} for c in range(width)]
    best = max((total for column in totals for total in column.values()), default=0)
    pairs, last = {}, -1
    for c, column in enumerate(totals):
        close = [r for r, total in column.items() if total > best - _MARGIN]
        if len(close) == 1 and close[0] > last and column[close[0]] > best - 1e-6:
            last = close[0]
            pairs[columns[c]] = rows[last]
    return pairs


def _chain_scores(scores: Sequence[dict[int, float]], height: int) -> list[dict[int, float]]:
    """For each pair with a positive score, the best sum over a chain of pairs that ends with it."""
    tree = [0.0] * (height + 1)  # Fenwick's, of the best chain that ends above each row
    chains = []
    for column in scores:
        chains.append({row: value + _prefix_max(tree, row) for row, value in column.items() if value > 0})
        for row, total in chains[-1].items():
            at = row + 1
            while at <= height and tree[at] < total:
                tree[at] = total
                at += at & -at
    return chains


def _prefix_max(tree: Sequence[float], length: int) -> float:
    best = -inf if length else 0.0
    while length:
        best = max(best, tree[length])
        length &= length - 1
    return best
