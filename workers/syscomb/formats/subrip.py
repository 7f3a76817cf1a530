"""SubRip subtitles. A cue's id is its timing, since a file that lacks a cue numbers the rest anew."""

from bisect import insort
from collections.abc import Iterator
from typing import Self

import srt

from syscomb.formats.contract import CatalogueFile, Unit
from syscomb.formats.cues import broken_like, unbroken
from syscomb.text.files import decode_text


class SubRipFile(CatalogueFile[srt.Subtitle]):
    for_programs = False

    def _load(self, data: bytes) -> None:
        text, self._layout = decode_text(data, self.path)
        try:
            self._cues = list(srt.parse(text))
        except srt.SRTParseError as error:
            line = text.count("\n", 0, error.expected_start) + 1
            raise self._refusal(f"line {line} does not start an SRT cue; mend it, or give --input-format") from None
        except (OverflowError, ValueError):
            raise self._refusal("has a time or a number that is out of range; mend it") from None
        for cue in self._cues:
            if "-->" in cue.content and any(map(str.isdecimal, cue.content.split("\n"))):
                raise self._refusal(f"the cue after number {cue.index} has a damaged timing; mend it")
        self._renumber = False

    def _scan(self) -> Iterator[tuple[Unit, srt.Subtitle]]:
        for cue in self._cues:
            timing = " --> ".join(map(srt.timedelta_to_srt_timestamp, (cue.start, cue.end)))
            yield Unit(timing, unbroken(cue.content)), cue

    def _put(self, place: srt.Subtitle, text: str, fault: str) -> None:
        """SRT has no place for a flag that viewers would not see."""
        place.content = broken_like(place.content, text)

    def _keep(self, place: srt.Subtitle, earlier: Self, theirs: srt.Subtitle, fault: str) -> srt.Subtitle:
        place.content = theirs.content
        return place

    def _adopt(self, other: Self, place: srt.Subtitle) -> None:
        insort(self._cues, place, key=lambda cue: cue.start)
        self._renumber = True

    def dump(self) -> bytes:
        for number, cue in enumerate(self._cues, 1):
            cue.index = number if self._renumber or cue.index is None else cue.index
        return self._layout.encode(srt.compose(self._cues, reindex=False))
