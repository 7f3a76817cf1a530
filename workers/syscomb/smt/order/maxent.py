"""A two-way maximum-entropy model over hashed features."""

import numpy as np

from syscomb.jit import Array
from syscomb.smt.tables.table import hash_rows

_EPOCHS = 4
_MAX_WEIGHTS = 1 << 21
_PENALTY = 3.0  # the precision of a Gaussian prior on the weights


def feature_hashes(attributes: Array, templates: Array) -> Array:
    """[examples, templates]. A template is a row of columns of `attributes`; it may name one column twice."""
    values = np.empty((len(attributes), len(templates), templates.shape[1] + 1), np.int64)
    values[:, :, 0], values[:, :, 1:] = np.arange(len(templates)), attributes[:, templates]
    return (
        (hash_rows(values.reshape(-1, values.shape[2])) >> 33 & 0x7FFFFFFF).astype(np.int32).reshape(values.shape[:2])
    )


def table_size(hashes: Array) -> int:
    return min(_MAX_WEIGHTS, hashes.size + 1)


def logits(weights: Array, hashes: Array) -> Array:
    return weights[hashes % len(weights)].sum(axis=1)


def fit(columns: Array, labels: Array, size: int) -> Array:
    """The weights of `size` binary features, given those [examples, active] that each example has."""
    from scipy import sparse
    from sklearn.linear_model import SGDClassifier

    if labels.all() or not labels.any():
        return np.zeros(size, np.float32)
    starts = np.arange(0, columns.size + 1, columns.shape[1], dtype=np.int32)
    examples = sparse.csr_matrix(
        (np.ones(columns.size), columns.ravel().astype(np.int32), starts), (len(columns), size)
    )
    classifier = SGDClassifier(
        "log_loss",
        alpha=_PENALTY / max(len(columns), 1000),
        fit_intercept=False,
        learning_rate="constant",
        eta0=0.03,
        average=True,
        max_iter=_EPOCHS,
        tol=None,
        random_state=0,
    )
    return classifier.fit(examples, labels).coef_[0].astype(np.float32)
