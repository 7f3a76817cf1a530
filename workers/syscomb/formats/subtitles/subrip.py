"""SubRip subtitles. A cue's id is its timing, since a file that lacks a cue numbers the rest anew."""

import re
from bisect import insort
from dataclasses import dataclass, replace
from typing import Self

from syscomb.core.files import decode_text
from syscomb.formats.contract import Unit
from syscomb.formats.subtitles.cues import unbroken
from syscomb.formats.subtitles.sentences import Timed
from syscomb.formats.subtitles.subtitle_file import SubtitleFile

# Players take these variants, which editors and input methods write.
_TIME = r"(\d{1,9})[,.:，．。：](\d{1,9})[,.:，．。：](\d{1,9})(?:[,.:，．。：](\d{0,9}))?"
_TIMING = re.compile(rf"\s*+{_TIME} *+-[ -] *+> *+{_TIME}(?!\d)")
_NUMBER = re.compile(r"\ufeff?-?\d++(?:\.\d*+)?")


@dataclass
class _Cue:
    number: str
    timing: str  # its whole line
    start: int  # milliseconds
    end: int
    text: str = ""


class SubRipFile(SubtitleFile):
    def _load(self, data: bytes) -> None:
        """A cue's text runs to the next timing or its number, since files have too many blank lines, or too few."""
        text, self._layout = decode_text(data, self.path)
        self._cues: list[_Cue] = []
        self._renumber = False
        lines: dict[int, str] = {}  # since the last timing, by their numbers
        for number, line in enumerate(text.split("\n"), 1):
            if timing := _TIMING.match(line):
                has_number = bool(lines) and _NUMBER.fullmatch(lines[next(reversed(lines))].strip())
                own = lines.popitem()[1].strip().lstrip("\ufeff") if has_number else str(len(self._cues) + 1)
                self._close_cue(lines)
                times = timing.groups("")
                self._cues.append(_Cue(own, line.strip(), _milliseconds(times[:4]), _milliseconds(times[4:])))
                lines = {}
            elif line.strip():
                lines[number] = line
        self._close_cue(lines)

    def _close_cue(self, lines: dict[int, str]) -> None:
        if lines and not self._cues:
            raise self._refusal(f"line {min(lines)} does not start an SRT cue; mend it, or give --input-format")
        if lines:
            cue = self._cues[-1]
            cue.text = "\n".join(lines.values())
            if "-->" in cue.text and any(map(str.isdecimal, lines.values())):
                raise self._refusal(f"the cue after number {cue.number} has a damaged timing; mend it")

    def _timed(self, cue: _Cue) -> Timed:
        return Timed(cue.start, cue.end, cue.text)

    def _unit(self, cue: _Cue) -> Unit:
        return Unit(f"{_timestamp(cue.start)} --> {_timestamp(cue.end)}", unbroken(cue.text))

    def _write(self, cue: _Cue, lines: str, fault: str) -> None:
        """SRT has no place for a flag that viewers would not see."""
        cue.text = lines

    def _keep_cue(self, cue: _Cue, theirs: _Cue, fault: str) -> None:
        cue.text = theirs.text

    def _adopt(self, other: Self, place: list[_Cue]) -> None:
        for theirs in place:
            insort(self._cues, replace(theirs), key=lambda cue: cue.start)
        self._renumber = True

    def dump(self) -> bytes:
        blocks = (
            f"{number if self._renumber else cue.number}\n{cue.timing}\n{cue.text}\n\n"
            for number, cue in enumerate(self._cues, 1)
        )
        return self._layout.encode("".join(blocks))


def _milliseconds(fields: tuple[str, ...]) -> int:
    hours, minutes, seconds, rest = (int(field or 0) for field in fields)
    return ((hours * 60 + minutes) * 60 + seconds) * 1000 + rest


def _timestamp(time: int) -> str:
    return f"{time // 3_600_000:02}:{time // 60_000 % 60:02}:{time // 1000 % 60:02},{time % 1000:03}"
