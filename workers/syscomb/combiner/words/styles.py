"""Votes on a segment's script and its way of writing numbers. One that loses still votes, but does not write."""

from functools import cache

import numpy as np

from syscomb.combiner.network.ngrams import Ngrams
from syscomb.combiner.network.tables import MAX_HYPS, Hypotheses, HypothesisState, Segments, hyps_of
from syscomb.combiner.words.pooling import COMMA, POINT, groups_digits
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import as_int
from syscomb.text import characters
from syscomb.text.characters import DIGIT, SPACE
from syscomb.text.languages import variant_characters
from syscomb.text.scanner import NUMBER, PROTECTED, UNSPACED, Scanned, Tokens

# Each is a choice between two ways: Simplified or Traditional, Cyrillic or Latin, a decimal point or a comma,
# thousands parted by a mark or by a space, ASCII digits or others, and accents composed or apart. The first wins a tie.
_HAN, _ALPHABET, _DECIMAL_MARK, _GROUPING, _DIGITS, _ACCENTS = range(6)
_CHOICES = 6
_KANA = 2 * _CHOICES  # Japanese has characters of both kinds of Chinese
_SCRIPT_CODES = 0xA000
_NO_SCRIPT = -1
_TIE_BREAK = 1e-4  # of a hypothesis's MBR utility


@cache
def _script_of() -> Array:
    """By code point: twice the choice, plus one for its second way."""
    table, sets = np.full(_SCRIPT_CODES, _NO_SCRIPT, np.int8), variant_characters()
    table[0x3041:0x3097] = _KANA
    ways = sets["Hans"], sets["Hant"], {*sets["Cyrl"], *map(str.upper, sets["Cyrl"])}, sets["Latn"]
    for way, letters in enumerate(ways):
        table[list(map(ord, letters))] = way
    return table


def vote_on_styles(segments: Segments, hyps: Hypotheses, scanned: Scanned, ngrams: Ngrams) -> None:
    """Count a cosmetic fault against each hypothesis for each choice in which it is outvoted."""
    _vote(segments, hyps, scanned, characters.CLASS_OF, _script_of(), np.empty((MAX_HYPS, _KANA + 1), np.int64))
    size = len(ngrams.entries)
    _prefer_usual_numbers(segments, hyps, scanned.tokens, ngrams.entry_at, np.zeros(size, np.int32), np.zeros(size))


@in_place_kernel
def _vote(
    segments: Segments, batch_hyps: Hypotheses, scanned: Scanned, class_of: Array, script_of: Array, counts: Array
) -> None:
    has_loose_accents = False
    for at in range(len(scanned.codes)):
        has_loose_accents |= (scanned.codes[at] >= 0x300) & (scanned.codes[at] < 0x370)
    for segment in segments:
        hyps = hyps_of(segment, batch_hyps)
        for index in range(len(hyps)):
            _count_ways(hyps[index], scanned, class_of, script_of, counts[index], has_loose_accents)
        for way in range(0, 2 * _CHOICES, 2):
            lead = 0.0
            for index in range(len(hyps)):
                first, second = counts[index, way], counts[index, way + 1]
                lead += hyps[index].share[0] * (as_int(first > second) - as_int(first < second))
            winner = way + (lead < -1e-6)
            for index in range(len(hyps)):
                hyps[index].cosmetic += counts[index, winner] < counts[index, winner ^ 1]


@inner_kernel
def _count_ways(
    hyp: HypothesisState, scanned: Scanned, class_of: Array, script_of: Array, counts: Array, has_loose_accents: bool
) -> None:
    codes, counts[:] = scanned.codes, 0
    for token in scanned.tokens[hyp.first : hyp.end - 1]:
        code = codes[token.start]
        if token.flags & (NUMBER | UNSPACED | PROTECTED) == NUMBER:
            counts[2 * _DIGITS + (code > 127)] += 1
            for at in range(token.start + 1, token.end - 1):
                if class_of[codes[at]] == DIGIT or class_of[codes[at + 1]] != DIGIT:
                    continue
                groups = groups_digits(codes, class_of, token, at)
                if groups:
                    counts[2 * _GROUPING + (class_of[codes[at]] == SPACE)] += 1
                if codes[at] == POINT or codes[at] == COMMA:
                    counts[2 * _DECIMAL_MARK + ((codes[at] == POINT) == groups)] += 1
        elif code < _SCRIPT_CODES and script_of[code] != _NO_SCRIPT and not token.flags & PROTECTED:
            counts[script_of[code]] += 1
    for code in codes[scanned.tokens[hyp.first].start : scanned.tokens[hyp.end - 1].end if has_loose_accents else 0]:
        counts[2 * _ACCENTS] += 0xC0 <= code < 0x250 or 0x1E00 <= code < 0x1F00
        counts[2 * _ACCENTS + 1] += 0x300 <= code < 0x370
    if counts[_KANA]:
        counts[2 * _HAN] = counts[2 * _HAN + 1] = 0


@in_place_kernel
def _prefer_usual_numbers(
    segments: Segments, batch_hyps: Hypotheses, tokens: Tokens, entry_at: Array, forms: Array, leads: Array
) -> None:
    """Hypotheses that differ only in how they write a number tie in the search. Lower the MBR utility of the minority.

    forms and leads: [entries] the candidate and its margin, in Boyer and Moore's majority vote.
    """
    for segment in segments:
        for counting in True, False:
            for hyp in hyps_of(segment, batch_hyps):
                for token in range(hyp.first, hyp.end if hyp.flags & NUMBER else 0):
                    if not tokens[token].flags & NUMBER:
                        continue
                    entry, form = entry_at[token, 0], tokens[token].form
                    if not counting:
                        hyp.utility -= _TIE_BREAK * (form != forms[entry])
                        continue
                    leads[entry] += hyp.share[0] if form == forms[entry] else -hyp.share[0]
                    if leads[entry] < 0:
                        forms[entry], leads[entry] = form, -leads[entry]
