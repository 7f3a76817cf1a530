"""Ridge regression from rows' features to their scores, when any of the scores may be missing."""

import numpy as np

from syscomb.jit import Array

_LINE_VARIANCE = 2.0  # between lines, over that within one: a line's difficulty and its rater move all its scores
_MOST_DEVIATION = 2.0  # standard deviations; a few terrible scores would otherwise decide everything


def line_means(values: Array, lines: Array) -> Array:
    """For each row of [rows, columns], the mean over its line's rows."""
    totals = np.zeros((lines.max(initial=0) + 1, values.shape[1]))
    np.add.at(totals, lines, values)
    return totals[lines] / np.bincount(lines)[lines, None]


def centred(values: Array, lines: Array) -> Array:
    return values - line_means(values, lines)


def spreads(features: Array) -> Array:
    """Of centred features. One that never varies gets an infinite spread, and so no weight."""
    spread = np.sqrt(np.square(features).sum(axis=0) / max(len(features), 1))
    return np.where(spread > 1e-9, spread, np.inf)


def comparable(
    features: Array, scores: Array, lines: Array, training: Array | slice = slice(None)
) -> tuple[Array, Array]:
    """Rated rows' features and scores, less what their line explains. The `training` rows' scores get a spread of 1.

    This is least squares with a random effect for each line, so a line with one score still counts.
    """
    share = 1 - 1 / np.sqrt(1 + _LINE_VARIANCE * np.bincount(lines)[lines, None])
    values = np.column_stack([features, scores - scores[training].sum() / max(len(scores[training]), 1)])
    values -= share * line_means(values, lines)
    target = (values[:, -1:] / spreads(values[training, -1:])).clip(-_MOST_DEVIATION, _MOST_DEVIATION)
    return values[:, :-1], (target / spreads(target[training]))[:, 0]


def ridge(features: Array, target: Array, prior: Array, pull: Array) -> Array:
    """`pull` is, for each weight, how many rows its prior is worth."""
    return np.linalg.solve(features.T @ features + np.diag(pull), features.T @ target + pull * prior)
