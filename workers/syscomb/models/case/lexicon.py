"""Learns a lexicon from cased text: each word's habit, class, mixed spelling and source cues."""

from collections import Counter

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from syscomb.jit import Array
from syscomb.models.case.features import (
    CLASSES,
    LETTER_WEIGHTS,
    UNSEEN,
    Attributes,
    CaseLexicon,
    class_by_look,
    letter_features,
)
from syscomb.models.case.pieces import LOWER, MIXED, TAGS, TITLE, Pieces, has_case, source_words, word_of

_FORCED = TAGS  # a fifth count: where a sentence starts, a capital says nothing about the word

_PASSAGE_SENTENCES = 100  # about one document
_SHARE_EDGES = (0.002, 0.02, 0.08, 0.2, 0.4, 0.6, 0.8, 0.95)  # of a word's uses that are not lower case
_COUNT_EDGES = (2, 4, 12, 60)
_SHARES, _COUNTS = len(_SHARE_EDGES) + 1, len(_COUNT_EDGES) + 1

_CLASS_MIN_COUNT = 8
_CONTEXT_WORDS = 1000
_DIMENSIONS = 48
_LOOK_MIN_WORDS = 20  # names, and other words

_CUE_MIN_COUNT = 4
_CUE_MIN_DICE = 0.2


def learn_lexicon(pieces: Pieces, attributes: Attributes, tags: Array) -> CaseLexicon:
    """Also gives `attributes` the values to train on: for each passage, those that the other passages would give.

    So the classifier meets unseen and misleading words as often as it will in new text.
    """
    ids, words = attributes.ids, attributes.words
    kinds = np.where((attributes.values["opens"] > 0) & (tags == TITLE), _FORCED, tags)
    counts = _tally(ids, kinds, len(words))
    classes = _induce_classes(ids, counts.sum(axis=1))
    passages = attributes.sentences // min(_PASSAGE_SENTENCES, len(pieces.sources) // 50 + 1)
    uses, use_ids = np.unique(passages.astype(np.int64) * len(words) + ids, return_inverse=True)
    elsewhere = counts[uses % len(words)] - _tally(use_ids, kinds, len(uses))
    letters, looks = _learn_looks(words, counts)
    classed = (elsewhere.sum(axis=1) >= _CLASS_MIN_COUNT)[use_ids] & (classes != UNSEEN)[ids]
    cues = _find_cues(pieces, attributes, kinds, counts)
    attributes.look_up(_habits(elsewhere)[use_ids], np.where(classed, classes[ids], looks[ids]), cues)
    spellings = list(pieces.spellings)
    rarest_first = reversed(Counter(np.asarray(pieces.ids)[tags == MIXED].tolist()).most_common())
    mixed = {word_of(spellings[index]): spellings[index] for index, _ in rarest_first}
    indices = {word: index for index, word in enumerate(words)}
    return CaseLexicon(indices, _habits(counts), classes, letters, mixed, cues)


def is_plainly_lower(habits: Array) -> Array:
    """Which habits belong to common words that have a capital once in a hundred uses, or less."""
    return np.isin(habits, _habits(np.array([[20, 0, 0, 0, 0], [100, 0, 0, 0, 0], [99, 1, 0, 0, 0]])))


def _tally(ids: Array, kinds: Array, size: int) -> Array:
    """[size, TAGS + 1]"""
    cells = ids.astype(np.int64) * (TAGS + 1) + kinds
    return np.bincount(cells, minlength=size * (TAGS + 1)).astype(np.int32).reshape(size, TAGS + 1)


def _habits(counts: Array) -> Array:
    """One number for how often a word is seen, how often it has capitals, and which."""
    free = counts[:, :TAGS].sum(axis=1)
    share = np.digitize(1 - counts[:, LOWER] / np.maximum(free, 1), _SHARE_EDGES)
    capitals = np.where(share > 0, counts[:, TITLE:TAGS].argmax(axis=1), 0)
    seen = (capitals * _SHARES + share) * _COUNTS + np.digitize(free, _COUNT_EDGES)
    only_forced = np.digitize(counts[:, _FORCED], (1, *_COUNT_EDGES))  # UNSEEN if never
    return np.where(free > 0, 1 + _COUNTS + seen, only_forced).astype(np.uint8)


