"""The estimator's vocabulary, in flat arrays: a dict would take five times the memory."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

BEGIN, END, UNKNOWN = 0, 1, 2


class Vocabulary:
    """Numbers words in the order of their first use. Like KenLM, it knows a word by a 64-bit hash."""

    def __init__(self) -> None:
        self.spellings = bytearray()  # each word followed by a space
        self._hashes = np.array([np.iinfo(np.int64).max])  # sorted; Python's hashes end here at the latest
        self._ids = np.zeros(1, np.uint32)  # beside the hashes, as the counts are
        self._counts = np.zeros(1, np.int64)
        self.add([b"<s>", b"</s>", b"<unk>"])

    def __len__(self) -> int:
        return len(self._hashes) - 1

    @property
    def reserved_bytes(self) -> int:
        """The most that any step of training holds for the words."""
        return 2 * len(self.spellings) + 36 * len(self)

    def add(self, words: Sequence[bytes]) -> NDArray[np.uint32]:
        """Count the words and return their numbers."""
        hashes, first, inverse, counts = np.unique(
            np.fromiter(map(hash, words), np.int64, len(words)),
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        places = np.searchsorted(self._hashes, hashes)
        ids = self._ids[places]
        known = self._hashes[places] == hashes
        self._counts[places[known]] += counts[known]
        new = np.flatnonzero(~known)
        by_first_use = new[np.argsort(first[new])]
        ids[by_first_use] = len(self) + np.arange(len(new))
        self.spellings += b"".join([words[index] + b" " for index in first[by_first_use].tolist()])
        self._hashes = np.insert(self._hashes, places[new], hashes[new])
        self._ids = np.insert(self._ids, places[new], ids[new])
        self._counts = np.insert(self._counts, places[new], counts[new])
        return ids[inverse]

    def restricted(self, size: int | None, cutoff: int) -> NDArray[np.uint32]:
        """Map each number to itself, or to UNKNOWN if the word is rare or not among the `size` most frequent."""
        counts = np.zeros(len(self), np.int64)
        counts[self._ids[:-1]] = self._counts[:-1]
        mapping = np.arange(len(self), dtype=np.uint32)
        words, counts = mapping[UNKNOWN + 1 :], counts[UNKNOWN + 1 :]
        words[counts <= cutoff] = UNKNOWN
        if size is not None:
            words[np.argsort(-counts, kind="stable")[size:]] = UNKNOWN
        return mapping
