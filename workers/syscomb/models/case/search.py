"""Chooses the tags: first by the Markov model alone, then, where it is in doubt, with the language model."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

import numpy as np

from syscomb.jit import Array, kernel
from syscomb.models.case.pieces import LOWER, TAGS

_LM_WEIGHT = 0.6  # per power of ten, against the Markov model's natural logarithms
_DOUBT = 5.0  # a second tag this close to the best is tried with the language model
_MAX_SPAN = 4  # pieces whose tags are tried in every combination

Span = range
Trial = tuple[Span, Sequence[int]]  # neighbouring pieces of one sentence, and tags for them


@kernel
def find_regrets(scores: Array, first: Array) -> Array:
    """[pieces, tag]: how far the best path through a tag falls short of its sentence's best path.

    `scores` is [pieces, previous tag, tag], and `first` marks the pieces that start a sentence.
    """
    forward = np.full((len(scores), TAGS), -np.inf)
    backward = np.zeros((len(scores), TAGS))
    for at in range(len(scores)):
        for tag in range(TAGS):
            if first[at]:
                forward[at, tag] = scores[at, LOWER, tag]
                continue
            for previous in range(TAGS):
                forward[at, tag] = max(forward[at, tag], forward[at - 1, previous] + scores[at, previous, tag])
    for at in range(len(scores) - 1, -1, -1):
        best = -np.inf
        for tag in range(TAGS):
            if at + 1 < len(scores) and not first[at + 1]:
                backward[at, tag] = -np.inf
                for following in range(TAGS):
                    onward = scores[at + 1, tag, following] + backward[at + 1, following]
                    backward[at, tag] = max(backward[at, tag], onward)
            forward[at, tag] += backward[at, tag]
            best = max(best, forward[at, tag])
        for tag in range(TAGS):
            forward[at, tag] = best - forward[at, tag]
    return forward


def choose_tags(scores: Array, first: Array, lm: Callable[[list[int], list[Trial]], Array] | None) -> list[int]:
    """`lm` gives the log10 probability around each trial, with the given tags everywhere else."""
    regrets = find_regrets(scores, first)
    ranked = np.argsort(regrets, axis=1, kind="stable")[:, :2]
    tags: list[int] = ranked[:, 0].tolist()
    doubtful = np.flatnonzero(regrets[np.arange(len(ranked)), ranked[:, 1]] < _DOUBT).tolist()
    trials: list[Trial] = [
        (span, choice) for span in _spans(doubtful, first) for choice in product(*ranked[span].tolist())
    ]
    if not lm or not trials:
        return tags
    best: dict[Span, tuple[float, Sequence[int]]] = {}
    for (span, choice), probability in zip(trials, lm(tags, trials).tolist(), strict=True):
        total = _LM_WEIGHT * probability
        previous = LOWER if first[span.start] else tags[span.start - 1]
        for at, tag in zip(span, choice, strict=True):
            total += scores[at, previous, tag]
            previous = tag
        if span.stop < len(tags) and not first[span.stop]:
            total += scores[span.stop, previous, tags[span.stop]]
        if span not in best or total > best[span][0]:
            best[span] = total, choice
    for span, (_, winner) in best.items():
        tags[span.start : span.stop] = winner
    return tags


def _spans(doubtful: list[int], first: Array) -> Iterator[Span]:
    span = range(0)
    for at in doubtful:
        if span and (at > span.stop or first[at] or len(span) == _MAX_SPAN):
            yield span
            span = range(0)
        span = range(span.start if span else at, at + 1)
    if span:
        yield span
