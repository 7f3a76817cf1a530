"""Cuts a batch of texts into tokens that remember their spelling and the space before them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import as_int, mix, unsigned
from syscomb.jit.dispatch import expect_text
from syscomb.jit.tables import Flags, Int16, Int32, Int64, Record, Table, empty_table
from syscomb.text import characters
from syscomb.text.characters import DIGIT, IDEOGRAPH, KATAKANA, LETTER, MARK, NUMERAL, PREFIX_VOWEL, SPACE, SYMBOL
from syscomb.text.protected import PLACEHOLDER, TRIGGERS, find_spans


class ScannedToken(Record):
    key: Int64  # hash of the folded text: tokens with one key vote together
    start: Int32  # in the batch's code points
    end: Int32
    stem: Int32  # hash of the first letters, which survives inflection
    form: Int32  # hash of the exact text
    nesting: Int32  # hash of the open brackets and the markup so far; set by text.nesting
    gap: Int16  # hash of the space before it: NO_GAP, PLAIN_GAP or another
    flags: Flags


Tokens = Table[ScannedToken]

NO_GAP, PLAIN_GAP = 0, 32

PROTECTED = 1
MARKUP = 1 << 1
WORD = 1 << 2  # not punctuation or markup
NUMBER = 1 << 3
UNSPACED = 1 << 4  # a piece of a word, in a script without spaces
CAPITAL = 1 << 5  # has a capital letter
INITIAL = 1 << 6  # stands where a sentence may start
STOP = 1 << 7  # ends a sentence
QUOTE = 1 << 8  # a double quotation mark
END = 1 << 9  # the empty token that closes each text and holds its trailing space
CONTENT = 1 << 10  # this and the rest are set by combiner.words
NEGATION = 1 << 11
FAMILIAR = 1 << 12
POLITE = 1 << 13
NUMERIC = 1 << 14  # a number, in digits or in words; its stem stands for its value
AGREEING = 1 << 15  # a pronoun or determiner that shows a gender or number

_LONG_TEXT = 300  # characters at which aligning a text, which is quadratic, costs as much as all else
_STEM_LETTERS = 4
_HASH_PRIME = 0x100000001B3
_END_KEY = 0x5EED
_STOPS = tuple(map(ord, ".!?…。！？।؟"))
_WORD_JOINERS = tuple(map(ord, "-'.·"))
_DIGIT_JOINERS = tuple(map(ord, ",:/٫٬"))
_DIGIT_SPACES = tuple(map(ord, " \u00a0\u2009\u202f"))
_IS_TRIGGER = np.isin(np.arange(128), list(map(ord, TRIGGERS)))


class Scanned(NamedTuple):
    """A batch of texts. Text i has tokens[token_starts[i]:token_starts[i + 1]], the last of them END."""

    codes: Array  # [characters] the texts, each followed by a line feed
    text_starts: Array  # [texts + 1] into codes
    tokens: Tokens
    token_starts: Array  # [texts + 1]
    spans: Array  # [protected tokens, 5] protected.Span, with positions in codes


def scan(texts: Sequence[str], patterns: Mapping[int, Sequence[str]] | None = None) -> Scanned:
    """Tokenise the texts. `patterns` holds users' protected patterns by index of the text."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    expect_text(float(lengths @ (1 + lengths / _LONG_TEXT)))
    codes = characters.encode("\n".join([*texts, ""]))
    text_starts = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(lengths + 1, out=text_starts[1:])
    patterns = patterns or {}
    found = []
    triggered = np.empty(len(texts), np.int64)
    for index in sorted({*triggered[: _list_triggered(codes, text_starts, triggered)].tolist(), *patterns}):
        base = int(text_starts[index])
        found += [
            (base + span[0], base + span[1], *span[2:]) for span in find_spans(texts[index], patterns.get(index, ()))
        ]
    spans = np.array(found, np.int64).reshape(-1, 5)
    token_starts = np.zeros(len(texts) + 1, np.int64)
    scanned = Scanned(codes, text_starts, empty_table(ScannedToken, len(codes)), token_starts, spans)
    _cut(scanned, characters.CLASS_OF, characters.FOLDED)
    return scanned._replace(tokens=scanned.tokens[: token_starts[-1]])


@in_place_kernel
def _list_triggered(codes: Array, text_starts: Array, found: Array) -> int:
    """Regular expressions cost more than the rest of the scan, so only these texts meet them."""
    count = 0
    for text in range(len(text_starts) - 1):
        letters = codes[text_starts[text] : text_starts[text + 1]]
        for at in range(len(letters) - 1):
            if letters[at] < 128 and _IS_TRIGGER[letters[at]] and (letters[at + 1] > 32 or letters[at] == 123):
                found[count] = text
                count += 1
                break
    return count


