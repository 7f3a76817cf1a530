"""A cue's line breaks are layout: engines get whole sentences, which are then broken alike."""

from bisect import bisect_left
from functools import cache
from itertools import accumulate
from typing import Any

import regex

from syscomb.text.languages.cldr import likely_script

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\u30fc\uff00-\uffef]"
_CODE = regex.compile(r"<[^<>]*+>|\{[^{}]*+\}|&#?\w++;")
_SPEAKER = r"(?:<[^<>v][^<>]*>|\{[^{}]*\})*(?:[-–—‐]|<v[ .])"
_LAYOUT_BREAK = regex.compile(rf"\n(?!{_SPEAKER})")
_SPACES = regex.compile(rf"(?:{_CODE.pattern})(*SKIP)(*FAIL)|[ \u3000\u200b]++(*SKIP)(?![!?:;»–—-])")
_NEXT_SPEAKER = regex.compile(rf"(?<=\p{{P}}) *+(?<= |{_UNSPACED})(?={_SPEAKER})")
_PHRASED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]")
# By the classes of Unicode's line breaking algorithm (UAX 14), and never before a Chinese particle, nor
# inside a word of katakana or of letters.
_NO_BREAK = regex.compile(
    r"(?=[\s\p{lb=CL}\p{lb=CP}\p{lb=NS}\p{lb=CJ}\p{lb=EX}\p{lb=IS}\p{lb=IN}\p{lb=PO}\p{M}\p{Pf}ๆฯะาำ了的着们們吗嗎呢吧])"
    r"|(?<=[\s\p{lb=OP}\p{lb=PR}\p{Pi}\p{Nd}เ-ไ-])|(?<=[\p{Katakana}ー])(?=\p{Katakana})"
    r"|(?<=[\0-\u0dff])(?=[\0-\u0dff])"
)
_PAUSES = "、。，！？；："  # the one sure end of a word in a text without spaces
_REACH = 0.5  # of a line, by which a break may move to such a mark

Gap = tuple[int, int]  # what a line break takes the place of


def unbroken(cue: str) -> str:
    """Only a line that starts another speaker's words stays a line."""
    return _LAYOUT_BREAK.sub(" ", regex.sub(rf"(?<={_UNSPACED})\n(?={_UNSPACED})", "", _tidy(cue)))


def broken_like(original: str, text: str, language: str | None = None) -> str:
    """A blank line would end the cue, and an arrow would start one."""
    text, original = _tidy(text).replace("-->", "→"), _tidy(original)
    if text == (whole := unbroken(original)):
        return original
    if "\n" in text or "\n" not in original:
        return text
    # Where the speakers' lines were run together, their dashes show the place.
    gaps = [gap.span() for gap in _NEXT_SPEAKER.finditer(text)] if "\n" in whole else []
    gaps = gaps or break_places(text, language)
    chosen = set()
    reach = _REACH * len(text) / (1 + original.count("\n"))
    pauses = [gap for gap in gaps if text[gap[0] - 1] in _PAUSES]
    for line_break in regex.finditer("\n", original) if gaps else ():
        wanted = line_break.start() / len(original) * len(text)
        pause = _nearest(pauses or gaps, wanted)
        chosen.add(pause if abs(pause[0] - wanted) <= reach else _nearest(gaps, wanted))
    edges = [0, *(edge for gap in sorted(chosen) for edge in gap), len(text)]
    return _tidy("\n".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)))


def break_places(text: str, language: str | None) -> list[Gap]:
    """Where the language lets a line end."""
    return sorted([*(gap.span() for gap in _SPACES.finditer(text)), *_between_phrases(text, language)])


def shown(text: str) -> str:
    return _CODE.sub("", text)


def _nearest(gaps: list[Gap], place: float) -> Gap:
    at = bisect_left(gaps, place, key=lambda gap: gap[0])
    return min(gaps[max(at - 1, 0) : at + 1], key=lambda gap: abs(gap[0] - place))


def _tidy(text: str) -> str:
    return "\n".join(line.strip(" \t") for line in regex.split(r"[\r\n]", text.strip()) if line.strip())


def _between_phrases(text: str, language: str | None) -> list[Gap]:
    """Japanese, Chinese and Thai have no spaces between words, so BudouX's models find the phrases."""
    if not _PHRASED.search(text):
        return []
    masked = _CODE.sub(lambda code: "\0" * len(code[0]), text)
    places = [at for at, character in enumerate(masked) if character != "\0"]
    plain = masked.replace("\0", "")
    ends = list(accumulate(map(len, _parser(_model(plain, language)).parse(plain))))[:-1]
    ends = sorted({*ends, *(at for at in range(1, len(plain)) if plain[at - 1] in _PAUSES)})
    return [(places[end - 1] + 1,) * 2 for end in ends if not _NO_BREAK.match(plain, end)]


def _model(text: str, language: str | None) -> str:
    script = likely_script(language) if language else None
    if regex.search(r"\p{Thai}", text):
        return "thai"
    if script == "Jpan" or regex.search(r"\p{Hiragana}|\p{Katakana}", text):
        return "japanese"
    return "traditional_chinese" if script == "Hant" else "simplified_chinese"


@cache
def _parser(model: str) -> Any:
    import budoux

    return getattr(budoux, f"load_default_{model}_parser")()
