"""The expectation step of IBM models 1 and 2 and of the HMM.

A model makes each word of one sentence ("made") from a word of the other ("given"), or from nothing.
"""

from typing import NamedTuple

import numpy as np

from syscomb.jit import Array, inner_kernel, kernel
from syscomb.smt.ragged import Ragged

IBM1, IBM2, HMM = range(3)
REACH = 8  # longer jumps, and offsets from the diagonal, share the end buckets
BUCKETS = 2 * REACH + 1
_NULL = 0.15  # the prior probability of coming from no word
_SURE = 0.4  # a word whose likeliest origin has less posterior than this stays unlinked
_NEGLIGIBLE = 1e-4  # smaller posteriors are not worth a visit to memory


class Parameters(NamedTuple):
    """A model's probabilities, or their expected counts."""

    pairs: Array  # float32 [co-occurring pairs]: made word, given the other
    nulls: Array  # float32 [made vocabulary]
    jumps: Array  # float64 [given vocabulary + 1, BUCKETS], or one row for all; the last row serves the start


@inner_kernel
def _bucket(distance: int) -> int:
    return min(max(distance, -REACH), REACH) + REACH


@inner_kernel
def _spread(weights: Array, origin: int, row: Array) -> None:
    """Fill `row` with the probability of each position, seen from `origin`."""
    total = 0.0
    for position in range(len(row)):
        distance = position - origin
        sharers = origin - REACH + 1 if distance <= -REACH else len(row) - origin - REACH if distance >= REACH else 1
        row[position] = weights[_bucket(distance)] / sharers
        total += row[position]
    for position in range(len(row)):
        row[position] *= (1 - _NULL) / total


@kernel
def _ibm(kind: int, emitted: Array, nulls: Array, jumps: Array, jump_counts: Array) -> float:
    """Turn emitted [made, given] and nulls [made] into posteriors in place, and return the log likelihood."""
    made, given = emitted.shape
    prior = np.full(given, (1 - _NULL) / given)
    likelihood = 0.0
    for j in range(made):
        diagonal = (2 * j + 1) * given // (2 * made)
        if kind == IBM2:
            _spread(jumps[-1], diagonal, prior)
        total = nulls[j] * _NULL
        for i in range(given):
            emitted[j, i] *= prior[i]
            total += emitted[j, i]
        nulls[j] *= _NULL / total
        for i in range(given):
            emitted[j, i] /= total
        for i in range(given if kind == IBM2 else 0):
            jump_counts[-1, _bucket(i - diagonal)] += emitted[j, i]
        likelihood += np.log(total)
    return likelihood


@inner_kernel
def _add_product(total: Array, vector: Array, matrix: Array) -> None:
    """total += vector @ matrix, four rows at a time: the arrays are too small for BLAS to pay."""
    whole = len(vector) // 4 * 4
    for row in range(0, whole, 4):
        a, b, c, d = vector[row], vector[row + 1], vector[row + 2], vector[row + 3]
        for at in range(len(total)):
            total[at] += (
                a * matrix[row, at] + b * matrix[row + 1, at] + c * matrix[row + 2, at] + d * matrix[row + 3, at]
            )
    for row in range(whole, len(vector)):
        for at in range(len(total)):
            total[at] += vector[row] * matrix[row, at]


@kernel
def _hmm(words: Array, emitted: Array, nulls: Array, jumps: Array, jump_counts: Array, backward: bool) -> float:
    """Like `_ibm`, by the forward-backward algorithm. A null state remembers the last position.

    Origin 0 is the start of the sentence, and origin k the word at position k - 1.
    """
    made, given = emitted.shape
    rows = np.full(given + 1, len(jumps) - 1)
    moves = np.empty((given + 1, given))
    for origin in range(given + 1):
        if origin and len(jumps) > 1:
            rows[origin] = words[origin - 1]
        _spread(jumps[rows[origin]], origin - 1, moves[origin])
    forward = np.zeros((made + 1, given + 1))
    forward[0, 0] = 1
    arrived = np.zeros((made, given))
    likelihood = 0.0
    for j in range(made):
        _add_product(arrived[j], forward[j], moves)
        total = nulls[j] * _NULL
        for i in range(given):
            total += arrived[j, i] * emitted[j, i]
        nulls[j] *= _NULL / total
        for origin in range(given + 1):
            forward[j + 1, origin] = nulls[j] * forward[j, origin]
        for i in range(given):
            emitted[j, i] /= total
            forward[j + 1, i + 1] += arrived[j, i] * emitted[j, i]
        likelihood += np.log(total)
    if not backward:
        return likelihood

    arrivals = moves.T.copy()
    later = np.ones(given + 1)
    for j in range(made - 1, -1, -1):
        for i in range(given):
            emitted[j, i] *= later[i + 1]
        stayed = 0.0
        for origin in range(given + 1):
            later[origin] *= nulls[j]
            stayed += forward[j, origin] * later[origin]
        nulls[j] = stayed
        _add_product(later, emitted[j], arrivals)
    departures, taken = forward[:made].T.copy(), np.zeros((given + 1, given))
    for origin in range(given + 1):
        _add_product(taken[origin], departures[origin], emitted)
        for i in range(given):
            jump_counts[rows[origin], _bucket(i - origin + 1)] += taken[origin, i] * moves[origin, i]
    emitted *= arrived
    return likelihood


@kernel
def expect(
    kind: int,
    given: Ragged,
    made: Ragged,
    cells: Array,
    given_is_source: bool,
    model: Parameters,
    counts: Parameters,
    origins: Array,
) -> Array:
    """Return each pair's log likelihood. Unless `origins` is empty, add to the counts and note each word's origin.

    `cells` holds an index into `model.pairs` for every target word and, within that, every source word.
    """
    likelihoods = np.zeros(len(given.starts) - 1)
    cell = 0
    for pair in range(len(likelihoods)):
        words = given.values[given.starts[pair] : given.starts[pair + 1]]
        first, length = made.starts[pair], made.starts[pair + 1] - made.starts[pair]
        if not len(words):
            continue
        made_stride, given_stride = (len(words), 1) if given_is_source else (1, length)
        emitted, nulls = np.empty((length, len(words))), np.empty(length)
        for j in range(length):
            nulls[j] = model.nulls[made.values[first + j]]
            for i in range(len(words)):
                emitted[j, i] = model.pairs[cells[cell + j * made_stride + i * given_stride]]
        if kind == HMM:
            likelihoods[pair] = _hmm(words, emitted, nulls, model.jumps, counts.jumps, len(origins) > 0)
        else:
            likelihoods[pair] = _ibm(kind, emitted, nulls, model.jumps, counts.jumps)
        for j in range(length if len(origins) else 0):
            counts.nulls[made.values[first + j]] += nulls[j]
            origins[first + j], best = -1, _SURE
            for i in range(len(words)):
                if emitted[j, i] > _NEGLIGIBLE:
                    counts.pairs[cells[cell + j * made_stride + i * given_stride]] += emitted[j, i]
                if emitted[j, i] > best:
                    origins[first + j], best = i, emitted[j, i]
        cell += length * len(words)
    return likelihoods
