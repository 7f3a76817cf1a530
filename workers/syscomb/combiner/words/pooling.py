"""Decides which spellings vote together, by giving them one key."""

from collections.abc import Sequence
from functools import partial
from unicodedata import is_normalized, normalize

from syscomb.combiner.network.tables import SELECT, SENTENCE, Segments
from syscomb.jit import Array, in_place_kernel, inner_kernel
from syscomb.jit.bits import as_int, mix
from syscomb.text import characters
from syscomb.text.characters import DIGIT, MARK, SPACE
from syscomb.text.scanner import CAPITAL, INITIAL, NUMBER, PROTECTED, UNSPACED, Scanned, ScannedToken, scan

POINT, COMMA, _ZERO = map(ord, ".,0")
_GROUP_MARKS = tuple(map(ord, ".,'’٬"))
_DECIMAL_MARKS = tuple(map(ord, ",٫"))


def scan_pooled(texts: Sequence[str]) -> Scanned:
    scanned = scan(texts)
    pool_spellings(texts, scanned)
    return scanned


def pool_spellings(texts: Sequence[str], scanned: Scanned) -> None:
    """Composed and decomposed letters are alike, and so are the ways to write one number."""
    if not all(map(partial(is_normalized, "NFC"), texts)):
        _pool_composed(texts, scanned)
    _pool_numbers(scanned, characters.CLASS_OF, characters.FOLDED, characters.DIGIT_OF)


def _pool_composed(texts: Sequence[str], scanned: Scanned) -> None:
    tokens, written = scanned.tokens, characters.decode(scanned.codes)
    words = {
        index: normalize("NFC", written[tokens[index]["start"] : tokens[index]["end"]])
        for number, text in enumerate(texts)
        if not is_normalized("NFC", text)
        for index in range(scanned.token_starts[number], scanned.token_starts[number + 1] - 1)
        if not is_normalized("NFC", written[tokens[index]["start"] : tokens[index]["end"]])
    }
    composed = scan(list(words.values()))
    for field in "key", "stem":
        tokens[field][list(words)] = composed.tokens[field][composed.token_starts[:-1]]


@inner_kernel
def groups_digits(codes: Array, class_of: Array, token: ScannedToken, at: int) -> bool:
    """Whether this character of a number parts its thousands."""
    digits = 0
    while at + 1 + digits < token.end and class_of[codes[at + 1 + digits]] == DIGIT:
        digits += 1
    is_mark = class_of[codes[at]] == SPACE or codes[at] in _GROUP_MARKS
    return is_mark and digits == 3 and class_of[codes[at - 1]] == DIGIT and codes[token.start] != _ZERO


@in_place_kernel
def _pool_numbers(scanned: Scanned, class_of: Array, folded: Array, digit_of: Array) -> None:
    codes = scanned.codes
    for token in scanned.tokens:
        if token.flags & (NUMBER | UNSPACED | PROTECTED) != NUMBER:
            continue
        key = 0
        for at in range(token.start, token.end):
            if class_of[codes[at]] == DIGIT:
                key = mix(key, _ZERO + as_int(digit_of[codes[at]]))
            elif class_of[codes[at]] != MARK and not groups_digits(codes, class_of, token, at):
                key = mix(key, POINT if codes[at] in _DECIMAL_MARKS else as_int(folded[codes[at]]))
        token.key, token.stem = key | 1, key >> 16


@in_place_kernel
def part_cases(segments: Segments, scanned: Scanned, class_of: Array, folded: Array) -> None:
    """Where no vote on spelling follows, "mW" and "MW" must be rivals in the vote on words."""
    for segment in segments:
        if segment.mode != SELECT and segment.mode != SENTENCE:
            continue
        for token in scanned.tokens[scanned.token_starts[segment.first_hyp] : scanned.token_starts[segment.end_hyp]]:
            if token.flags & (CAPITAL | PROTECTED) != CAPITAL:
                continue
            place = 0
            for at in range(token.start, token.end):
                code = scanned.codes[at]
                if code != folded[code] and class_of[code] > MARK and (place or not token.flags & INITIAL):
                    token.key = mix(token.key, place) | 1
                place += class_of[code] != MARK
