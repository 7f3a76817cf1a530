"""Fits engine weights, the vote curve and word biases by the likelihood of the references' n-grams.

A corpus has a few hundred labelled n-grams per segment, so this needs far fewer references than a search for BLEU.
An engine that copies another explains nothing more, and the two come to share one weight.
"""

import numpy as np
from scipy.optimize import minimize

from syscomb.combiner.features.agreement import CURVE_TERMS, curve_terms
from syscomb.combiner.network.tables import ORDERS, Segments
from syscomb.combiner.network.weights import set_priors
from syscomb.core.profile import Engine, Lists, Profile
from syscomb.jit import Array, kernel
from syscomb.jit.bits import lowest_bit, without_lowest
from syscomb.jit.tables import Table
from syscomb.tuning.examples import Example, Examples

# Penalties on squared distances, in units of log likelihood.
_ENGINE_PULL = 8.0  # log weights, towards equal
_ORDER_PULL = 20.0  # an engine's log weight for one order, towards its own mean
_CURVE_PULL = 1.0
_BIAS_PULL = 40.0
_LISTS_PULL = 2.0
_SILENT = -20.0  # a log weight
_MOST_EXAMPLES = 600_000
_LEAST_BIAS = 0.01


def calibrate(base: Profile, examples: Examples, training: Array, random: np.random.Generator) -> Profile:
    """Fit on the segments that `training` marks."""
    ngrams = examples.ngrams[training[examples.ngrams["segment"]]]
    weight = max(1.0, len(ngrams) / _MOST_EXAMPLES)
    ngrams = ngrams[random.random(len(ngrams)) * weight < 1]
    problem = _Problem(base, examples, ngrams, weight)
    found = minimize(
        problem.loss,
        np.zeros(len(problem.start)),
        jac=True,
        method="L-BFGS-B",
        bounds=problem.bounds,
        options={"maxiter": 60, "ftol": 2e-6},
    )
    shared, by_order, curve, lists, bias = problem.unpack(found.x)
    weights = np.exp(shared[:, None] + by_order.reshape(-1, ORDERS))
    weights /= weights.mean(axis=0)
    weights[problem.useless_engines(found.x)] = 0
    decay, within, across = (lists / problem.list_scales).tolist()
    return base.but(
        engines={
            name: Engine(agreement=_rounded(weight), votes=0)
            for name, weight in zip(base.engines, weights, strict=True)
        },
        curve=[_rounded(terms) for terms in curve.reshape(ORDERS, CURVE_TERMS)],
        lists=Lists(
            rank_decay=round(min(max(decay, 0), 10), 4), score_within_engine=within, score_across_engines=across
        ),
        word_bias={
            word: round(value, 3)
            for word, value in sorted(zip(examples.vocabulary, bias.tolist(), strict=True))
            if abs(value) >= _LEAST_BIAS
        },
    )


def _rounded(values: Array) -> tuple[float, float, float, float]:
    first, second, third, fourth = np.round(values, 4).tolist()
    return first, second, third, fourth


class _Problem:
    """The parameters in one vector. L-BFGS moves in steps scaled to each one's rough certainty."""

    def __init__(self, base: Profile, examples: Examples, ngrams: Table[Example], weight: float) -> None:
        self._ngrams, self._weight, self._segments, self._hyps = ngrams, weight, examples.segments, examples.hyps.copy()
        engines, words = len(base.engines), len(examples.vocabulary)
        sizes = [engines, engines * ORDERS, ORDERS * CURVE_TERMS, 3, words]
        self._cuts = np.cumsum(sizes)[:-1]
        self.start = np.concatenate(
            [np.zeros(engines * (1 + ORDERS)), np.ravel(base.curve), [1, 0, 0], np.zeros(words)]
        )
        self._pull = np.repeat([_ENGINE_PULL, _ORDER_PULL, _CURVE_PULL, _LISTS_PULL, _BIAS_PULL], sizes)
        total = weight * len(ngrams)
        uses = weight * np.bincount(ngrams["words"].ravel() + 1, minlength=words + 1)[1:]
        curvature = np.repeat([total / 400 / engines, total / 1600 / engines, total / 200, total / 2000, 0], sizes)
        curvature[len(curvature) - words :] = 0.15 * uses
        self._steps = (2 * self._pull + curvature) ** -0.5
        self.bounds = [(-8 / step, 8 / step) for step in self._steps]
        self.list_scales = np.array([1.0, *_score_spreads(examples)])

    def unpack(self, point: Array) -> list[Array]:
        return np.split(self.start + point * self._steps, self._cuts)

    def useless_engines(self, point: Array) -> list[int]:
        """Those without which the references are explained no worse, tried from the lightest up."""
        point, useless = point.copy(), []
        loss = self._data_loss(point)[0]
        for engine in np.argsort(self.unpack(point)[0])[:-2].tolist():
            without = point.copy()
            without[engine] = _SILENT / self._steps[engine]
            if (loss_without := self._data_loss(without)[0]) <= loss:
                point, loss = without, loss_without
                useless.append(engine)
        return useless

    def _priors(self, lists: Array) -> Array:
        set_priors(self._segments, self._hyps, *(lists / self.list_scales))
        return self._hyps["prior"].copy()

    def loss(self, point: Array) -> tuple[float, Array]:
        loss, gradient = self._data_loss(point)
        distance = point * self._steps
        return loss + float(self._pull @ distance**2), (gradient + 2 * self._pull * distance) * self._steps

    def _data_loss(self, point: Array) -> tuple[float, Array]:
        shared, by_order, curve, lists, bias = self.unpack(point)
        priors, engine = self._priors(lists), self._hyps["engine"]
        weights = np.exp(shared[:, None] + by_order.reshape(-1, ORDERS))[engine] * priors[:, None]
        loss, by_hyp, by_curve, by_word = _log_loss(
            self._ngrams, self._segments, weights, curve.reshape(ORDERS, -1), bias
        )
        by_engine = np.stack([np.bincount(engine, column, len(shared)) for column in by_hyp.T], axis=1)
        by_lists = [
            by_hyp.sum(axis=1) @ np.log(self._priors(lists + nudge) / priors) / 1e-4 for nudge in 1e-4 * np.eye(3)
        ]
        gradient = np.concatenate([by_engine.sum(axis=1), by_engine.ravel(), by_curve.ravel(), by_lists, by_word])
        return self._weight * loss, self._weight * gradient


