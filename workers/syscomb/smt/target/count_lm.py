"""A count-based language model: raw n-gram frequencies, interpolated with weights fitted to held-out text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from syscomb.jit import Array
from syscomb.smt.ragged import Ragged, find_sorted, values_at
from syscomb.smt.tables.extract import MULTIPLIER
from syscomb.smt.target.lms import fit_mixture

_ORDER = 5


class CountModel(NamedTuple):
    keys: Array  # sorted hashes of the n-grams of all orders
    frequencies: Array  # of the last word after the others
    shares: list[float]  # of a uniform distribution, and then of each order
    vocabulary: int

    def _probabilities(self, sentences: Ragged) -> Array:
        columns = [np.full(len(sentences.values), 1 / self.vocabulary)]
        for _, ngrams in _hashes(sentences):
            distinct, places = np.unique(ngrams, return_inverse=True)
            columns.append(values_at(self.frequencies, find_sorted(self.keys, distinct), 0)[places])
        return np.stack(columns, axis=1)

    def scores(self, sentences: Ragged) -> Array:
        return sentences.sums(np.log10(self._probabilities(sentences) @ self.shares))


def _hashes(sentences: Ragged) -> Iterator[tuple[Array, Array]]:
    """Order by order, for each word, the hash of its context and that of its n-gram."""
    contexts, positions = np.zeros(len(sentences.values), np.int64), sentences.positions
    for distance in range(1, _ORDER + 1):
        yield contexts, (contexts ^ contexts >> 29) + sentences.values
        earlier = np.where(positions >= distance, np.roll(sentences.values, distance), -1)
        contexts = ((contexts ^ contexts >> 29) + earlier + 2) * MULTIPLIER


def train_count_model(text: Ragged, held_out: Ragged) -> CountModel:
    keys, frequencies = [], []
    for contexts, ngrams in _hashes(text):
        distinct, first, counts = np.unique(ngrams, return_index=True, return_counts=True)
        _, same_context = np.unique(contexts[first], return_inverse=True)
        keys.append(distinct)
        frequencies.append((counts / np.bincount(same_context, counts)[same_context]).astype(np.float32))
    order = np.argsort(joined := np.concatenate(keys))
    model = CountModel(joined[order], np.concatenate(frequencies)[order], [], len(keys[0]) + 1)
    return model._replace(shares=fit_mixture(model._probabilities(held_out)))
