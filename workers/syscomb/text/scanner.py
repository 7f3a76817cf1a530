"""Cuts a batch of texts into tokens that remember their spelling and the space before them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from syscomb.bits import as_int, mix
from syscomb.jit import Array, Table, inner_kernel, kernel
from syscomb.text import characters
from syscomb.text.characters import DIGIT, IDEOGRAPH, KATAKANA, LETTER, MARK, NUMERAL, PREFIX_VOWEL, SPACE, SYMBOL
from syscomb.text.protected import PLACEHOLDER, TRIGGERS, find_spans

TOKEN = np.dtype(
    [
        ("key", "i8"),  # hash of the folded text: tokens with one key vote together
        ("start", "i4"),  # in the batch's code points
        ("end", "i4"),
        ("stem", "i4"),  # hash of the first letters, which survives inflection
        ("form", "i4"),  # hash of the exact text
        ("nesting", "i4"),  # hash of the open brackets and the markup so far; set by text.nesting
        ("gap", "i2"),  # hash of the space before it: NO_GAP, PLAIN_GAP or another
        ("flags", "u2"),
    ],
    align=True,
)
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
CONTENT = 1 << 10  # this and the next are set by text.word_classes
NEGATION = 1 << 11
FAMILIAR = 1 << 12
POLITE = 1 << 13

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
    tokens: Table  # [tokens] TOKEN
    token_starts: Array  # [texts + 1]
    spans: Array  # [protected tokens, 5] protected.Span, with positions in codes


def scan(texts: Sequence[str], patterns: Mapping[int, Sequence[str]] | None = None) -> Scanned:
    """Tokenise the texts. `patterns` holds users' protected patterns by index of the text."""
    codes = characters.encode("\n".join([*texts, ""]))
    text_starts = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1, out=text_starts[1:])
    patterns = patterns or {}
    found = []
    for index in sorted({*_texts_with_triggers(codes, text_starts).tolist(), *patterns}):
        base = int(text_starts[index])
        found += [
            (base + span[0], base + span[1], *span[2:]) for span in find_spans(texts[index], patterns.get(index, ()))
        ]
    spans = np.array(found, np.int64).reshape(-1, 5)
    tokens = np.empty(len(codes), TOKEN)
    token_starts = np.zeros(len(texts) + 1, np.int64)
    _cut(codes, text_starts, spans, characters.CLASS_OF, characters.FOLDED, tokens, token_starts)
    return Scanned(codes, text_starts, tokens[: token_starts[-1]], token_starts, spans)


@kernel
def _texts_with_triggers(codes: Array, text_starts: Array) -> Array:
    """Regular expressions cost more than the rest of the scan, so only these texts meet them."""
    found = np.empty(len(text_starts), np.int64)
    count = 0
    for text in range(len(text_starts) - 1):
        own = codes[text_starts[text] : text_starts[text + 1]]
        for at in range(len(own) - 1):
            if own[at] < 128 and _IS_TRIGGER[own[at]] and (own[at + 1] > 32 or own[at] == 123):
                found[count] = text
                count += 1
                break
    return found[:count]


@inner_kernel
def _cut(
    codes: Array, text_starts: Array, spans: Array, class_of: Array, folded: Array, tokens: Table, token_starts: Array
) -> None:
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
            while end < limit and 97 <= codes[np.uint64(end)] <= 122:
                key = (key ^ as_int(codes[np.uint64(end)])) * _HASH_PRIME + 1
                stem = key if end - at < _STEM_LETTERS else stem
                end += 1
            hashed = end
            if end > at and codes[np.uint64(end)] == 32:
                flags = WORD
            elif at == limit:
                end, flags = spans[span, 1], PROTECTED | (MARKUP if spans[span, 2] >= PLACEHOLDER else WORD)
                span += 1
            else:
                end, flags = _token_end(codes, class_of, folded, at, limit)
            for index in range(hashed, end):
                code = as_int(codes[np.uint64(index)])
                key = (key ^ as_int(folded[np.uint64(code)])) * _HASH_PRIME + 1
                if code != folded[np.uint64(code)]:
                    form = mix(form + index - at, code)
                    flags |= CAPITAL * (class_of[np.uint64(code)] == LETTER)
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
def _abbreviates(tokens: Table, index: int, first: int) -> bool:
    """Whether a full stop after this token more likely marks an abbreviation or an ordinal: Dr., U.S., 10."""
    return index >= first and tokens[index].flags & (CAPITAL | NUMBER) and tokens[index].end - tokens[index].start <= 3


@inner_kernel
def _token_end(codes: Array, class_of: Array, folded: Array, at: int, limit: int) -> tuple[int, int]:
    """Where the token that starts at `at` ends, and its flags."""
    kind = class_of[codes[at]]
    end = at + 1
    if kind >= LETTER or (codes[at] == 35 and end < limit and class_of[codes[end]] == LETTER):  # a hashtag too
        flags = WORD | NUMBER * (kind == DIGIT)
        while True:
            while end < limit and class_of[np.uint64(codes[np.uint64(end)])] >= MARK:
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
