"""What each character is a sign of, as bits in a table that kernels index by code point."""

import unicodedata
from functools import reduce
from operator import or_

import numpy as np
import regex

from syscomb.jit import Array
from syscomb.text.languages import variant_characters

# Each script, with how much one of its characters says, in quarters of a Latin letter.
_SCRIPTS = {"Latn": 4, "Hani": 13, "Hira": 6, "Kana": 5, "Hang": 9, "Arab": 5, "Hebr": 6, "Ethi": 7}
_SCRIPTS |= dict.fromkeys(["Cyrl", "Grek", "Armn", "Geor", "Deva", "Beng", "Guru", "Gujr", "Taml", "Telu"], 4)
_SCRIPTS |= dict.fromkeys(["Knda", "Mlym", "Sinh", "Thai", "Laoo", "Khmr", "Mymr"], 4)

SCRIPT_BITS = {name: 1 << bit for bit, name in enumerate(_SCRIPTS)}
LATIN, HAN = SCRIPT_BITS["Latn"], SCRIPT_BITS["Hani"]
EAST_ASIAN = HAN | SCRIPT_BITS["Hira"] | SCRIPT_BITS["Kana"] | SCRIPT_BITS["Hang"]
NO_WORD_ENDS = EAST_ASIAN | SCRIPT_BITS["Thai"]  # what follows a unit may be joined to it
RIGHT_TO_LEFT = SCRIPT_BITS["Arab"] | SCRIPT_BITS["Hebr"]
ANY_SCRIPT = (1 << len(_SCRIPTS)) - 1
NOT_LATIN = ANY_SCRIPT & ~LATIN

SEEN, DIGIT, ACCENT, SIMPLIFIED, TRADITIONAL, EMOJI, DIRECTION, DEBRIS, COMMA = (1 << bit for bit in range(25, 34))
AMPERSAND, PERCENT, BRACE, ANGLE, STAR, UNDERSCORE, HASH, DOT, GROUPING = (1 << bit for bit in range(34, 43))
LETTER_U, BACKSLASH, BAR_OR_BRACKET = 1 << 43, 1 << 44, 1 << 45
DIGIT_SHIFT, LENGTH_SHIFT = 52, 56  # above the bits stand a digit's value and the character's length

_SIGNS = {
    DIGIT: r"\p{Nd}",
    ACCENT: r"(?![a-zA-Z])\p{Latin}",
    EMOJI: r"(?![©®™])[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\u200d\u20e3]",
    DIRECTION: r"[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]",
    DEBRIS: r"[\0-\x08\x0e-\x1a\x7f-\x9f\ufffd⁇▁ÃÂ™˜¦\\`@<*]",
    COMMA: "[,;:，、；：،—–]",
    AMPERSAND: "&",
    PERCENT: "%",
    BRACE: r"\{",
    ANGLE: "[<>]",
    STAR: r"\*",
    UNDERSCORE: "_",
    HASH: "#",
    DOT: r"\.",
    BACKSLASH: r"\\",
    BAR_OR_BRACKET: r"[|\[]",
    LETTER_U: "u",
    GROUPING: "[.,'’ \u00a0\u2009\u202f٫٬]",
}
_PATTERNS = {bit: regex.compile(pattern) for bit, pattern in _SIGNS.items()}
_SCRIPT = regex.compile("|".join(rf"(?=[\p{{L}}\p{{M}}])(?P<{name}>\p{{Script={name}}})" for name in _SCRIPTS))

SIGNS_OF = np.zeros(0x110000, np.int64)  # filled as characters turn up


def learn_signs(codes: Array) -> None:
    for code in np.unique(codes[SIGNS_OF[codes] == 0]).tolist():
        character = chr(code)
        signs = reduce(or_, (bit for bit, pattern in _PATTERNS.items() if pattern.match(character)), SEEN)
        if script := _SCRIPT.match(character):
            assert script.lastgroup
            signs |= SCRIPT_BITS[script.lastgroup] | _SCRIPTS[script.lastgroup] << LENGTH_SHIFT
        elif character.isalnum():
            signs |= unicodedata.decimal(character, 0) << DIGIT_SHIFT | _SCRIPTS["Latn"] << LENGTH_SHIFT
        if signs & HAN:
            variants = variant_characters()
            signs |= SIMPLIFIED * (character in variants["Hans"]) | TRADITIONAL * (character in variants["Hant"])
        SIGNS_OF[code] = signs


def script_pattern(bits: int) -> str:
    """A character class for the letters of these scripts."""
    return "[" + "".join(rf"\p{{Script={name}}}" for name, bit in SCRIPT_BITS.items() if bit & bits) + "]"
