"""Powell's search, with the exact line search of Och (2003)."""

import numpy as np

from syscomb.jit import Array, kernel
from syscomb.tuning.nbest import NBestLists

_LEAST_GAIN = 0.005  # in the metric's points
_MOST_ROUNDS = 12


def powell(lists: NBestLists, start: Array, *, seed: int = 0, restarts: int = 0, reach: float = np.inf) -> Array:
    """The best weights found from the start and from random points around it, scaled to the start's length.

    No step is longer than `reach`, which keeps the search where the lists are representative.
    """
    random, start = np.random.default_rng(seed), np.asarray(start, float)
    spread = 0.5 * (np.abs(start) + np.abs(start).mean()) * (np.ptp(lists.features, axis=0) > 0)
    points = [start, *(start + spread * random.normal(size=len(start)) for _ in range(restarts))]
    best = max((_climb(lists, point, random, reach) for point in points), key=lists.score)
    return best * (np.linalg.norm(start) or 1) / (np.linalg.norm(best) or 1)


def _climb(lists: NBestLists, point: Array, random: np.random.Generator, reach: float) -> Array:
    directions = list(random.permutation(np.eye(len(point))))
    score = lists.score(point)
    for _ in range(_MOST_ROUNDS):
        origin, gains = point, []
        for direction in directions:
            step, found = line_search(lists, point, direction, reach)
            gains.append(found - score if found > score + _LEAST_GAIN else 0.0)
            if gains[-1]:
                point, score = point + step * direction, found
        if not any(gains):
            break
        # The round's net move replaces the direction that it mostly consists of.
        del directions[int(np.argmax(gains))]
        directions.insert(0, (point - origin) / np.linalg.norm(point - origin))
    return point


def line_search(lists: NBestLists, point: Array, direction: Array, reach: float = np.inf) -> tuple[float, float]:
    """The step along the direction that scores best, and its score. The score changes only where a winner does."""
    starts = np.asarray(lists.starts, np.int64)
    leftmost, steps, losers, winners = _crossings(lists.features @ point, lists.features @ direction, starts)
    order = np.argsort(steps, kind="stable")
    changes = lists.statistics[winners[order]] - lists.statistics[losers[order]]
    totals = np.cumsum(np.vstack([lists.statistics[leftmost].sum(axis=0), changes]), axis=0)
    outside = np.abs(steps).max(initial=0) + 1
    bounds = np.clip(np.concatenate([[-outside], steps[order], [outside]]), -reach, reach)
    middles = (bounds[:-1] + bounds[1:]) / 2
    scores = np.where(np.diff(bounds) > 1e-9, lists.metric(totals), -np.inf)
    best = np.lexsort((np.abs(middles), -scores))[0]
    return float(middles[best]), float(scores[best])


@kernel
def _crossings(heights: Array, slopes: Array, starts: Array) -> tuple[Array, Array, Array, Array]:
    """Walk each segment's upper envelope. Return its first winner, then each step with its loser and winner."""
    leftmost = starts[:-1].copy()
    steps, losers, winners = np.empty(len(heights)), np.empty(len(heights), np.int64), np.empty(len(heights), np.int64)
    count = 0
    for segment in range(len(leftmost)):
        winner = starts[segment]
        for index in range(starts[segment], starts[segment + 1]):
            lead = slopes[winner] - slopes[index]
            if lead > 1e-12 or (lead >= -1e-12 and heights[index] > heights[winner]):
                winner = index
        leftmost[segment] = winner
        while True:
            step, heir = np.inf, -1
            for index in range(starts[segment], starts[segment + 1]):
                if slopes[index] > slopes[winner] + 1e-12:
                    crossing = (heights[winner] - heights[index]) / (slopes[index] - slopes[winner])
                    if crossing < step:
                        step, heir = crossing, index
            if heir < 0:
                break
            steps[count], losers[count], winners[count] = step, winner, heir
            count, winner = count + 1, heir
    return leftmost, steps[:count], losers[:count], winners[:count]
