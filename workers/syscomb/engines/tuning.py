"""Tuning an engine for BLEU: decode the tuning text, add to its n-best lists, optimise, and go round again."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from syscomb.engines.engine import Engine, NBest
from syscomb.engines.ragged import starts_of
from syscomb.engines.source.parses import Sentence
from syscomb.engines.weights import start_rescoring_weights
from syscomb.jit import Array
from syscomb.tuning.metrics import bleu
from syscomb.tuning.nbest import NBestLists
from syscomb.tuning.powell import powell
from syscomb.tuning.statistics import References
from syscomb.tuning.xbleu import xbleu

ROUNDS = 4
_DEPTH = 60
_PULL, _SHARPNESS = 0.15, 4.0  # of expected BLEU
_REACH = 0.05  # of the line search, as a share of the weights' length


class _Pool:
    """Every different candidate seen so far, for each sentence."""

    def __init__(self, references: Sequence[Sequence[str]]) -> None:
        self._references = References([[text.lower() for text in texts] for texts in references])
        self._rows: list[dict[tuple[str, bytes], Array]] = [{} for _ in references]

    def add(self, lists: Iterable[NBest]) -> float:
        """Returns the uncased BLEU of the lists' first entries."""
        firsts = []
        for index, (rows, found) in enumerate(zip(self._rows, lists, strict=True)):
            statistics = self._references.bleu([index] * len(found.texts), [text.lower() for text in found.texts])
            firsts.append(statistics[0])
            for text, features, counts in zip(found.texts, found.features, statistics, strict=True):
                rows[text, features.astype(np.float16).tobytes()] = np.concatenate([features, counts])
        return float(bleu(np.sum(firsts, axis=0)))

    def optimise(self, weights: dict[str, float]) -> dict[str, float]:
        """Expected BLEU finds the region, for it is smooth; the exact line search then settles on a point near by."""
        rows = np.array([row for rows in self._rows for row in rows.values()])
        features, statistics = rows[:, : len(weights)].copy(), rows[:, len(weights) :].copy()
        lists = NBestLists(features, statistics, starts_of(list(map(len, self._rows))))
        start = np.array(list(weights.values()))
        smooth = xbleu(lists, start, pull=_PULL, sharpness=_SHARPNESS)
        best = powell(lists, smooth, reach=_REACH * float(np.linalg.norm(smooth)))
        return dict(zip(weights, best.round(5).tolist(), strict=True))


def tune(
    engine: Engine,
    sentences: Sequence[Sentence],
    references: Sequence[Sequence[str]],
    report: Callable[[int, int], None],
    rounds: int = ROUNDS,
) -> list[float]:
    """Set the engine's weights, and return the BLEU of each pass over the text."""
    scores: list[float] = []
    total = (rounds + bool(engine.recipe.rescorer)) * len(sentences)

    def decode(pool: _Pool, depth: int) -> None:
        def counted() -> Iterable[Sentence]:
            for done, sentence in enumerate(sentences, len(scores) * len(sentences)):
                report(done, total)
                yield sentence

        scores.append(pool.add(engine.translate(counted(), depth)))

    pool = _Pool(references)
    engine.rescoring_weights = {}
    for _ in range(rounds):
        decode(pool, _DEPTH)
        engine.weights = pool.optimise(engine.weights)
    if engine.recipe.rescorer:
        pool = _Pool(references)
        engine.rescoring_weights = start_rescoring_weights(engine.recipe.rescorer)
        decode(pool, engine.recipe.rescored)
        engine.rescoring_weights = pool.optimise(engine.rescoring_weights)
    return scores
