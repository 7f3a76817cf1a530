"""Word classes, for class-based language models: words that keep the same company share one."""

from typing import NamedTuple

import numpy as np

from syscomb.jit import Array
from syscomb.smt.bitext import Text

_CLASSES = 300
_OWN_CLASS = 100  # the commonest words
_CONTEXT_WORDS = 2000
_DIMENSIONS = 64


class WordClasses(NamedTuple):
    classes: Array  # of each word
    emissions: Array  # log10 probability of each word, given its class


def cluster(text: Text) -> WordClasses:
    """K-means over the main components of each word's left and right neighbours."""
    from scipy import sparse
    from sklearn.cluster import MiniBatchKMeans
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    words = text.sentences.values
    counts = np.bincount(words, minlength=len(text.words))
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    classes = ranks.copy()
    if len(counts) > 2 * _CLASSES:
        contexts = np.minimum(ranks[words], _CONTEXT_WORDS)
        cells = (
            np.concatenate([words[1:], words[:-1]]),
            np.concatenate([contexts[:-1], contexts[1:] + _CONTEXT_WORDS + 1]),
        )
        neighbours = sparse.csr_matrix((np.ones(len(cells[0]), np.float32), cells))
        left, scales, _ = randomized_svd(normalize(neighbours.sqrt()), _DIMENSIONS, random_state=0)
        shared = ranks >= _OWN_CLASS
        means = MiniBatchKMeans(_CLASSES - _OWN_CLASS, batch_size=4096, random_state=0)
        vectors = normalize(left * np.sqrt(scales))[shared]
        classes[shared] = _OWN_CLASS + means.fit_predict(vectors, sample_weight=np.sqrt(counts[shared]))
    return WordClasses(classes.astype(np.int32), np.log10(counts / np.bincount(classes, counts)[classes]))
