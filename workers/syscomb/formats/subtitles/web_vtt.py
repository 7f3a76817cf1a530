"""WebVTT subtitles. A cue's id is its timing, as in SRT. Only the text of a cue is written anew."""

import re
from bisect import insort
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from syscomb.core.files import decode_text
from syscomb.core.spacing import edges
from syscomb.formats.contract import NOTE_MARK, Unit, language_or_none
from syscomb.formats.subtitles.cues import unbroken
from syscomb.formats.subtitles.sentences import Timed
from syscomb.formats.subtitles.subtitle_file import SubtitleFile

# Engines would translate a speaker's name, and a voice needs no closing tag.
_CODES = r"<(?:v|c|lang)[ .][^<>]*>|</(?:v|c|lang)>|<\d[\d:.]*>"
_TIME = r"(?:(\d{1,9}):)?(\d\d?):(\d\d\.\d{3})"
_TIMING = re.compile(rf"[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}(?!\d)")
_COMMENT = re.compile(r"NOTE(?:\s|$)")
_LANGUAGE = re.compile(r"(?m)^Language:(.*)")
_OUR_NOTE = f"NOTE {NOTE_MARK}"


@dataclass
class _Cue:
    before: list[str]  # the blocks since the last cue: comments, styles and regions
    head: str  # its identifier, timing and settings
    times: tuple[str, ...]  # start and end
    text: str


class WebVttFile(SubtitleFile):
    def _load(self, data: bytes) -> None:
        text, self._layout = decode_text(data, self.path)
        if not text.lstrip().startswith("WEBVTT"):
            raise self._refusal("does not start with WEBVTT; add that line, or give --input-format")
        self._header, *blocks = ("\n".join(lines) for lines in _blocks(text.lstrip().split("\n")))
        self._cues: list[_Cue] = []
        self._rest: list[str] = []
        for block in blocks:
            if _COMMENT.match(block) or "-->" not in block:
                self._rest.append(block)
                continue
            start = block.rfind("\n", 0, block.index("-->")) + 1
            if not (timing := _TIMING.match(block, start)):
                raise self._refusal("has a cue whose timing is damaged; write each as 00:00:01.000 --> 00:00:02.000")
            line, _, words = block[start:].partition("\n")
            parts = timing.groups("0")
            times = tuple(
                f"{int(hours):02}:{int(minutes):02}:{rest}" for hours, minutes, rest in (parts[:3], parts[3:])
            )
            self._cues.append(_Cue(self._rest, block[:start] + line, times, words))
            self._rest = []

    def text_languages(self) -> list[str]:
        return [tag for name in _LANGUAGE.findall(self._header) if (tag := language_or_none(name))]

    def keep_header(self, earlier: Self) -> None:
        self._header, self._layout = earlier._header, earlier._layout
        self._rest = list(dict.fromkeys([*self._rest, *earlier._rest]))

    def retarget(self, language: str) -> None:
        self._header = _LANGUAGE.sub(f"Language: {language}", self._header)

    def _timed(self, cue: _Cue) -> Timed:
        start, end = (
            round(1000 * (3600 * int(time[:-10]) + 60 * int(time[-9:-7]) + float(time[-6:]))) for time in cue.times
        )
        return Timed(start, end, cue.text)

    def _unit(self, cue: _Cue) -> Unit:
        text = _plain(unbroken(cue.text))
        comments = [block for block in cue.before if _COMMENT.match(block)]
        return Unit(
            " --> ".join(cue.times),
            text,
            note="\n".join(each[4:].strip() for each in comments if not each.startswith(_OUR_NOTE)),
            protect=(_CODES,) * bool(re.search(_CODES, text)),
            flagged=any(each.startswith(_OUR_NOTE) for each in comments),
        )

    def _escaped(self, text: str) -> str:
        return re.sub(r"<(?![/\w][^<>]*>)", "&lt;", re.sub(r"&(?!#?\w+;)", "&amp;", text))

    def _write(self, cue: _Cue, lines: str, fault: str) -> None:
        """Lines of spaces around the text hold its place on the screen."""
        old = cue.text
        above, below = edges(old)
        cue.text = above[: above.rfind("\n") + 1] + lines + below * ("\n" in below) if lines and old.strip() else lines
        _flag(cue, fault)

    def _keep_cue(self, cue: _Cue, theirs: _Cue, fault: str) -> None:
        cue.text, cue.before = theirs.text, list(dict.fromkeys([*cue.before, *theirs.before]))
        if cue.times == theirs.times:
            cue.head = theirs.head
        if fault:
            _flag(cue, fault)

    def _adopt(self, other: Self, place: list[_Cue]) -> None:
        for theirs in place:
            insort(self._cues, theirs, key=lambda cue: cue.times[0])

    def dump(self) -> bytes:
        blocks = [block for cue in self._cues for block in (*cue.before, f"{cue.head}\n{cue.text}".rstrip("\n"))]
        # Styles and regions count only above the first cue, and another may have been added there.
        settings = dict.fromkeys(each for each in blocks if each.startswith(("STYLE", "REGION")) and "-->" not in each)
        if self._cues and not settings.keys() <= set(self._cues[0].before):
            blocks = [*settings, *(each for each in blocks if each not in settings)]
        return self._layout.encode("\n\n".join([self._header, *blocks, *self._rest]) + "\n")


def _blocks(lines: list[str]) -> Iterator[list[str]]:
    """An empty line ends a block, and so does another timing. A line of spaces does only where a block follows."""
    block: list[str] = []
    has_timing = True  # the header takes none
    for number, line in enumerate(lines):
        following = lines[number + 1 : number + 3]
        # Right below a timing, the line that follows is the cue's text, and no identifier.
        following = following[:1] if block and "-->" in block[-1] else following
        opens = any("-->" in each or _COMMENT.match(each) for each in following) and following[0].strip()
        is_gap = not line or (line.isspace() and (opens or not block))
        if block and (is_gap or (has_timing and "-->" in line)):
            yield block
            block, has_timing = [], False
        if not is_gap:
            block.append(line)
            has_timing |= "-->" in line
    if block:
        yield block


def _flag(cue: _Cue, fault: str) -> None:
    cue.before = [block for block in cue.before if not block.startswith(_OUR_NOTE)]
    cue.before += [_OUR_NOTE + fault.replace("-->", "→")] * bool(fault)


def _plain(text: str) -> str:
    """Other entities stay, and are protected as such."""
    return re.sub(r"&amp;(?!#?\w+;)", "&", text)
