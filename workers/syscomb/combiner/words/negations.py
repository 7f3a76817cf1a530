"""Finds the negations that are no word on a list: "isn't", "unsafe" beside "safe", and phrases such as ません."""

from typing import NamedTuple

import numpy as np

from syscomb.combiner.network.ngrams import Ngrams, word_of
from syscomb.combiner.network.tables import Hypotheses, HypothesisState, Segments, hyps_of
from syscomb.combiner.words.table import CANCELS, IF_BARE, Affix, WordTable
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.tables import Table
from syscomb.text import characters
from syscomb.text.scanner import CONTENT, NEGATION, PROTECTED, UNSPACED, WORD, Scanned, Tokens

_EDGES = 8192
_LEAST_BARE_LETTERS = 2
_MOST_LOOK_UPS = 64  # of bare words in a segment; bounds the cost of a long text
_ECHO_REACH = 4  # tokens: "ne ... pas" and "никогда не" are one negation


class _Letters(NamedTuple):
    codes: Array
    folded: Array  # by code point
    affixes: Array  # those of the segment's languages
    edges: Array  # [_EDGES] whether one starts or ends a word with such a pair of letters, which few words do


def count_negations(segments: Segments, hyps: Hypotheses, scanned: Scanned, ngrams: Ngrams, table: WordTable) -> None:
    """Complete the tokens' NEGATION flags, so that each stands for one negation, and count each hypothesis's."""
    scratch = np.empty(len(table.affixes), np.int64), np.empty(_EDGES, np.bool_)
    _count(segments, hyps, scanned.tokens, ngrams, table.affixes, _Letters(scanned.codes, characters.FOLDED, *scratch))


@in_place_kernel
def _count(
    segments: Segments, batch_hyps: Hypotheses, tokens: Tokens, ngrams: Ngrams, affixes: Table[Affix], letters: _Letters
) -> None:
    codes, folded, listed, edges = letters
    languages = size = 0
    for segment in segments:
        if segment.languages != languages:
            languages, size = segment.languages, _list_affixes(affixes, segment.languages, letters)
        hyps, look_ups = hyps_of(segment, batch_hyps), 0
        for hyp in hyps:
            for token in range(hyp.first, hyp.end - 1):
                start, end, flags = tokens[token].start, tokens[token].end, tokens[token].flags
                head, tail = folded[codes[start]], folded[codes[end - 1]]
                opens = edges[_edge(head, folded[codes[start + 1]])] | edges[_edge(head, 0)]
                if not opens | edges[_edge(folded[codes[end - 2]], tail)] | edges[_edge(0, tail)]:
                    continue
                word = ngrams.entries[word_of(ngrams, token)]
                for index in listed[: size if flags & (WORD | PROTECTED) == WORD else 0]:
                    affix = affixes[index]
                    first = end - affix.size if affix.is_suffix else start
                    if first < start or first + affix.size > (tokens[hyp.end - 1].end if flags & UNSPACED else end):
                        continue
                    place = 0
                    while place < affix.size and folded[codes[first + place]] == affix.letters[place]:
                        place += 1
                    if place < affix.size:
                        continue
                    if affix.effect == CANCELS:
                        for inside in range(token, min(token + affix.size, hyp.end)):
                            tokens[inside].flags &= ~NEGATION
                        continue
                    if affix.effect == IF_BARE:
                        lacking, bare = segment.voters & ~word.hyps, end - start - affix.size
                        if not lacking or bare < _LEAST_BARE_LETTERS or look_ups == _MOST_LOOK_UPS:
                            continue
                        look_ups += 1
                        if not _any_has(hyps, lacking, tokens, letters, start if affix.is_suffix else end - bare, bare):
                            continue
                    tokens[token].flags |= NEGATION | CONTENT
            _drop_echoes(hyp, tokens)


@inner_kernel
def _edge(first: int, second: int) -> int:
    return (first * 1237 + second * 7) & (_EDGES - 1)


@inner_kernel
def _list_affixes(affixes: Table[Affix], languages: int, letters: _Letters) -> int:
    letters.edges[:], size = False, 0
    for index in range(len(affixes)):
        affix = affixes[index]
        if affix.languages & languages:
            letters.affixes[size], size = index, size + 1
            at = affix.size - 2 if affix.is_suffix else 0  # a lone letter is paired with the padding
            letters.edges[_edge(affix.letters[at], affix.letters[at + 1])] = True
    return size


@inner_kernel
def _any_has(hyps: Hypotheses, members: int, tokens: Tokens, letters: _Letters, start: int, size: int) -> bool:
    """Whether one of these hypotheses has the `size` letters from `start` as a word."""
    codes, folded, _, _ = letters
    for index in range(len(hyps)):
        for token in tokens[hyps[index].first : hyps[index].end if members >> index & 1 else 0]:
            if token.end - token.start == size:
                place = 0
                while place < size and folded[codes[token.start + place]] == folded[codes[start + place]]:
                    place += 1
                if place == size:
                    return True
    return False


@inner_kernel
def _drop_echoes(hyp: HypothesisState, tokens: Tokens) -> None:
    hyp.negations = reach = 0
    for token in tokens[hyp.first : hyp.end]:
        if token.flags & NEGATION and reach > 0:
            token.flags ^= NEGATION
        elif token.flags & NEGATION:
            hyp.negations, reach = hyp.negations + 1, _ECHO_REACH + 1
        reach = reach - 1 if token.flags & WORD else 0
