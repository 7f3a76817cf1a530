"""Rates candidates by how near their sentence vectors are to the engines' texts and to the source."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Sequence

import numpy as np
import regex
from numpy.typing import NDArray

from syscomb.models.scorers.contract import RerankRequest, ScorerInfo

Encode = Callable[[Sequence[str]], NDArray[np.float32]]  # to vectors of length 1

_KEPT_BYTES = 128 << 20  # of texts and their vectors
_DECIMALS = 4  # a vector's last bits depend on its batch

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_WORD = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]{{2,}}")
_PAIR = regex.compile(rf"[{_UNSPACED}]{{2}}")


class Similarity:
    """A Rater. `engines` is a candidate's mean cosine to their texts, and `source` its cosine to that, if given."""

    def __init__(self, name: str, fingerprint: str, encode: Encode) -> None:
        self.plate = ScorerInfo(name, fingerprint, ("engines", "source"))
        self._encode = encode
        self._vectors: OrderedDict[str, NDArray[np.float32]] = OrderedDict()
        self._kept_bytes = 0

    def rate(self, contests: Sequence[RerankRequest]) -> NDArray[np.float64]:
        vectors = self._vectors_of([text for contest in contests for text in contest.all_texts()])
        columns = []
        for contest in contests:
            centre = np.mean([vectors[text] for text in contest.texts], axis=0)
            source = vectors[contest.source] if contest.source else np.zeros_like(centre)
            targets = np.column_stack([centre, source])
            cosines = np.array([vectors[text] for text in contest.candidates]) @ targets
            columns.append(np.where(_keep_source_words(contest), np.minimum(cosines, centre @ targets), cosines))
        return np.concatenate(columns).astype(np.float64).round(_DECIMALS)

    def _vectors_of(self, texts: Sequence[str]) -> dict[str, NDArray[np.float32]]:
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            for text, vector in zip(new, self._encode(new), strict=True):
                self._vectors[text] = vector.copy()
                self._kept_bytes += len(text) + vector.nbytes
        found = {text: self._vectors[text] for text in texts}
        for text in found:
            self._vectors.move_to_end(text)
        while self._kept_bytes > _KEPT_BYTES:
            text, vector = self._vectors.popitem(last=False)
            self._kept_bytes -= len(text) + vector.nbytes
        return found


def _words(text: str) -> set[str]:
    """In a script without spaces, each pair of characters."""
    return {*_WORD.findall(text.casefold()), *_PAIR.findall(text, overlapped=True)}


def _keep_source_words(contest: RerankRequest) -> list[list[bool]]:
    """[candidates, 1]: whether each has a word of the source that only one engine of three or more left in.

    A multilingual encoder understands such a word, and a reader may not. So that text does no better than the mean.
    """
    if not contest.source or len(contest.texts) < 3:
        return [[False]]
    source = _words(contest.source)
    kept = {text: source & _words(text) for text in (*contest.texts, *contest.candidates)}
    engines = Counter(word for text in contest.texts for word in kept[text])
    return [[any(engines[word] < 2 for word in kept[text])] for text in contest.candidates]
