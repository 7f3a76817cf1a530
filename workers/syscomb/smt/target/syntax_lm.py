"""A syntactic language model: an HMM whose hidden states are the words' roles in a dependency tree.

No parser of the target language is needed. A word takes the tag and label of the source word that it is linked to, and
the side on which its head lies in the translation. The commonest words are states of their own.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from syscomb.jit import Array
from syscomb.smt.ragged import Ragged
from syscomb.smt.source.parses import ROOT, Sentence

_OWN_STATE = 48
_ROLES = 79  # rarer roles share one more state with unlinked words


class SyntaxModel(NamedTuple):
    moves: Array  # [states + 1, states + 1]; the last is the sentence's edge
    emissions: Array  # [words + 1, states]; the last is any unknown word

    def scores(self, sentences: Ragged) -> Array:
        """Log10 probabilities, summed over all sequences of roles."""
        beliefs = np.tile(self.moves[-1], (sentences.size, 1))  # about the next state
        scores, lengths = np.zeros(sentences.size), sentences.lengths
        for position in range(lengths.max()):
            rows = np.flatnonzero(lengths > position)
            joint = beliefs[rows, :-1] * self.emissions[sentences.values[sentences.starts[rows] + position]]
            totals = joint.sum(axis=1, keepdims=True)
            scores[rows] += np.log10(totals[:, 0])
            beliefs[rows] = joint / totals @ self.moves[:-1]
        return scores + np.log10(beliefs[:, -1])


def _roles(sentence: Sentence, links: Array, length: int) -> list[tuple | None]:
    roles: list[tuple | None] = [None] * length
    for parse in sentence.parses[:1]:
        places = dict(links.tolist())
        for source, target in links.tolist():
            head = parse.heads[source]
            roles[target] = sentence.tags[source], parse.labels[source], head != ROOT and places.get(head, -1) > target
    return roles


def train_syntax_model(examples: Iterable[tuple[Sentence, Array]], target: Ragged, vocabulary: int) -> SyntaxModel:
    """Each parsed source sentence and its links belong to one row of `target`."""
    ids: dict[tuple | None, int] = {None: 0}
    roles = Ragged.of(
        [ids.setdefault(role, len(ids)) for role in _roles(sentence, links, length)]
        for (sentence, links), length in zip(examples, target.lengths.tolist(), strict=True)
    ).values
    word_ranks = np.argsort(np.argsort(-np.bincount(target.values), kind="stable"))[target.values]
    counts = np.bincount(roles, word_ranks >= _OWN_STATE)
    counts[0] = -1
    role_ranks = np.minimum(np.argsort(np.argsort(-counts, kind="stable")), _ROLES)[roles]
    states = np.where(word_ranks < _OWN_STATE, word_ranks, _OWN_STATE + role_ranks)
    size = _OWN_STATE + _ROLES + 1
    chain = np.insert(states, target.starts, size)
    moves = np.full((size + 1, size + 1), 0.1)
    np.add.at(moves, (chain[:-1], chain[1:]), 1)
    emissions = np.zeros((vocabulary + 1, size))
    np.add.at(emissions, (target.values, states), 1)
    emissions += 0.001
    return SyntaxModel(
        (moves / moves.sum(axis=1, keepdims=True)).astype(np.float32),
        (emissions / emissions.sum(axis=0)).astype(np.float32),
    )
