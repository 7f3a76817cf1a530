"""What every format of catalogues provides: its units, and a way to write translations back among the rest."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Literal, NamedTuple, Self, TypeVar

from syscomb.core.errors import SyscombError
from syscomb.core.language_tags import from_posix, normal_tag
from syscomb.formats.catalogues.apostrophes import Apostrophes
from syscomb.formats.catalogues.plurals import NumberSample

if TYPE_CHECKING:
    from syscomb.formats.catalogues.icu import Outline

NOTE_MARK = "syscomb: "  # starts our notes in a file, so that a later run can replace them

Place = TypeVar("Place")  # where a format finds a unit again


class Unit(NamedTuple):
    """One text of a file. Each plural form is a unit of its own."""

    id: str
    text: str  # the translation or, in a file of one language, the only text
    source: str | None = None  # None in a file of one language
    state: Literal["open", "translated", "locked"] = "open"  # a draft that awaits review may be open
    context: str = ""
    note: str = ""
    sample: NumberSample | None = None  # of a plural form
    limit: int | None = None  # characters
    protect: tuple[str, ...] = ()  # patterns for the format's own codes
    document: str | None = None  # if the file holds several
    flagged: bool = False  # its translation awaits review
    apostrophes: Apostrophes = "plain"  # how a translation must write them

    @property
    def original(self) -> str:
        """What there is to translate."""
        return self.text if self.source is None else self.source


class Languages(NamedTuple):
    source: str | None = None
    target: str | None = None


class CatalogueFile(ABC, Generic[Place]):
    """A file, read whole."""

    binary = False
    is_multilingual = False  # one file holds the source and all its translations
    for_programs = True  # so that a text with broken placeholders or tags must not be written
    stray_units = ""  # why a target may have units that its source lacks, if that makes the two unfit to merge
    icu_quoting = True  # whether apostrophes quote in its ICU messages
    longest_text: int | None = None  # characters that the format can store for a unit
    verbatim = False  # set on an engine's own copy, in which a text stands even if it would break a program
    prepared: Languages | None = None  # what it declared before it was made ready for another language
    origins: Mapping[str, str] = {}  # after `align`, by the id of a source's unit, the id of its translation here
    drops_edits: bool | None = None  # after `dump`, whether it lacks some of a target's layout; None if it cannot tell

    def __init__(self, data: bytes, path: Path, wanted: Languages) -> None:
        self.original_bytes, self.path, self.wanted = data, path, wanted
        self.notes: dict[str, str] = {}  # by id, the fault of each unit that was put or kept with one
        self.untranslated: set[str] = set()  # the ids that were put for lack of a usable translation
        self._load(data)

    @abstractmethod
    def _load(self, data: bytes) -> None: ...

    @abstractmethod
    def _scan(self) -> Iterator[tuple[Unit, Place]]:
        """Every unit, in the file's order."""

    @abstractmethod
    def _put(self, place: Place, text: str, fault: str) -> None:
        """Store a translation. With a fault, flag it in the format's own way."""

    @abstractmethod
    def _keep(self, place: Place, earlier: Self, theirs: Place, fault: str) -> Place:
        """Copy a translation with all that belongs to it, and say where it is now."""

    @abstractmethod
    def _adopt(self, other: Self, place: Place) -> None:
        """Add an entry of another file."""

    @abstractmethod
    def dump(self) -> bytes:
        """The file, with what was put."""

    @property
    def is_document(self) -> bool:
        """Whether there is more to it than its texts, which people may edit and which must follow the source."""
        return not self.for_programs

    def declared(self) -> Languages:
        """The languages that the file names."""
        return Languages()

    def text_languages(self) -> list[str]:
        """Those that the file names for its translations or, in a file of one language, for its text."""
        source, target = self.declared()
        is_bilingual = any(unit.source is not None for unit, _ in self._scan())
        return [language] if (language := target if is_bilingual else source) else []

    def align(self, source: Self, records: Sequence[str] = ()) -> None:
        """In a format without keys, give this translation's units the ids of those that they were made for."""

    def block_records(self, written: Self) -> list[str]:
        """What the lock must hold to `align` this file's translation, which is its last dump or the existing target."""
        return []

    def join_sentences(self) -> None:
        """Before it is translated, make one unit of those that are parts of one sentence."""

    def outline(self, unit: Unit, language: str) -> "Outline | None":
        """For a message that has variants: its syntax, and a whole sentence for each of the language's."""
        from syscomb.formats.catalogues.icu import outline

        return outline(unit.original, language, self.icu_quoting)

    def assemble(self, pieces: "Outline", texts: Sequence[str]) -> str:
        """`texts` has the translation of each sentence."""
        from syscomb.formats.catalogues.icu import assemble

        return assemble(pieces, texts)

    def keep_header(self, earlier: Self) -> None:
        """Take what belongs to an existing target as a whole. It comes before `retarget`."""

    def retarget(self, language: str) -> None:
        """Name the target language, and make room for its plural forms. It comes before any use of the units."""

    @cached_property
    def _found(self) -> dict[str, tuple[Unit, Place]]:
        found, seen = {}, Counter[str]()
        for unit, place in self._scan():
            key = re.sub(r"\A\s|\s\Z", "␣", unit.id)  # so that it survives a spreadsheet
            seen[key] += 1
            key += f"#{seen[key]}" * (seen[key] > 1)
            found[key] = unit._replace(id=key), place
        return found

    def units(self) -> list[Unit]:
        return [unit for unit, _ in self._found.values()]

    def originals(self) -> list[Unit]:
        """The units of a file that is to be translated."""
        return self.units()

    def line(self, unit_id: str) -> int | None:
        """Where the unit is in the file as it was read, if the format knows."""
        return getattr(self._found[unit_id][1], "sourceline", None)

    def fits(self, unit_id: str, text: str) -> bool:
        """Whether the text meets the format's own rules for placeholders and inline codes."""
        return True

    def stand_in(self, unit_id: str) -> str:
        """What takes the place of a translation that would break a program."""
        return self._found[unit_id][0].original

    def put(self, unit_id: str, text: str, fault: str = "") -> None:
        self._put(self._found[unit_id][1], text, self._noted(unit_id, fault))

    def keep(self, unit_id: str, earlier: Self, earlier_id: str, fault: str = "") -> None:
        """Take a translation as it stands in an existing target. With a fault, flag it for review."""
        (unit, place), (theirs, their_place) = self._found[unit_id], earlier._found[earlier_id]
        place = self._keep(place, earlier, their_place, self._noted(unit_id, fault))
        unit = unit._replace(text=theirs.text, source=unit.original, flagged=theirs.flagged or bool(fault))
        self._found[unit_id] = unit._replace(state="locked" if unit.state == "locked" else "translated"), place

    def keep_extra(self, earlier: Self, ids: Iterable[str]) -> None:
        """Carry over units that only an existing target has. It comes last before `dump`."""
        wanted = set(ids)
        for key, (_, place) in earlier._found.items():
            if key in wanted:
                self._keep_extra(earlier, place)

    def _keep_extra(self, earlier: Self, place: Place) -> None:
        self._adopt(earlier, place)

    def retire(self, earlier: Self, ids: Iterable[str]) -> None:
        """Treat an existing target's units whose source is gone as the format's own tools do. Most drop them."""

    def reopen(self, ids: Iterable[str]) -> None:
        """Have units translated again, unless they are locked."""
        for key in ids:
            unit, place = self._found[key]
            if unit.state == "translated":
                self._found[key] = unit._replace(state="open"), place

    def _noted(self, unit_id: str, fault: str) -> str:
        self.notes.pop(unit_id, None)
        if fault := " ".join(fault.split()):
            self.notes[unit_id] = fault
        return fault

    def texts(self) -> dict[str, str]:
        """By id, what an engine's file says."""
        return {unit.id: unit.text for unit in self.units()}

    def engine_columns(self) -> dict[str, dict[str, str]]:
        """By engine and id, the texts of a file that holds several engines' outputs."""
        return {}

    def references(self) -> dict[str, str]:
        """By id, the translations that await no review."""
        return {unit.id: unit.text for unit in self.units() if unit.source is None or unit.state != "open"}

    def complete_from(self, other: Self) -> None:
        """Add the units that only the other file has."""
        lacking = [place for key, (_, place) in other._found.items() if key not in self._found]
        for place in lacking:
            self._adopt(other, place)
        if lacking:
            del self._found

    def _refusal(self, cause: str) -> SyscombError:
        return SyscombError(f"{self.path}: {cause}")


def language_or_none(tag: object) -> str | None:
    """Files hold all manner of things where a language belongs."""
    try:
        return normal_tag("a language", from_posix(tag) if isinstance(tag, str) else tag)
    except SyscombError:
        return None
