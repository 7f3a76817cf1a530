"""A source or a translation as the checks see it. Each part is worked out when first asked for."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
import regex

from syscomb.checks.stats.record import BatchStats
from syscomb.checks.stats.signs import NOT_LATIN, SCRIPT_BITS
from syscomb.checks.stats.words import ANY_LANGUAGE, vocabulary
from syscomb.core.language_tags import bare
from syscomb.jit.bits import find_cell
from syscomb.text.languages import Language, all_languages, cldr, language
from syscomb.text.scanner import CAPITAL, NUMBER, PROTECTED, WORD, Scanned

_Outcome = TypeVar("_Outcome")

_NO_LANGUAGE = ("und", "mul", "mis", "zxx")
_SCRIPT_PARTS = {"Hans": ("Hani",), "Hant": ("Hani",), "Jpan": ("Hani", "Hira", "Kana"), "Kore": ("Hang", "Hani")}
_PAIRS = ["()", "[]", "（）", "【】", "《》", "「」", "『』", "«»", "»«", "“”", "„“", "„”", "””", "‘’", '""']
_ASIDE = regex.compile(
    "|".join(rf"\{pair[0]}[^{regex.escape(pair)}\n]{{1,300}}+\{pair[1]}" for pair in _PAIRS)
    + r"|(?<!\w)'[^'\n]{1,300}+'(?![a-z])"
)


@dataclass(frozen=True)
class Side:
    """What a language tag says of a text. Without a tag, nothing."""

    tag: str | None
    code: str | None  # of the language alone
    language: Language | None
    scripts: int  # their bits; 0 if unknown
    variant: str | None  # Hans, Hant, Cyrl or Latn, where the tag chooses one


@lru_cache(maxsize=256)
def side(tag: str | None) -> Side:
    if not tag or bare(tag) in _NO_LANGUAGE:
        return Side(None, None, None, 0, None)
    code, *subtags = tag.split("-")
    known, likely = language(tag), cldr.likely_script(tag) or ""
    named = bool(subtags) and subtags[0].title() == likely
    scripts = known.scripts if known and not named else _SCRIPT_PARTS.get(likely, (likely,))
    variant = likely if (subtags and likely in ("Hans", "Hant")) or (named and likely in ("Cyrl", "Latn")) else None
    return Side(tag, known.code if known else code, known, sum(SCRIPT_BITS.get(each, 0) for each in scripts), variant)


class Piece(NamedTuple):
    """A protected span, or a token."""

    text: str
    span: tuple[int, int]
    kind: int  # from text.protected; for a token, its flags
    key: int  # hash of what it stands for
    name: int = 0

    @property
    def plain(self) -> bool:
        return not self.kind & CAPITAL


class Passage:
    def __init__(self, string: str, side: Side, index: int, scanned: Scanned, batch_stats: BatchStats) -> None:
        self.string, self.side, self.given = string, side, index >= 0
        self.stats = batch_stats.text_stats[index]
        self._index, self._scanned, self._amounts = index, scanned, batch_stats.amounts
        self.offset = int(scanned.text_starts[index])  # of the string in the batch
        self._worked_out: dict[object, Any] = {}

    def worked_out(self, work: Callable[["Passage"], _Outcome]) -> _Outcome:
        """What the function gives for this passage. It is kept, so that a source is read once for all engines."""
        if work not in self._worked_out:
            self._worked_out[work] = work(self)
        return self._worked_out[work]

    @property
    def whole(self) -> tuple[int, int]:
        return 0, len(self.string)

    @cached_property
    def lower(self) -> str:
        return self.string.lower().replace("’", "'")

    @cached_property
    def spans(self) -> list[Piece]:
        """The protected spans."""
        spans, base = self._scanned.spans, self.offset
        if not (self.stats["markup"] or self.stats["literals"]):
            return []
        first, end = spans[:, 0].searchsorted((base, base + len(self.string)))
        return [
            Piece(self.string[start - base : stop - base], (start - base, stop - base), *rest)
            for start, stop, *rest in spans[first:end].tolist()
        ]

    @cached_property
    def prose(self) -> str:
        """The string, with spaces in place of its protected spans."""
        parts, read = [], 0
        for piece in self.spans:
            parts += [self.string[read : piece.span[0]], " " * len(piece.text)]
            read = piece.span[1]
        return "".join([*parts, self.string[read:]])

    @cached_property
    def token_rows(self) -> list[tuple[int, int, int, int]]:
        """The start, end, flags and key of each word and number outside protected spans."""
        starts, base = self._scanned.token_starts, self.offset
        rows = self._scanned.tokens[starts[self._index] : starts[self._index + 1] if self.given else 0]
        columns = (rows["start"] - base, rows["end"] - base, rows["flags"], rows["key"])
        return [
            row for row in zip(*(each.tolist() for each in columns), strict=True) if row[2] & (WORD | PROTECTED) == WORD
        ]

    @cached_property
    def words(self) -> list[Piece]:
        rows = (row for row in self.token_rows if not row[2] & NUMBER)
        return [Piece(self.string[start:end], (start, end), flags, key) for start, end, flags, key in rows]

    @cached_property
    def keys(self) -> set[int]:
        return {row[3] for row in self.token_rows}

    @property
    def amounts(self) -> list[tuple[Any, ...]]:
        """Rows of stats.amounts.Amount."""
        return list(np.asarray(self._amounts)[self.stats["first_amount"] : self.stats["end_amount"]].tolist())

    @cached_property
    def likely_languages(self) -> list[Language]:
        """The tag's language. With no tag, those that have most of the text's words, or else its script."""
        if self.side.tag:
            return [self.side.language] if self.side.language else []
        rivals = int(self.stats["rivals"])
        if rivals:
            return [each for bit, each in enumerate(all_languages()) if rivals >> bit & 1]
        scripts = int(self.stats["scripts"]) & NOT_LATIN
        return [each for each in all_languages() if SCRIPT_BITS[each.scripts[0]] & scripts]

    def is_aside(self, position: int) -> bool:
        """Whether the position is inside quotation marks or brackets, where foreign words belong."""
        return bisect_right(self._aside_edges, position) % 2 == 1

    @cached_property
    def _aside_edges(self) -> list[int]:
        return [edge for match in _ASIDE.finditer(self.string) for edge in match.span()]


@lru_cache(maxsize=1 << 14)
def languages_with(key: int) -> int:
    """A bit for each language in which the token with this key is frequent."""
    table = vocabulary()
    return int(table.bits[find_cell(table.keys, key)]) & ANY_LANGUAGE
