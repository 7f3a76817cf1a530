"""Which words carry content, negate, count, agree, or address the reader.

A word that is on no list of its language counts as content. In a language with no file, mixing is more cautious.
"""

import numpy as np

from syscomb.combiner.network.tables import Segments
from syscomb.combiner.words.table import ANY_LANGUAGE, WordTable, place_of
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import lowest_bit, without_lowest
from syscomb.text.scanner import AGREEING, CAPITAL, CONTENT, FAMILIAR, NEGATION, NUMBER, NUMERIC, POLITE, WORD, Scanned

_NEGATION_STEM = 1
_LANGUAGES = 62


def classify(segments: Segments, scanned: Scanned, table: WordTable) -> Array:
    """Settle each segment's languages, set its hypotheses' class flags, and return each token's bias.

    The segments must still point at their texts, as they do before their hypotheses are arranged.
    """
    size = len(scanned.tokens)
    bias = np.zeros(size, np.float32)
    _classify(segments, scanned, table, np.empty(size, np.int32), np.empty(_LANGUAGES, np.int64), bias)
    return bias


@in_place_kernel
def _classify(segments: Segments, scanned: Scanned, table: WordTable, places: Array, hits: Array, bias: Array) -> None:
    tokens = scanned.tokens
    for segment in segments:
        first, end = scanned.token_starts[segment.first_hyp], scanned.token_starts[segment.end_hyp]
        for index in range(first, end):
            places[index] = place_of(table, tokens[index].key)
        if segment.languages == ANY_LANGUAGE:
            segment.languages = _likeliest_languages(table, places[first:end], hits)
        languages = segment.languages
        for index in range(first, end):
            token, word = tokens[index], table.words[places[index]]
            bias[index] = word.bias
            if not token.flags & WORD:
                continue
            polite = word.polite | (word.polite_if_capital if token.flags & CAPITAL else 0)
            token.flags |= (
                CONTENT * (word.function & languages != languages)
                | NEGATION * (word.negation & languages != 0)
                | FAMILIAR * (word.familiar & languages != 0)
                | POLITE * (polite & languages != 0)
                | AGREEING * (word.agreeing & languages != 0)
                | NUMERIC * (word.counting & languages != 0 or token.flags & NUMBER != 0)
            )
            if token.flags & NEGATION:
                token.stem = _NEGATION_STEM
            elif word.numeral & languages:
                token.stem = word.value


@inner_kernel
def _likeliest_languages(table: WordTable, places: Array, hits: Array) -> int:
    """Those whose lists have the most of these words. With no listed word, that is all of them."""
    hits[:] = most = languages = 0
    for word in places:
        listing = table.words[word].known
        while listing:
            hits[lowest_bit(listing)] += 1
            listing = without_lowest(listing)
    for place in range(_LANGUAGES):
        if hits[place] >= most:
            most, languages = hits[place], (languages if hits[place] == most else 0) | 1 << place
    return languages
