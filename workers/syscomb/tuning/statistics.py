"""Per-sentence statistics for BLEU and chrF.

Tuning needs these for some hundred thousand candidates, so sacreBLEU tokenises and a kernel counts.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
import regex
from sacrebleu.metrics.bleu import BLEU

from syscomb.jit import Array, kernel
from syscomb.jit.bits import find_cell, mix, table_size
from syscomb.tuning.metrics import BLEU_ORDERS, CHRF_ORDERS, CHRF_WIDTH, chrf

_Sequences = tuple[Array, Array]  # symbols, and where each text starts in them


def default_tokenizer(references: Iterable[str]) -> str:
    """sacreBLEU's usual tokeniser would take a sentence without spaces for one word."""
    sample = "".join(references)
    unspaced = len(regex.findall(r"[\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]", sample))
    if unspaced > len(sample) / 5:
        return "char"
    return "zh" if len(regex.findall(r"\p{Han}", sample)) > len(sample) / 5 else "13a"


class References:
    """Each segment's reference translations."""

    def __init__(self, references: Sequence[Sequence[str]], tokenize: str = "13a") -> None:
        self.texts, self.tokenize = references, tokenize
        tokenizer = BLEU(tokenize=tokenize).tokenizer
        # Candidates repeat their words, and the usual tokeniser treats each word alike wherever it stands.
        self._split: Callable[[str], list[str]] = str.split if tokenize == "13a" else lambda text: [text.rstrip()]
        self._hash_words = lru_cache(maxsize=1 << 16)(lambda word: tuple(map(hash, tokenizer(word).split())))
        self._starts = np.cumsum([0, *map(len, references)])
        flat = list(chain.from_iterable(references))
        self._words, self._letters = self._as_words(flat), _as_letters(flat)

    def bleu(self, segments: Sequence[int] | Array, texts: Sequence[str]) -> Array:
        """[texts, BLEU_WIDTH]: see metrics.bleu."""
        words = self._as_words(texts)
        matches, wanted = _match(np.asarray(segments, np.int64), words, self._starts, self._words, BLEU_ORDERS, True)
        lengths = np.diff(words[1])[:, None]
        nearest = np.where(wanted < 0, np.inf, 2 * abs(wanted - lengths) + (wanted > lengths)).argmin(axis=1)
        reference = np.take_along_axis(wanted, nearest[:, None], axis=1)
        return np.hstack([lengths, reference, matches[:, 0], np.maximum(lengths - np.arange(BLEU_ORDERS), 0)]).astype(
            float
        )

    def chrf(self, segments: Sequence[int] | Array, texts: Sequence[str]) -> Array:
        """[texts, CHRF_WIDTH], each against the reference that suits it best: see metrics.chrf."""
        letters = _as_letters(texts)
        matches, wanted = _match(
            np.asarray(segments, np.int64), letters, self._starts, self._letters, CHRF_ORDERS, False
        )
        in_reference = np.maximum(wanted[..., None] - np.arange(CHRF_ORDERS), 0)
        written = np.maximum(np.diff(letters[1])[:, None, None] - np.arange(CHRF_ORDERS), 0) * (in_reference > 0)
        statistics = (
            np.stack([written, in_reference, matches], axis=-1).reshape(*wanted.shape, CHRF_WIDTH).astype(float)
        )
        return statistics[np.arange(len(texts)), chrf(statistics).argmax(axis=1)]

    def _as_words(self, texts: Sequence[str]) -> _Sequences:
        words = [list(chain.from_iterable(map(self._hash_words, self._split(text)))) for text in texts]
        return np.fromiter(chain.from_iterable(words), np.int64), np.cumsum([0, *map(len, words)])


def _as_letters(texts: Sequence[str]) -> _Sequences:
    letters = ["".join(text.split()) for text in texts]
    codes = np.frombuffer("".join(letters).encode("utf-32-le"), np.uint32)
    return codes.astype(np.int64), np.cumsum([0, *map(len, letters)])


@kernel
def _match(
    segments: Array, texts: _Sequences, first_reference: Array, references: _Sequences, orders: int, pooled: bool
) -> tuple[Array, Array]:
    """Clipped matches [texts, references, orders], and the references' lengths, which are -1 past the last.

    With `pooled`, column 0 holds the matches against all references together.
    """
    (symbols, starts), (reference_symbols, reference_starts) = texts, references
    width = max(np.diff(first_reference).max(), 1)
    matches, lengths = np.zeros((len(segments), width, orders), np.int64), np.full((len(segments), width), -1)
    keys, allowed = np.zeros(1, np.int64), np.zeros((1, width), np.int32)
    used = np.zeros((1, 2), np.int32)  # by which text, and how often
    for text, segment in enumerate(segments):
        bounds = reference_starts[first_reference[segment] : first_reference[segment + 1] + 1]
        lengths[text, : len(bounds) - 1] = np.diff(bounds)
        if text == 0 or segment != segments[text - 1]:
            size = table_size(orders * (bounds[-1] - bounds[0]))
            keys, allowed, used = (
                np.zeros(size, np.int64),
                np.zeros((size, width), np.int32),
                np.zeros((size, 2), np.int32),
            )
            for column in range(len(bounds) - 1):
                for start in range(bounds[column], bounds[column + 1]):
                    key = 0
                    for at in range(start, min(start + orders, bounds[column + 1])):
                        key = mix(key, reference_symbols[at]) | 1
                        cell = find_cell(keys, key)
                        keys[cell] = key
                        allowed[cell, column] += 1
            for cell in range(size if pooled else 0):
                allowed[cell, 0] = allowed[cell].max()
        for start in range(starts[text], starts[text + 1]):
            key = 0
            for at in range(start, min(start + orders, starts[text + 1])):
                key = mix(key, symbols[at]) | 1
                cell = find_cell(keys, key)
                if keys[cell] == 0:
                    break
                used[cell, 0], used[cell, 1] = text, used[cell, 1] * (used[cell, 0] == text) + 1
                for column in range(width):
                    matches[text, column, at - start] += used[cell, 1] <= allowed[cell, column]
    return matches, lengths