def _score_spreads(examples: Examples) -> tuple[float, float]:
    """How far scores typically lie apart, within an engine's list and between engines' best."""
    within: list[float] = []
    across: list[float] = []
    scored = np.isfinite(examples.hyps["score"]).any()
    for first, end in examples.segments[["first_hyp", "end_hyp"]].tolist() if scored else ():
        hyps = [hyp for hyp in examples.hyps[first:end][["bit", "rank", "score"]].tolist() if np.isfinite(hyp[2])]
        tops = {bit: score for bit, rank, score in hyps if rank == 0}
        within += [score - tops[bit] for bit, rank, score in hyps if rank and bit in tops]
        across += [score - sum(tops.values()) / len(tops) for score in tops.values()]
    inner, outer = (max(float(np.sqrt(np.mean(np.square(gaps or [1.0])))), 1e-5) for gaps in (within, across))
    return inner, outer


@kernel
def _log_loss(
    ngrams: Table[Example], segments: Segments, weights: Array, curve: Array, bias: Array
) -> tuple[float, Array, Array, Array]:
    """The loss, and its gradients in the hypotheses' log weights [hypotheses, ORDERS], the curve and the biases."""
    shares = np.zeros_like(weights)
    for segment in segments:
        for order in range(ORDERS):
            total = 1e-300
            for index in range(segment.first_hyp, segment.end_hyp):
                shares[index, order] = weights[index, order] * (segment.voters >> (index - segment.first_hyp) & 1)
                total += shares[index, order]
            for index in range(segment.first_hyp, segment.end_hyp):
                shares[index, order] /= total

    loss, likelihood = 0.0, 1.0
    by_share, by_curve, by_word = np.zeros_like(weights), np.zeros_like(curve), np.zeros_like(bias)
    for ngram in ngrams:
        first, order, vote, hyps = segments[ngram.segment].first_hyp, ngram.order, 1e-12, ngram.hyps
        while hyps:
            vote += shares[first + lowest_bit(hyps), order]
            hyps = without_lowest(hyps)
        terms, odds = curve_terms(vote), 0.0
        for term in range(CURVE_TERMS):
            odds += curve[order, term] * terms[term]
        for back in range(order + 1):
            odds += bias[ngram.words[back]] if ngram.words[back] >= 0 else 0.0
        probability = 1 / (1 + np.exp(-min(max(odds, -30.0), 30.0)))
        likelihood *= probability if ngram.found else 1 - probability
        if likelihood < 1e-200:  # one logarithm serves many examples
            loss, likelihood = loss - np.log(likelihood), 1.0
        error = probability - ngram.found
        for term in range(CURVE_TERMS):
            by_curve[order, term] += error * terms[term]
        for back in range(order + 1):
            if ngram.words[back] >= 0:
                by_word[ngram.words[back]] += error
        slope = curve[order, 1] + (curve[order, 2] * terms[2] / 2 + 4 * curve[order, 3] * terms[3]) / vote
        hyps = ngram.hyps
        while hyps:
            by_share[first + lowest_bit(hyps), order] += error * slope
            hyps = without_lowest(hyps)

    for segment in segments:
        for order in range(ORDERS):
            mean = 0.0
            for index in range(segment.first_hyp, segment.end_hyp):
                mean += by_share[index, order] * shares[index, order]
            for index in range(segment.first_hyp, segment.end_hyp):
                by_share[index, order] = (by_share[index, order] - mean) * shares[index, order]
    return loss - np.log(likelihood), by_share, by_curve, by_word
