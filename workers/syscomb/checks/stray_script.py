"""Words in a script that the target language does not write: left from the source, or a model's slip."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
import regex

from syscomb.checks.contract import CERTAIN, LIKELY, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.checks.stats import signs
from syscomb.checks.stats.signs import EAST_ASIAN, LATIN, NOT_LATIN, SCRIPT_BITS, script_pattern
from syscomb.jit import Array

_STROKES = "丨丶丿"  # Han characters that serve as punctuation
_MOST_RUNS = 50  # each is looked for in the source
_FEWEST_LATIN = 2  # new words, to tell an untagged text's script


class StrayScript(Check):
    name = "foreign_word"
    needs_source = False

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        others = texts["scripts"] & NOT_LATIN
        if target.scripts:
            return others & ~target.scripts
        families = np.where(others & EAST_ASIAN, others & ~EAST_ASIAN | signs.HAN, others)
        return (families & (families - 1) != 0) | (others != 0) & _is_latin(texts)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        own = text.side.scripts or _main_script(text)
        stray = int(text.stats["scripts"]) & NOT_LATIN & ~own
        if not own or not stray or not own & text.stats["scripts"]:
            return  # a text with nothing in its own script is in the wrong language
        source_script = source.side.scripts or (
            _main_script(source) if 2 * source.stats["not_latin"] > source.stats["words"] else LATIN
        )
        for match in islice(_runs(stray).finditer(text.prose), _MOST_RUNS):
            word = match[0]
            # One letter is a symbol, as in 5 μm, and a translation may cite a word or keep what the source cites.
            if (len(word) == 1 and (word in _STROKES or not _runs(signs.HAN).match(word))) or text.is_aside(
                match.start()
            ):
                continue
            in_source = word[:100] in source.string
            if in_source and not _runs(source_script).match(word):
                continue
            detail = "is left from the source" if in_source else "is in another script"
            yield self.found(
                CERTAIN if source.given or text.side.scripts else LIKELY, match.span(), f"{quoted(word)} {detail}"
            )


def _is_latin(text_stats: Any) -> Any:
    return (text_stats["new_latin"] >= _FEWEST_LATIN) & (text_stats["new_latin"] >= text_stats["not_latin"])


def _main_script(passage: Passage) -> int:
    """Latin names stand in any text, so Latin is the main script only if the translator wrote words in it."""
    if _is_latin(passage.stats):
        return LATIN
    scripts = int(passage.stats["scripts"])
    families = [EAST_ASIAN, *(bit for bit in SCRIPT_BITS.values() if not bit & (EAST_ASIAN | LATIN))]
    present = [family for family in families if family & scripts]
    return max(present, key=lambda family: sum(map(len, _runs(family).findall(passage.prose))), default=0)


@lru_cache
def _runs(scripts: int) -> "regex.Pattern[str]":
    letter = script_pattern(scripts)
    return regex.compile(rf"(?=\p{{L}}){letter}(?:(?=[\p{{L}}\p{{M}}]){letter}|ー)*+")
