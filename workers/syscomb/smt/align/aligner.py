"""Training the alignment models by EM, in both directions."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from syscomb.jit import Array, kernel
from syscomb.smt.align.links import LinkedCorpus, grow_diag_final
from syscomb.smt.align.models import BUCKETS, HMM, IBM1, IBM2, Parameters, expect
from syscomb.smt.bitext import Bitext
from syscomb.smt.ragged import Ragged, find_sorted, values_at

# Each model starts from the last one's word probabilities. "wdhmm" has word-dependent jumps (He 2007).
_SCHEDULE = {"ibm1": (IBM1, 4), "ibm2": (IBM2, 3), "hmm": (HMM, 4), "wdhmm": (HMM, 2)}
_JUMP_PRIOR = 200.0  # jumps that a word must have made before its own count as much as everyone's
_UNSEEN_MASS = 3.0  # added to each given word's count, so that rare words do not collect stray links (Moore 2004)
_KEPT = 1e-3  # pairs that are less likely in both directions are not stored
FLOOR = 1e-7


class Alignment(NamedTuple):
    """What training leaves. Index 0 is the direction that makes target words, and index 1 the other."""

    ibm2: Ragged  # links
    hmm: Ragged
    wdhmm: Ragged
    pairs: Array  # sorted keys
    probabilities: Array  # float32 [2, pairs]
    source_nulls: Array
    target_nulls: Array
    diagonals: Array  # [2, 1, BUCKETS], of IBM 2
    jumps: Array  # [2, 1, BUCKETS], of the HMM
    likelihoods: list[dict[str, list[float]]]  # per direction and model, each round's log likelihood per word

    def aligned(self, bitext: Bitext, model: str) -> LinkedCorpus:
        return LinkedCorpus(bitext.source, bitext.target, getattr(self, model), bitext.heads)

    def lookup(self, source: Array, target: Array) -> list[Array]:
        """Both directions' probabilities for these word pairs."""
        found = find_sorted(self.pairs, pair_keys(source, target))
        return [values_at(direction, found, FLOOR).astype(np.float32) for direction in self.probabilities]


def pair_keys(source: Array, target: Array) -> Array:
    return source.astype(np.int64) << 32 | target


def pair_words(keys: Array) -> tuple[Array, Array]:
    return (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32)


@kernel
def _number_pairs(source: Ragged, target: Ragged, owners: Array, by_word: Array, cell_starts: Array) -> tuple:
    """Number the co-occurring pairs, taking the source tokens word by word. Returns the cells and the pairs' keys."""
    cells = np.empty(cell_starts[-1], np.int32)
    keys = np.empty(cell_starts[-1], np.int64)  # only the pages that are used take memory
    numbers = np.full(target.values.max() + 1, -1)
    count, first, word = 0, 0, -1
    for token in by_word:
        if source.values[token] != word:
            word, first = source.values[token], count
        pair = owners[token]
        cell = cell_starts[pair] + token - source.starts[pair]
        for other in target.values[target.starts[pair] : target.starts[pair + 1]]:
            if numbers[other] < first:
                numbers[other], keys[count] = count, np.int64(word) << 32 | other
                count += 1
            cells[cell] = numbers[other]
            cell += source.starts[pair + 1] - source.starts[pair]
    return cells, keys[:count].copy()


class _Direction:
    def __init__(self, given: Ragged, made: Ragged, cells: Array, given_words: Array, given_is_source: bool) -> None:
        self._data = given, made, cells, given_is_source
        self._given_words = given_words  # of each pair
        self._made = made
        self._vocabulary = int(made.values.max()) + 1
        uniform = 1 / self._vocabulary
        self.model = Parameters(
            np.full(len(given_words), uniform, np.float32),
            np.full(self._vocabulary, uniform, np.float32),
            np.ones((1, BUCKETS)),
        )
        self.likelihoods: dict[str, list[float]] = {}
        self.jumps: dict[str, Array] = {}

    def train_round(self, name: str) -> Ragged:
        """One round of EM. Returns the made words' origins."""
        if name not in self.likelihoods:
            rows = int(self._given_words.max()) + 2 if name == "wdhmm" else 1
            self.model = self.model._replace(jumps=np.repeat(self.model.jumps, rows, axis=0))
        counts = Parameters(*(np.zeros_like(values) for values in self.model))
        origins = np.empty(len(self._made.values), np.int8)
        likelihood = expect(_SCHEDULE[name][0], *self._data, self.model, counts, origins).sum()
        self.likelihoods.setdefault(name, []).append(float(likelihood) / len(origins))

        totals = (np.bincount(self._given_words, counts.pairs) + _UNSEEN_MASS).astype(np.float32)
        pairs = (counts.pairs + np.float32(_UNSEEN_MASS / self._vocabulary)) / totals[self._given_words]
        nulls = np.maximum(counts.nulls / counts.nulls.sum(), np.float32(FLOOR))
        pooled = counts.jumps.sum(axis=0, keepdims=True) + 1
        self.jumps[name] = pooled / pooled.sum()
        self.model = Parameters(pairs, nulls, counts.jumps + _JUMP_PRIOR * self.jumps[name])
        return Ragged(origins, self._made.starts)


def align(bitext: Bitext, report: Callable[[int, int], None]) -> Alignment:
    source, target = bitext.source, bitext.target
    cell_starts = np.concatenate([[0], np.cumsum(source.lengths * target.lengths)])
    cells, keys = _number_pairs(source, target, source.owners, np.argsort(source.values, kind="stable"), cell_starts)
    source_words, target_words = pair_words(keys)
    forward = _Direction(source, target, cells, source_words, True)
    backward = _Direction(target, source, cells, target_words, False)
    rounds = [name for name, (_, count) in _SCHEDULE.items() for _ in range(count)]
    origins = {}
    for done, name in enumerate(rounds):
        report(done, len(rounds))
        origins[name] = backward.train_round(name), forward.train_round(name)
    kept = np.flatnonzero(np.maximum(forward.model.pairs, backward.model.pairs) >= _KEPT)
    kept = kept[np.argsort(keys[kept])]
    return Alignment(
        ibm2=grow_diag_final(*origins["ibm2"]),
        hmm=grow_diag_final(*origins["hmm"]),
        wdhmm=grow_diag_final(*origins["wdhmm"]),
        pairs=keys[kept],
        probabilities=np.stack([forward.model.pairs[kept], backward.model.pairs[kept]]),
        source_nulls=backward.model.nulls,
        target_nulls=forward.model.nulls,
        diagonals=np.stack([forward.jumps["ibm2"], backward.jumps["ibm2"]]),
        jumps=np.stack([forward.jumps["hmm"], backward.jumps["hmm"]]),
        likelihoods=[forward.likelihoods, backward.likelihoods],
    )
