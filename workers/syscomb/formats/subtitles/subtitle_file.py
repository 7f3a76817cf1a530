"""What SubRip and WebVTT share: a unit is a cue or, in a file that is being translated, a sentence's cues."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, Self

from syscomb.formats.contract import CatalogueFile, Unit
from syscomb.formats.subtitles.cues import broken_like
from syscomb.formats.subtitles.sentences import Timed, joined, length_limit, sentence_sizes, shared_out, wrapped

Cue = Any  # the format's own


class SubtitleFile(CatalogueFile[list[Cue]]):
    for_programs = False
    stray_units = "it may have been timed anew"
    _cues: list[Cue]
    _sentence_of: dict[tuple[int, int], str] | None = None  # by a cue's times, the id of a sentence of several

    @abstractmethod
    def _timed(self, cue: Cue) -> Timed: ...

    @abstractmethod
    def _unit(self, cue: Cue) -> Unit: ...

    @abstractmethod
    def _write(self, cue: Cue, lines: str, fault: str) -> None: ...

    @abstractmethod
    def _keep_cue(self, cue: Cue, theirs: Cue, fault: str) -> None: ...

    def _escaped(self, text: str) -> str:
        return text

    def join_sentences(self) -> None:
        self._sentence_of, timed, at = {}, list(map(self._timed, self._cues)), 0
        for size in sentence_sizes(timed):
            first, last = (self._unit(self._cues[each]).id.split(" --> ") for each in (at, at + size - 1))
            self._sentence_of |= {cue[:2]: f"{first[0]} --> {last[1]}" for cue in timed[at : at + size] if size > 1}
            at += size
        self.__dict__.pop("_found", None)

    def align(self, source: Self, records: Sequence[str] = ()) -> None:
        self._sentence_of = source._sentence_of
        self.__dict__.pop("_found", None)

    def _scan(self) -> Iterator[tuple[Unit, list[Cue]]]:
        sentences = self._sentence_of or {}
        for name, run in groupby(self._cues, lambda cue: sentences.get(self._timed(cue)[:2]) or id(cue)):
            cues = list(run)
            units = list(map(self._unit, cues))
            unit = units[0]
            if isinstance(name, str):
                note, flagged = (
                    "\n".join(filter(None, (each.note for each in units))),
                    any(each.flagged for each in units),
                )
                unit = Unit(name, joined([each.text for each in units]), note=note, flagged=flagged)
            if self._sentence_of is not None:
                unit = unit._replace(limit=length_limit(list(map(self._timed, cues)), unit.text, self.wanted.target))
            yield unit, cues

    def _put(self, place: list[Cue], text: str, fault: str) -> None:
        timed, text, language = list(map(self._timed, place)), self._escaped(text), self.wanted.target
        if len(place) == 1:
            pieces = [broken_like(timed[0].text, text, language)]
            if self._sentence_of is not None and pieces[0] != timed[0].text.strip():
                pieces = [wrapped(pieces[0], language)]
        elif text == joined([cue.text for cue in timed]):
            pieces = [cue.text.strip() for cue in timed]
        else:
            pieces = shared_out(timed, text.replace("-->", "→"), language)
        for at, (cue, piece) in enumerate(zip(place, pieces, strict=True)):
            self._write(cue, piece, fault * (not at))

    def _keep(self, place: list[Cue], earlier: Self, theirs: list[Cue], fault: str) -> list[Cue]:
        """Cue by cue, unless the sentence now has another number of them."""
        if len(place) != len(theirs):
            self._put(place, joined([earlier._unit(cue).text for cue in theirs]), fault)
            return place
        for at, (cue, their_cue) in enumerate(zip(place, theirs, strict=True)):
            self._keep_cue(cue, their_cue, fault * (not at))
        return place
