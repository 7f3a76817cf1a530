"""Splits a tuning set for validation. A document's segments share its subject and its rater, so they stay together."""

from collections.abc import Sequence

import numpy as np

from syscomb.core.errors import SyscombError
from syscomb.core.records import Segment
from syscomb.jit import Array

FOLDS = 4
_LONGEST_BLOCK = 50


def document_numbers(segments: Sequence[Segment]) -> Array:
    """Counted from 0. Without enough documents to go round, blocks of neighbouring segments stand in for them."""
    if len(segments) < FOLDS:
        raise SyscombError(f"tuning needs at least {FOLDS} segments to validate on, and 200 or more to do well")
    blocks = np.arange(len(segments)) // min(max(len(segments) // (4 * FOLDS), 1), _LONGEST_BLOCK)
    numbers: dict[str | int, int] = {}
    keys = [segment.options.document or block for segment, block in zip(segments, blocks.tolist(), strict=True)]
    documents = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    return documents if len(numbers) >= FOLDS else blocks
