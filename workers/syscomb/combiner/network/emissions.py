"""How likely one engine's word is to stand for another's."""

from typing import NamedTuple

import numpy as np

from syscomb.jit import Array, inner_kernel
from syscomb.jit.bits import find_cell, mix
from syscomb.text.scanner import WORD, Tokens

SHARPNESS = 3.0  # a word of similarity s has log emission SHARPNESS * (s - 1)
CLASS_MISMATCH = -2.0  # a word hardly stands for a punctuation mark
_SEMANTIC_SHARE = 0.3


class Similarities(NamedTuple):
    """The semantic term: a hash table by `pair_key`. It has one cell when there is no lexicon."""

    keys: Array
    values: Array


NO_SIMILARITIES = Similarities(np.zeros(1, np.int64), np.zeros(1, np.float32))


class Spellings(NamedTuple):
    """All that it takes to compare two tokens."""

    tokens: Tokens
    codes: Array
    folded: Array  # by code point
    similar: Similarities


@inner_kernel
def pair_key(segment: int, slot_key: int, word_key: int) -> int:
    return mix(mix(segment, slot_key), word_key) | 1


@inner_kernel
def emission(segment: int, words: Spellings, in_slot: int, token: int) -> float:
    """The log probability. Surface similarity is the tokens' common prefix over the longer one's length."""
    tokens, codes, folded, similar = words
    first, second = tokens[in_slot], tokens[token]
    if first.key == second.key:
        return 0.0
    if (first.flags ^ second.flags) & WORD:
        return -SHARPNESS + CLASS_MISMATCH
    common, most = 0, min(first.end - first.start, second.end - second.start)
    while common < most and folded[codes[first.start + common]] == folded[codes[second.start + common]]:
        common += 1
    surface = SHARPNESS * (common / max(first.end - first.start, second.end - second.start, 1) - 1)
    if len(similar.keys) == 1:
        return surface
    semantic = similar.values[find_cell(similar.keys, pair_key(segment, first.key, second.key))]
    return np.log((1 - _SEMANTIC_SHARE) * np.exp(surface) + _SEMANTIC_SHARE * semantic)
