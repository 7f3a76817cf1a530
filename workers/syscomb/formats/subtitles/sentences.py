"""Joins the cues of a sentence, and shares its translation out over their timings again."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from syscomb.formats.subtitles.cues import Gap, break_places, shown, unbroken
from syscomb.text.languages.cldr import likely_script

_LONGEST_PAUSE = 2000  # milliseconds between two cues of a sentence
_MOST_CUES, _MOST_CHARACTERS = 6, 500  # of a sentence
_MOST_LINES = 2
_GROWTH, _LEAST_LIMIT = 1.3, 20  # a translation may always be so much longer than its source, and so long
_ENDED = regex.compile(r"[\p{Sentence_Terminal}…♪♫\])）—][\p{Pf}\p{Pi}\"'」』\s]*$")
_APART = regex.compile(
    r"^[-–—‐♪♫#\[(（]|\n|^\p{Lu}[\p{Lu} ]+:|^\P{Ll}*\p{Lu}{3}\P{Ll}*$"
)  # a speaker, a song, a sound, a sign
_WRAPPED = regex.compile(r"((?:<[^</>][^<>]*>|\{\\[^{}]*\})*+)([^<{]*+)((?:</[^<>]*>)*+)")
_AT_PUNCTUATION = regex.compile(r"\p{P}")
_MID_CLAUSE, _OVERFULL = 0.25, 2.0  # costs of a cut, beside the squared error in a piece's length


class Limits(NamedTuple):
    line: int  # characters
    speed: float  # characters a second, past which a viewer cannot follow


_LIMITS = {
    "Jpan": Limits(16, 8),
    "Hans": Limits(16, 11),
    "Hant": Limits(16, 11),
    "Kore": Limits(18, 14),
    "Thai": Limits(35, 25),
}
_USUAL = Limits(42, 25)


class Timed(NamedTuple):
    start: int  # milliseconds
    end: int
    text: str


def limits_for(language: str | None) -> Limits:
    return _LIMITS.get(likely_script(language) or "", _USUAL) if language else _USUAL


def sentence_sizes(cues: Sequence[Timed]) -> list[int]:
    """How many cues each sentence has. A file that hardly ends a sentence, as lyrics do, stays cue by cue."""
    texts = [unbroken(cue.text) for cue in cues]
    ended = [bool(_ENDED.search(shown(text)[-20:])) for text in texts]
    sizes, length = list[int](), 0
    for at, text in enumerate(texts):
        goes_on = (
            at > 0
            and 5 * sum(ended[max(0, at - 20) : at + 20]) >= min(len(cues), 20)
            and not ended[at - 1]
            and 0 <= cues[at].start - cues[at - 1].start <= cues[at - 1].end - cues[at - 1].start + _LONGEST_PAUSE
            and sizes[-1] < _MOST_CUES
            and length + len(text) <= _MOST_CHARACTERS
            and _belong_together(texts[at - 1], text)
        )
        sizes[len(sizes) - goes_on :] = [sizes[-1] + 1 if goes_on else 1]
        length = length * goes_on + len(text)
    return sizes


def _belong_together(first: str, second: str) -> bool:
    """Tags may only stand around a whole cue, and be the same, or they could not be shared out."""
    one, other = (_WRAPPED.fullmatch(text) for text in (first, second))
    is_alike = one and other and (one[1], one[3]) == (other[1], other[3])
    return bool(
        one and other and is_alike and all(each[2].strip() and not _APART.search(each[2]) for each in (one, other))
    )


def joined(texts: Sequence[str]) -> str:
    """Without the tags that all have around them. A text that stays on screen for a second cue counts once."""
    parts = [_WRAPPED.fullmatch(unbroken(text)) for text in texts]
    words = [part[2] if part else unbroken(text) for part, text in zip(parts, texts, strict=True)]
    return unbroken("\n".join(text.replace("\n", " ") for before, text in pairwise(["", *words]) if text != before))


def length_limit(cues: Sequence[Timed], source: str, language: str | None) -> int:
    line, speed = limits_for(language)
    room = min(_MOST_LINES * line * len(cues), speed * sum(cue.end - cue.start for cue in cues) / 1000)
    return round(max(room + len(source) - len(shown(source)), _GROWTH * len(source), _LEAST_LIMIT))


def shared_out(cues: Sequence[Timed], text: str, language: str | None) -> list[str]:
    """A piece for each cue, by its share of the time and of the source, cut at punctuation where that is near."""
    text, room = " ".join(text.split()), _MOST_LINES * limits_for(language).line
    times, sizes = [max(1, cue.end - cue.start) for cue in cues], [len(shown(cue.text)) for cue in cues]
    wanted = [
        len(text) * (time / sum(times) + size / (sum(sizes) or 1)) / 2 for time, size in zip(times, sizes, strict=True)
    ]
    gaps: list[Gap] = [
        (0, 0),
        *(gap for gap in break_places(text, language) if gap[0] > 0 and gap[1] < len(text)),
        (len(text),) * 2,
    ]
    count, ends = min(len(cues), len(gaps) - 1), list(accumulate(wanted))

    @cache
    def best(piece: int, first: int) -> tuple[float, tuple[int, ...]]:
        """For the pieces from this one on, which starts after the gap `first`: their cost, and their last gaps."""
        options = []
        lasts = range(first + 1, len(gaps) - (count - 1 - piece)) if piece < count - 1 else [len(gaps) - 1]
        for last in sorted(lasts, key=lambda at: abs(gaps[at][0] - ends[piece]))[:12]:
            size = gaps[last][0] - gaps[first][1]
            cost = (size / max(wanted[piece], 1) - 1) ** 2 + _OVERFULL * (size > room)
            cost += _MID_CLAUSE * (not _AT_PUNCTUATION.match(text[gaps[last][0] - 1 : gaps[last][0]]))
            rest = best(piece + 1, last) if piece < count - 1 else (0.0, ())
            options.append((cost + rest[0], (last, *rest[1])))
        return min(options)

    pieces = [text[gaps[first][1] : gaps[last][0]] for first, last in pairwise([0, *best(0, 0)[1]])]
    pieces += pieces[-1:] * (len(cues) - count)  # too few words: the last stay on screen
    wrappers = [_WRAPPED.fullmatch(unbroken(cue.text)) for cue in cues]
    return [
        (found[1] if found else "") + wrapped(piece, language) + (found[3] if found else "") if piece else ""
        for piece, found in zip(pieces, wrappers, strict=True)
    ]


def wrapped(text: str, language: str | None) -> str:
    """A text that is too long for one line gets two, of about equal length."""
    line = limits_for(language).line
    if "\n" in text or len(shown(text)) <= line or not (gaps := break_places(text, language)):
        return text

    def cost(gap: Gap) -> float:
        longer = max(gap[0], len(text) - gap[1])
        return longer / line + (longer > line) + _MID_CLAUSE * (not _AT_PUNCTUATION.match(text[gap[0] - 1 : gap[0]]))

    start, end = min(gaps, key=cost)
    return f"{text[:start]}\n{text[end:]}".strip()