def _induce_classes(ids: Array, counts: Array) -> Array:
    """Cluster words by their neighbours. The classes follow parts of speech and kinds of name, in any language."""
    classes = np.full(len(counts), UNSEEN, np.uint8)
    members = np.flatnonzero(counts >= _CLASS_MIN_COUNT)
    if len(members) < 2 * _DIMENSIONS:
        return classes
    contexts = np.argsort(-counts, kind="stable")[:_CONTEXT_WORDS]
    pairs = sparse.csr_array((np.ones(len(ids) - 1, np.float32), (ids[:-1], ids[1:])), shape=(len(counts),) * 2)
    neighbours = sparse.hstack([normalize(side[members][:, contexts].sqrt()) for side in (pairs, pairs.T.tocsr())])
    left, strengths, _ = randomized_svd(neighbours.tocsr(), _DIMENSIONS, random_state=0)
    clusters = KMeans(min(CLASSES, len(members) // 8), n_init=1, random_state=0)
    classes[members] = 1 + clusters.fit_predict(normalize(left * np.sqrt(strengths)))
    return classes


def _learn_looks(words: list[str], counts: Array) -> tuple[Array, Array]:
    """Learn from their letters which words are names.

    Returns the weights, and each word's class by its look as a model that never saw the word would give it.
    """
    free = counts[:, :TAGS].sum(axis=1)
    known = np.flatnonzero((free > 0) & np.array(list(map(has_case, words))))
    is_name = 2 * counts[known, LOWER] < free[known]
    if np.bincount(is_name, minlength=2).min() < _LOOK_MIN_WORDS:
        return np.zeros(LETTER_WEIGHTS, np.float16), class_by_look(np.zeros(len(words)))
    rows = list(map(letter_features, words))
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    runs = np.concatenate(rows, dtype=np.int32)
    features = sparse.csr_array((np.ones(len(runs)), runs, starts), (len(words), LETTER_WEIGHTS))
    features.sum_duplicates()
    learner = LogisticRegression(C=0.2, solver="liblinear", dual=True, fit_intercept=False, tol=0.1, random_state=0)
    log_odds = learner.fit(features[known], is_name).decision_function(features)
    log_odds[known] = cross_val_predict(learner, features[known], is_name, method="decision_function")
    return learner.coef_[0].astype(np.float16), class_by_look(log_odds)


def _find_cues(pieces: Pieces, attributes: Attributes, kinds: Array, counts: Array) -> dict[str, list[str]]:
    """For each spelling of a word that has several, the source word that goes with it best by Dice's coefficient."""
    vocabulary: dict[str, int] = {}
    rows = [[vocabulary.setdefault(word, len(vocabulary)) for word in source_words(text)] for text in pieces.sources]
    if not vocabulary:
        return {}
    lengths = np.array(list(map(len, rows)))
    sources = _incidence(np.repeat(np.arange(len(rows)), lengths), np.concatenate(rows), (len(rows), len(vocabulary)))
    ambiguous = (counts[:, :TAGS] >= _CUE_MIN_COUNT).sum(axis=1) > 1
    uses = np.flatnonzero(ambiguous[attributes.ids] & (kinds != _FORCED) & (lengths > 0)[attributes.sentences])
    spellings = _incidence(
        attributes.ids[uses] * TAGS + kinds[uses], attributes.sentences[uses], (len(counts) * TAGS, len(rows))
    )
    together = (spellings @ sources).tocoo()
    dice = 2 * together.data / (spellings.sum(axis=1)[together.row] + sources.sum(axis=0)[together.col])
    good = np.flatnonzero((together.data >= _CUE_MIN_COUNT) & (dice >= _CUE_MIN_DICE))
    good = good[np.argsort(dice[good], kind="stable")]
    names = list(vocabulary)
    cues: dict[str, list[str]] = {}
    for spelling, cue in dict(zip(together.row[good].tolist(), together.col[good].tolist(), strict=True)).items():
        cues.setdefault(attributes.words[spelling // TAGS], []).append(names[cue])
    return cues


def _incidence(rows: Array, columns: Array, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns.astype(np.int64))), shape=shape).sign()
