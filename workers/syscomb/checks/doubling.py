"""An engine says a short text twice, which is too little for the check on loops."""

from collections.abc import Iterator
from typing import Any

import regex

from syscomb.checks.contract import CERTAIN, COSMETIC, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.checks.stats import signs
from syscomb.jit import Array

_LONGEST = 1000  # characters
_FEW_WORDS, _GROWTH = 12, 2
_NOT_SAID = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
_SHORTEST_RUN_ON = 5  # letters; shorter halves make words: couscous, ドキドキ
_SHORTEST_PLAIN = 5  # letters
# These languages double longer words too, by their grammar: yavaş yavaş.
_REDUPLICATING, _SHORTEST_THERE = {None, "tr", "az", "id", "ms", "it", "el", "hi", "ur", "bn", "vi", "th"}, 8
_KATAKANA = regex.compile(r"[\p{Katakana}ー]{3,}")
_HAN = regex.compile(r"\p{Han}")


class Doubling(Check):
    name = "debris"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return _may_repeat(sources, texts)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        if len(text.string) > _LONGEST or not _may_repeat(source.stats, text.stats) or not source.words:
            return
        said = _NOT_SAID.sub("", text.prose)
        size = _period(said)
        if size == len(said) or said.isdigit() or _repeats(source):
            return
        first, again = said[:size], said[size : 2 * size]
        if text.stats["words"] == 1:
            is_long = size >= _SHORTEST_RUN_ON or bool(_KATAKANA.fullmatch(first))
            is_certain = is_long and text.string.strip().isalpha()  # anak-anak is a plural
        elif text.stats["scripts"] & signs.EAST_ASIAN:
            is_certain = len(_HAN.findall(first)) >= 2 or size >= _SHORTEST_RUN_ON or " " in text.string.strip()
        else:
            shortest = _SHORTEST_THERE if text.side.code in _REDUPLICATING else _SHORTEST_PLAIN
            is_phrase = len(text.prose.split()) > 3 and size > 3
            is_certain = size >= shortest or again[0].isupper() or is_phrase
        # Two sentences or clauses may come out alike: "Thanks. Thank you."
        has_parts = source.stats["sentences"] + source.stats["commas"] > 1
        if is_certain and size > 1 and (not has_parts or text.stats["sentences"] > source.stats["sentences"]):
            yield self.found(CERTAIN, text.whole, f"{quoted(text.string)} repeats itself")
        elif text.stats["words"] > 1 and size > 2 and not has_parts:
            yield self.found(COSMETIC, text.whole, f"{quoted(text.string)} may repeat itself")


def _may_repeat(source: Any, text: Any) -> Any:
    has_grown = (text["words"] <= _FEW_WORDS) & (text["length"] >= _GROWTH * source["length"])
    return (text["words"] > 0) & ((text["unpaired"] == 0) | (text["words"] == 1) | has_grown)


def _period(letters: str) -> int:
    """The length of the shortest stretch whose copies make up the letters."""
    folded = "".join(letter.lower()[0] for letter in letters)
    return max((folded + folded).find(folded, 1), 0)


def _repeats(passage: Passage) -> bool:
    letters = _NOT_SAID.sub("", passage.prose[:_LONGEST])
    return _period(letters) < len(letters) or 2 * len(passage.keys) <= len(passage.token_rows)
