"""From a catalogue's units to segments, and from their results back into the catalogue."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from syscomb.formats.contract import CatalogueFile, Languages, Unit
from syscomb.formats.results import fault_note
from syscomb.options import Options, as_options
from syscomb.records import Result, Segment
from syscomb.text.languages.cldr import PLURAL_CATEGORIES

if TYPE_CHECKING:
    from syscomb.formats.icu import Outline

PLURAL_ID = re.compile(rf"[\[_](?:{'|'.join(PLURAL_CATEGORIES)})\]?$|(?<=\D)\[\d\]$")
_WHOLE_FILE = "file"  # the id of a catalogue's document


class Task(NamedTuple):
    """A unit that gets a result."""

    unit: Unit
    fallback: str = ""  # stands where there is no result, in a file that has no other place for the source
    outline: "Outline | None" = None  # of an ICU message, which has a segment for each of its cases


class Assignment(NamedTuple):
    catalogue: CatalogueFile[Any]
    tasks: Sequence[Task]
    segments: Sequence[Segment]

    @property
    def notes(self) -> dict[str, str]:
        """After `fill`, the fault of each marked unit, by id."""
        return self.catalogue.notes

    @property
    def untranslated(self) -> set[str]:
        """After `fill`, the ids that have no usable translation."""
        return self.catalogue.untranslated

    def fill(self, results: Iterable[Result]) -> bytes:
        """The file, with a result for each segment."""
        from syscomb.formats.icu import assemble

        following: Iterator[Result] = iter(results)
        for unit, fallback, outline in self.tasks:
            own = list(islice(following, sum(not isinstance(each, str) for each in outline) if outline else 1))
            texts = [result.text for result in own]
            text = assemble(outline, texts) if outline else texts[0]
            fault = "; ".join(dict.fromkeys(filter(None, map(fault_note, own))))
            if not all(map(str.strip, texts)):
                text = fallback
                self.untranslated.add(unit.id)
            self.catalogue.put(unit.id, text, fault)
        next(following, None)  # lets the steps before this one finish
        return self.catalogue.dump()


def file_options(given: Options, declared: Languages) -> Options:
    """A file is one document, in the languages that it names, unless the flags say otherwise."""
    return replace(
        given,
        source_lang=given.source_lang or declared.source,
        target_lang=given.target_lang or declared.target,
        document=_WHOLE_FILE if given.document is None else given.document,
    )


def styled_like(options: Options, units: Sequence[Unit]) -> Options:
    """What is translated already sets the style for the rest."""
    settled = [unit for unit in units if unit.state != "open" and unit.source is not None and not unit.flagged]
    texts = [unit.text for unit in settled if unit.text]
    if options.style or not texts or any(unit.document for unit in units):
        return options
    from syscomb.text.languages import language
    from syscomb.text.styles import likeliest_language, usual_style

    return replace(options, style=usual_style(texts, language(options.target_lang) or likeliest_language(texts)))


def unit_options(options: Options, unit: Unit, form: str = "") -> Options:
    """The forms of a plural may share their source, and must not be made alike for that."""
    if unit.sample and not form and (found := PLURAL_ID.search(unit.id)):
        form = found[0]
    context = f"{unit.context} (form {form.strip('_[]')})".strip() if form else unit.context
    return _changed(options, context, unit.limit, unit.protect, unit.document)


@lru_cache(maxsize=256)
def _changed(
    options: Options, context: str, limit: int | None, protect: tuple[str, ...], document: str | None
) -> Options:
    changes = {
        "context": context or None,
        "max_length": min((each for each in (limit, options.max_length) if each is not None), default=None),
        "protect": options.protect + protect,
        "document": document if options.document else None,
    }
    return as_options(changes, options)
