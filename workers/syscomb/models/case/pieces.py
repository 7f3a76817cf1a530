"""The units that get a case: runs of letters, so that "Sino-US" is two decisions and "Ola's" shares with "Ola"."""

from array import array
from collections.abc import Sequence
from functools import lru_cache

import regex

from syscomb.text.tokens import Token

LOWER, TITLE, UPPER, MIXED = range(4)  # tags; a mixed spelling has to come from the lexicon, a vote or the source
TAGS = 4

EDGE = ""  # the piece between sentences
CONTEXT = 2  # pieces that features look at on either side

MAX_TOKEN_CHARACTERS = 100

_FIXED = "\ufffc"
_PIECE = regex.compile(r"\p{LC}[\p{LC}\p{M}]*|\d+|.", regex.DOTALL)
_PLAIN_MARKS = str.maketrans("’‘‚“”„‑‐", "'''\"\"\"--")
# Scripts without case include those without spaces, where two characters stand in for a word.
_SOURCE_WORD = regex.compile(r"(\p{LC}[\p{LC}\p{M}]*)|(?=(\p{Lo}[\p{Lo}\p{M}]))")
_ENDS_A_SENTENCE = regex.compile(r"""[\p{Terminal_Punctuation}…][\s\p{Pe}\p{Pf}\p{Pi}"']*$""")
_HEADLINE_WORDS = range(3, 26)
_CACHED_WORDS = 1 << 16


def is_fixed(token: Token) -> bool:
    """Protected tokens keep their case. So do those too long to be words, on which the work would be quadratic."""
    return token.protected or len(token.text) > MAX_TOKEN_CHARACTERS


def lower(text: str) -> str:
    """Lower case of the same length."""
    lowered = text.lower()
    return lowered if len(lowered) == len(text) else "".join(character.lower()[0] for character in text)


@lru_cache(_CACHED_WORDS)
def split_token(text: str) -> tuple[str, ...]:
    return tuple(_PIECE.findall(text))


@lru_cache(_CACHED_WORDS)
def word_of(piece: str) -> str:
    """What the lexicon knows a piece by."""
    return "0" * min(len(piece), 5) if piece.isdecimal() else lower(piece).translate(_PLAIN_MARKS)


@lru_cache(_CACHED_WORDS)
def regular_spellings(word: str) -> tuple[str | None, ...]:
    """The lower, title and upper spelling. None for a repeat, and where more than case would change (ß, µ)."""
    found: list[str | None] = []
    for spelling in word, word[:1].title() + word[1:], word.upper():
        found.append(spelling if spelling not in found and spelling.lower() == word else None)
    return tuple(found)


@lru_cache(_CACHED_WORDS)
def has_case(word: str) -> bool:
    return word != word.upper() and word[0].isalpha()


def tag_of(piece: str) -> int:
    spellings = regular_spellings(word_of(piece))
    return spellings.index(piece) if piece in spellings else MIXED


def source_words(source: str | None) -> dict[str, str]:
    """Each word of a source with its last spelling. A source all in capitals says nothing about any one word."""
    text = source or ""
    if sum(map(str.isupper, text)) * 2 > len(text) and " " in text:
        text = text.lower()
    return {lower(word or pair): word or pair for word, pair in _SOURCE_WORD.findall(text)}


def is_headline(tokens: Sequence[Token], source: str | None) -> bool:
    """A short line that, like its source, has no closing punctuation."""
    ending = "".join(token.text for token in tokens[-3:])
    return sum(token.text[0].isalpha() for token in tokens) in _HEADLINE_WORDS and not any(
        _ENDS_A_SENTENCE.search(text) for text in (ending, (source or "")[-10:])
    )


class Pieces:
    """Many sentences as one sequence, with CONTEXT edges around each."""

    def __init__(self) -> None:
        self.spellings = {EDGE: 0}  # numbered in the order of first use
        self.ids = array("i", [0] * CONTEXT)  # of each piece's spelling
        self.glued = bytearray(CONTEXT)  # whether no space comes before the piece
        self.starts = [CONTEXT]  # of each sentence, and of the one to come
        self.headlines: list[bool] = []
        self.sources: list[str | None] = []

    def add(self, tokens: Sequence[Token], source: str | None) -> None:
        end = -1
        for token in tokens:
            pieces = (_FIXED,) if is_fixed(token) else split_token(token.text)
            glued = token.start == end
            for piece in pieces:
                self.ids.append(self.spellings.setdefault(piece, len(self.spellings)))
                self.glued.append(glued)
                glued = True
            end = token.end
        self.ids.extend([0] * CONTEXT)
        self.glued += bytes(CONTEXT)
        self.starts.append(len(self.ids))
        self.headlines.append(is_headline(tokens, source))
        self.sources.append(source)
