"""Tags and placeholders that are all there, but not in their places."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import regex

from syscomb.checks.contract import CERTAIN, COSMETIC, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Piece, Side
from syscomb.checks.stats.words import frequent_words
from syscomb.jit import Array
from syscomb.text.protected import CLOSING_TAG, OPENING_TAG, PLACEHOLDER

# Other scripts have no spaces, or join their particles to the next word.
_SPACED = r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{Armenian}\p{Georgian}]"
_JOINED = regex.compile(_SPACED * 2)
_SENTENCE_START = regex.compile(r"[¿¡]|\p{Lu}(?:\p{Ll}|['’]| \p{Ll})")
_SENTENCE_END = regex.compile(r"(?r)\p{L}{4}\s?[.!?]\s*\Z|[。！？]\s*\Z")
_LETTERS = regex.compile(r"\p{L}+")
_ONLY_MARKS = regex.compile(r"[\s\p{P}]*")
_MISPLACED = {
    "a link that has lost its words": regex.compile(r"(?<!!)\[ ?\]\("),
    "a line that starts with punctuation": regex.compile(r"<br ?/?> ?[,.;，。、](?![.A-Za-z\d])"),
}
_FEWEST_OUTSIDE = 3  # words; fewer may be articles, which the target does without
_SHORTEST_WORD = 4  # letters; a shorter frequent word may be an ending too


class Placement(Check):
    name = "placement"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return (sources["markup"] != 0) & (texts["markup"] != 0)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        if not (source.stats["markup"] and text.stats["markup"]):
            return
        empty = Counter(tag.key for tag in source.worked_out(_empty_pairs))
        known = {piece.key for piece in source.spans}
        for tag in _empty_pairs(text):
            empty[tag.key] -= 1
            if empty[tag.key] < 0 and tag.key in known:
                yield self.found(CERTAIN, tag.span, f"{quoted(tag.text)} has lost its words")
        if not source.worked_out(_tags_inside_words):
            for tag in _tags_inside_words(text):
                # An ending or the rest of a compound may follow a closing tag.
                strength = CERTAIN if tag.kind == OPENING_TAG or _is_before_word(tag, text) else COSMETIC
                if tag.key in source.worked_out(_tags_beside_space):
                    yield self.found(strength, tag.span, f"the space beside {quoted(tag.text)} is lost")
        if (outer := _around_all(text)) and _words_outside(outer.key, source) >= _FEWEST_OUTSIDE:
            yield self.found(
                CERTAIN, outer.span, f"{quoted(outer.text)} holds the whole text, and only a part of the source"
            )
        for kind, pattern in _MISPLACED.items():
            if (match := pattern.search(text.string)) and not pattern.search(source.string):
                yield self.found(CERTAIN, match.span(), f"{quoted(match[0])} is {kind}")
        for piece in _outside_sentence(text):
            if piece.key in source.worked_out(_inside_sentence):
                yield self.found(CERTAIN, piece.span, f"{quoted(piece.text)} has left its place in the sentence")


def _empty_pairs(passage: Passage) -> list[Piece]:
    """The opening tag of each pair that holds only other tags, space and punctuation."""
    empty: list[Piece] = []
    waiting: list[Piece] = []  # open, with nothing in them so far
    end = 0
    for piece in passage.spans:
        if piece.kind < OPENING_TAG or not _ONLY_MARKS.fullmatch(passage.string, end, piece.span[0]):
            waiting = []
        if piece.kind == OPENING_TAG:
            waiting.append(piece)
        elif piece.kind == CLOSING_TAG and waiting:
            empty.append(waiting.pop())
        end = piece.span[1]
    return empty


def _tag_runs(passage: Passage) -> Iterator[tuple[Piece, str]]:
    """The first tag of each run of tags that open, or of tags that close, with the characters on its two sides."""
    tags = [piece for piece in passage.spans if piece.kind >= OPENING_TAG]
    first = tags[0] if tags else None
    for tag, following in pairwise([*tags, None]):
        assert first
        assert tag
        if not following or following.span[0] != tag.span[1] or following.kind != tag.kind:
            yield first, passage.string[first.span[0] - 1 : first.span[0]] + passage.string[tag.span[1] :][:1]
            first = following


def _tags_inside_words(passage: Passage) -> list[Piece]:
    return [tag for tag, sides in _tag_runs(passage) if _JOINED.fullmatch(sides)]


def _is_before_word(tag: Piece, text: Passage) -> bool:
    """Whether a frequent word of the target is joined to it."""
    word = _LETTERS.match(text.string, tag.span[1])
    language = text.side.language
    return bool(word and language and len(word[0]) >= _SHORTEST_WORD and word[0] in frequent_words(language))


def _around_all(passage: Passage) -> Piece | None:
    """The opening tag of the first pair, if that holds every word."""
    tag = next((piece for piece in passage.spans if piece.kind == OPENING_TAG), None)
    is_alone = tag and sum(piece.kind == OPENING_TAG and piece.name == tag.name for piece in passage.spans) == 1
    return tag if tag and is_alone and len(passage.token_rows) > 2 and not _words_outside(tag.key, passage) else None


def _words_outside(key: int, passage: Passage) -> int:
    """How many stand before this opening tag or after the last that closes its kind. -1 without such a pair."""
    start = next((piece for piece in passage.spans if piece.kind == OPENING_TAG and piece.key == key), None)
    ends = [piece for piece in passage.spans if start and piece.kind == CLOSING_TAG and piece.name == start.name]
    if not start or not ends:
        return -1
    return sum(not start.span[0] < row[0] < ends[-1].span[0] for row in passage.token_rows)


def _tags_beside_space(passage: Passage) -> set[int]:
    return {tag.key for tag, sides in _tag_runs(passage) if " " in sides}


def _values(passage: Passage) -> list[Piece]:
    """The placeholders that a program fills with words or numbers."""
    return [piece for piece in passage.spans if piece.kind == PLACEHOLDER and piece.text[0] in "{%$#"]


def _inside_sentence(passage: Passage) -> set[int]:
    """Those that follow a word, in a text that has none outside its sentences."""
    if _outside_sentence(passage):
        return set()
    before = ((piece, passage.string[max(0, piece.span[0] - 2) : piece.span[0]]) for piece in _values(passage))
    return {piece.key for piece, two in before if two[:1].isalnum()}


def _outside_sentence(passage: Passage) -> list[Piece]:
    """Those joined to the front of the first sentence, and those after the end of the last."""
    values, words = _values(passage), passage.token_rows
    if not values or not words:
        return []
    front = [piece for piece in values if piece.span[1] <= words[0][0]]
    back = [piece for piece in values if piece.span[0] >= words[-1][1]]
    is_joined = front and _SENTENCE_START.match(passage.string, front[-1].span[1])
    is_after = back and _SENTENCE_END.search(passage.string[: back[0].span[0]])
    return (front if is_joined else []) + (back if is_after else [])
