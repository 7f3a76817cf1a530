"""Tuning an engine for BLEU: decode the tuning text, add to its n-best lists, optimise, and go round again."""

from collections.abc import Callable, Sequence
from itertools import count

import numpy as np

from syscomb.jit import Array
from syscomb.smt.engine import NBest, TrainedEngine
from syscomb.smt.ragged import starts_of
from syscomb.smt.source.offers import KINDS
from syscomb.smt.source.parses import Sentence
from syscomb.smt.weights import start_rescoring_weights
from syscomb.tuning.metrics import bleu
from syscomb.tuning.nbest import NBestLists
from syscomb.tuning.powell import powell
from syscomb.tuning.statistics import References
from syscomb.tuning.xbleu import xbleu

# In each round, every so many sentences are decoded, and no weight moves by more than the step. The lists say nothing
# of distant weights: a little more reward for each word, and the decoder pads its output with "the".
ROUNDS = (4, 0.15), (4, 0.12), (4, 0.1), (2, 0.08), (1, 0.06), (1, 0.04)
_RARE = {*KINDS, "unknown", "mismatch"}  # features that few words have, whose weights may take longer steps
_RARE_STEPS = 5
_RESCORING_STEP = 1.0
_FEWEST = 250  # sentences in a round, if there are as many
_DEPTH = 50
_PULL, _SHARPNESS = 0.1, 4.0  # of expected BLEU
_REACH = 0.01  # of the line search


class _CandidatePool:
    """Every different candidate seen so far, for each sentence."""

    def __init__(self, references: Sequence[Sequence[str]]) -> None:
        self._references = References([[text.lower() for text in texts] for texts in references])
        self._rows: dict[int, dict[tuple[str, bytes], Array]] = {}

    def add(self, sentence: int, found: NBest) -> Array:
        """Returns the uncased BLEU statistics of the first entry."""
        statistics = self._references.bleu([sentence] * len(found.texts), [text.lower() for text in found.texts])
        rows = self._rows.setdefault(sentence, {})
        for text, features, row in zip(
            found.texts, found.features, np.hstack([found.features, statistics]), strict=True
        ):
            rows[text, features.astype(np.float16).tobytes()] = row
        return statistics[0]

    def optimise(self, weights: dict[str, float], step: float) -> dict[str, float]:
        """Expected BLEU finds the region, for it is smooth; the exact line search then settles on a point near by."""
        rows = np.array([row for rows in self._rows.values() for row in rows.values()])
        features, statistics = rows[:, : len(weights)].copy(), rows[:, len(weights) :].copy()
        lists = NBestLists(features, statistics, starts_of(list(map(len, self._rows.values()))))
        start = np.array(list(weights.values()))
        steps = np.array([step * (_RARE_STEPS if name in _RARE else 1) for name in weights])
        bounds = list(zip(start - steps, start + steps, strict=True))
        smooth = xbleu(lists, start, pull=_PULL, sharpness=_SHARPNESS, bounds=bounds)
        best = powell(lists, smooth, reach=_REACH)
        return dict(zip(weights, best.round(5).tolist(), strict=True))


def tune(
    engine: TrainedEngine,
    sentences: Sequence[Sentence],
    references: Sequence[Sequence[str]],
    report: Callable[[int, int], None],
    rounds: Sequence[tuple[int, float]] = ROUNDS,
) -> list[float]:
    """Set the engine's weights, and return the BLEU that each round started with."""
    everything = range(len(sentences))
    samples = [everything[:: max(1, min(stride, len(sentences) // _FEWEST))] for stride, _ in rounds]
    total = sum(map(len, samples)) + len(sentences) * bool(engine.recipe.rescorer)
    done = count()

    def decode(pool: _CandidatePool, sample: range, depth: int) -> float:
        firsts = []
        for index, found in zip(sample, engine.translate((sentences[index] for index in sample), depth), strict=True):
            report(next(done), total)
            firsts.append(pool.add(index, found))
        return round(float(bleu(np.sum(firsts, axis=0))), 2)

    pool, scores = _CandidatePool(references), []
    engine.rescoring_weights = {}
    for sample, (_, step) in zip(samples, rounds, strict=True):
        scores.append(decode(pool, sample, _DEPTH))
        engine.weights = pool.optimise(engine.weights, step)
    if engine.recipe.rescorer:
        pool = _CandidatePool(references)
        engine.rescoring_weights = start_rescoring_weights(engine.recipe.rescorer)
        scores.append(decode(pool, everything, engine.recipe.rescored))
        engine.rescoring_weights = pool.optimise(engine.rescoring_weights, _RESCORING_STEP)
    return scores
