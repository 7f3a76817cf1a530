"""Words of a source in Latin script are left in the translation."""

from collections.abc import Iterator

import regex

from syscomb.checks.contract import LIKELY, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Piece, Side
from syscomb.checks.stats.record import SHORTEST_LEFTOVER
from syscomb.jit import Array

_LATIN_WORD = regex.compile(r"\p{Latin}+")


class SourceWords(Check):
    name = "foreign_word"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        among_others = (texts["not_latin"] > 0) & (texts["kept_latin"] > 0) & (sources["not_latin"] == 0)
        return among_others | (texts["kept_accented"] > 0) & (target.language is not None)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        stats, language = text.stats, text.side.language
        if source.stats["not_latin"] or (source.side.code and source.side.code == text.side.code):
            return  # a source in another script cites its Latin words
        among_others = 2 * stats["not_latin"] > stats["words"]
        if not (among_others or (language and language.scripts == ("Latn",) and stats["kept_accented"])):
            return
        words, letters = text.words, language.letters if language else ""
        for index, word in enumerate(words):
            if not word.plain or word.key not in source.keys or len(word.text) < SHORTEST_LEFTOVER:
                continue
            if not _LATIN_WORD.fullmatch(word.text) or text.is_aside(word.span[0]) or _is_code(word, text):
                continue
            # Beside another word that is kept, it is part of a name or a term: Tour de France.
            if any(each.key in source.keys for each in words[max(0, index - 1) : index + 2] if each is not word):
                continue
            if among_others or any(not letter.isascii() and letter not in letters for letter in word.text):
                yield self.found(LIKELY, word.span, f"{quoted(word.text)} is left from the source")


def _is_code(word: Piece, text: Passage) -> bool:
    start, end = word.span
    return bool(set(text.string[max(0, start - 1) : start] + text.string[end : end + 1]) & set("=/\\_-#@$<>(|"))
