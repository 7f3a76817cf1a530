"""A model talks about its translation: "Here is the translation:", or a note at the end."""

import re
from collections.abc import Iterator
from functools import cache

from syscomb.checks.contract import CERTAIN, LIKELY, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.jit import Array
from syscomb.text.languages import all_languages

_STEM = 5  # letters that "translation" shares with "translator"
_REMARK = 300  # characters
# Each kind of remark, with the marks that set it off. It counts only if the source has fewer of those.
_REMARKS = {
    ":：": re.compile(r"\A[^:：\n]{1,100}+[:：](?=\s*+\S)"),
    "(（\n": re.compile(r"(?<=\S)\s{0,4}+[(（\n][^(（\n]++\s*+\Z"),
}


class Commentary(Check):
    name = "debris"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return texts["has_odd_word"]

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        if not text.stats["has_odd_word"] or _words(_STEM).search(source.lower):
            return
        for marks, pattern in _REMARKS.items():
            if sum(map(text.string.count, marks)) <= sum(map(source.string.count, marks)):
                continue
            remark = pattern.match(text.string) or pattern.search(text.string, max(0, len(text.string) - _REMARK))
            if remark and (word := _words(None).search(remark[0].lower())):
                # One Han character also serves for "interpreter", and an unknown language has words of its own.
                strength = CERTAIN if len(word[0]) > 1 and source.likely_languages else LIKELY
                yield self.found(strength, remark.span(), f"{quoted(remark[0].strip())} is a remark on the translation")


@cache
def _words(letters: int | None) -> re.Pattern[str]:
    return re.compile("|".join({word[:letters]: 0 for each in all_languages() for word in each.translation_words}))