@in_place_kernel
def _cut(scanned: Scanned, class_of: Array, folded: Array) -> None:
    codes, text_starts, tokens, token_starts, spans = scanned
    count = span = 0
    for text in range(len(text_starts) - 1):
        at, text_end = text_starts[text], text_starts[text + 1] - 1
        initial = INITIAL
        while True:
            gap = NO_GAP
            limit = min(spans[span, 0], text_end) if span < len(spans) else text_end
            while at < limit and class_of[codes[at]] == SPACE:
                gap = (gap * 131 + codes[at]) % 32749
                initial |= INITIAL * (codes[at] == 10)
                at += 1
            token = tokens[count]
            token.start, token.gap, token.nesting = at, gap, 0
            count += 1
            if at == text_end:
                token.end, token.key, token.stem, token.form, token.flags = at, _END_KEY, 0, 0, END
                break
            # Most tokens are a run of small ASCII letters before a space.
            key = form = stem = 0
            end = at
            while end < limit and 97 <= codes[unsigned(end)] <= 122:
                key = as_int((key ^ as_int(codes[unsigned(end)])) * _HASH_PRIME + 1)
                stem = key if end - at < _STEM_LETTERS else stem
                end += 1
            hashed = end
            if end > at and codes[unsigned(end)] == 32:
                flags = WORD
            elif at == limit:
                end, flags = spans[span, 1], PROTECTED | (MARKUP if spans[span, 2] >= PLACEHOLDER else WORD)
                span += 1
            else:
                end, flags = _token_end(codes, class_of, folded, at, limit)
            for index in range(hashed, end):
                code = as_int(codes[unsigned(index)])
                key = as_int((key ^ as_int(folded[unsigned(code)])) * _HASH_PRIME + 1)
                if code != folded[unsigned(code)]:
                    form = mix(form + index - at, code)
                    flags |= CAPITAL * (class_of[unsigned(code)] == LETTER)
                stem = key if index - at < _STEM_LETTERS else stem
            token.key = mix(key + form if flags & PROTECTED else key, end - at) | 1
            token.stem = (token.key if flags & (NUMBER | PROTECTED) else stem) >> 16
            token.end, token.form, token.flags = end, (key >> 8) + form, flags | initial
            if flags & WORD:
                initial = 0
            elif codes[at] in _STOPS and not (codes[at] == 46 and _abbreviates(tokens, count - 2, token_starts[text])):
                token.flags |= STOP
                initial = INITIAL
            at = end
        token_starts[text + 1] = count


@inner_kernel
def _abbreviates(tokens: Tokens, index: int, first: int) -> bool:
    """Whether a full stop after this token more likely marks an abbreviation or an ordinal: Dr., U.S., 10."""
    token = tokens[max(index, first)]
    return index >= first and token.flags & (CAPITAL | NUMBER) != 0 and token.end - token.start <= 3


@inner_kernel
def _token_end(codes: Array, class_of: Array, folded: Array, at: int, limit: int) -> tuple[int, int]:
    """Where the token that starts at `at` ends, and its flags."""
    kind = class_of[codes[at]]
    end = at + 1
    if kind >= LETTER or (codes[at] == 35 and end < limit and class_of[codes[end]] == LETTER):  # a hashtag too
        flags = WORD | NUMBER * (kind == DIGIT)
        while True:
            while end < limit and class_of[unsigned(codes[unsigned(end)])] >= MARK:
                end += 1
            if end + 1 >= limit or class_of[codes[end + 1]] < LETTER:
                return end, flags
            between_digits = class_of[codes[end - 1]] == DIGIT and class_of[codes[end + 1]] == DIGIT
            if between_digits:
                if not (
                    folded[codes[end]] in _WORD_JOINERS
                    or codes[end] in _DIGIT_JOINERS
                    or (
                        codes[end] in _DIGIT_SPACES and end - at != 4 and _three_digits(codes, class_of, end + 1, limit)
                    )
                ):
                    return end, flags
            elif codes[end] == 32 or folded[codes[end]] not in _WORD_JOINERS:
                return end, flags
            end += 2
    if kind in (NUMERAL, KATAKANA):
        while end < limit and class_of[codes[end]] == kind:
            end += 1
    elif kind == PREFIX_VOWEL and end < limit and class_of[codes[end]] == IDEOGRAPH:
        end += 1
    elif codes[at] == 46 or codes[at] == 45:  # an ellipsis or a dash, typed as several marks
        while end < limit and codes[end] == codes[at]:
            end += 1
    # A zero-width joiner glues emoji together.
    while end < limit and (
        class_of[codes[end]] == MARK or (codes[end - 1] == 0x200D and class_of[codes[end]] == SYMBOL)
    ):
        end += 1
    if kind in (SYMBOL, MARK):
        return end, QUOTE * (folded[codes[at]] == 34)
    return end, WORD | UNSPACED | NUMBER * (kind == NUMERAL and end - at > 1)


@inner_kernel
def _three_digits(codes: Array, class_of: Array, at: int, limit: int) -> bool:
    end = at
    while end < limit and end - at < 4 and class_of[codes[end]] == DIGIT:
        end += 1
    return end - at == 3
