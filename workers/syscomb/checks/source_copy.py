"""The source comes back untranslated, whole or in part."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from syscomb.checks.contract import CERTAIN, COSMETIC, LIKELY, Check, Finding, StatsColumns, Strength, quoted
from syscomb.checks.passage import Passage, Piece, Side, languages_with
from syscomb.checks.stats.words import language_bit
from syscomb.jit import Array
from syscomb.text.scanner import UNSPACED

_FEWEST_WORDS = 3  # fewer may be a name, or the same in both languages
_RUN = 6  # plain words in a row
_RUN_FREQUENT = 2


class SourceCopy(Check):
    name = "source_copy"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        is_same = (texts["wording"] == sources["wording"]) & (texts["words"] >= _FEWEST_WORDS - 1)
        return is_same | _may_have_stretch(texts, target)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        origin, target, stats = source.side, text.side, text.stats
        akin = target.language.akin if target.language else ()
        if origin.code and (origin.code == target.code or origin.code in akin):
            return
        if stats["wording"] == source.stats["wording"]:
            if strength := _strength(text):
                yield self.found(strength, text.whole, "the text is the source")
        elif _may_have_stretch(stats, target):
            yield from self._copied_stretch(source, text)

    def _copied_stretch(self, source: Passage, text: Passage) -> Iterator[Finding]:
        pairs = set(pairwise(word.key for word in source.words))
        own = language_bit(text.side.language)
        stretch: list[Piece] = []
        for word in [*text.words, None]:
            if word and stretch and (stretch[-1].key, word.key) in pairs:
                stretch.append(word)
                continue
            plain = [each for each in stretch if each.plain and not each.kind & UNSPACED]
            # Where the target's own words are known, fewer will do, unless a capital shows a name or a title.
            fewest = _RUN_FREQUENT if own and len(plain) == len(stretch) else _RUN
            if len(plain) >= fewest and not text.is_aside(plain[len(plain) // 2].span[0]):
                frequent = [bits for each in plain if (bits := languages_with(each.key))]
                if sum(not bits & own for bits in frequent) >= _RUN_FREQUENT:
                    span = stretch[0].span[0], stretch[-1].span[1]
                    yield self.found(LIKELY, span, f"{quoted(text.string[slice(*span)])} is not translated")
            stretch = [word] if word else []


def _may_have_stretch(text_stats: Any, target: Side) -> Any:
    is_foreign = (text_stats["rival_words"] >= _RUN_FREQUENT) & (target.language is not None)
    return (text_stats["kept_run"] >= _RUN) | (text_stats["kept_run"] >= _RUN_FREQUENT) & is_foreign


def _strength(text: Passage) -> Strength | None:
    """A source may be in the target language already, or be a name. Names have capitals, but for frequent words."""
    stats, target = text.stats, text.side
    other_script = bool(target.scripts and not target.scripts & stats["scripts"])
    words = [word for word in text.words if word.text[0] != "#"]
    if len(words) < _FEWEST_WORDS - 1 or not (other_script or stats["rival_words"] > stats["own_words"]):
        return None
    shouted = text.string.isupper() and stats["rival_words"] >= _RUN_FREQUENT
    if len(words) >= _FEWEST_WORDS and (shouted or any(word.plain and not languages_with(word.key) for word in words)):
        return CERTAIN if stats["rival_words"] and (target.tag or len(words) > _FEWEST_WORDS) else LIKELY
    return COSMETIC if other_script and words[-1].plain else None
