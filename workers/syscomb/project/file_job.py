"""From a catalogue's units to segments, and from their results back into the catalogue."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from syscomb.core.options import Options, as_options
from syscomb.core.records import Result, Segment, texts_by_engine
from syscomb.formats.catalogues.apostrophes import protected_apostrophes
from syscomb.formats.catalogues.plurals import NumberSample
from syscomb.formats.contract import CatalogueFile, Languages, Unit
from syscomb.formats.results import fault_note
from syscomb.text.languages.cldr import PLURAL_CATEGORIES

if TYPE_CHECKING:
    from syscomb.formats.catalogues.icu import Outline

PLURAL_ID = re.compile(rf"[\[_](?:{'|'.join(PLURAL_CATEGORIES)})\]?$|(?<=\D)\[\d\]$")
_WHOLE_FILE = "file"  # the id of a catalogue's document
_STYLE_SAMPLE = 2000  # translations that show a file's style

_Item = TypeVar("_Item")


class Task(NamedTuple):
    """A unit that gets a result."""

    unit: Unit
    fallback: str = ""  # stands where there is no result
    outline: "Outline | None" = None  # of a message with variants, which has a segment for each of its cases


class FileJob(NamedTuple):
    catalogue: CatalogueFile[Any]
    tasks: Sequence[Task]
    segments: Sequence[Segment]
    reused: Mapping[str, bool] = {}  # by id, what was put without asking, and whether a person wrote it for that unit

    @property
    def notes(self) -> dict[str, str]:
        """After `fill`, the fault of each marked unit, by id."""
        return self.catalogue.notes

    @property
    def untranslated(self) -> set[str]:
        """After `fill`, the ids that have no usable translation."""
        return self.catalogue.untranslated

    def by_task(self, items: Iterable[_Item]) -> Iterator[tuple[Task, list[_Item]]]:
        """Group what there is for each segment by the unit that it belongs to."""
        following = iter(items)
        for task in self.tasks:
            size = sum(not isinstance(each, str) for each in task.outline) if task.outline else 1
            yield task, list(islice(following, size))

    def alternatives(self, task: Task, segments: Sequence[Segment], results: Sequence[Result]) -> list[str]:
        """The engines' whole texts for a unit, but for the one that was chosen."""
        texts = list(map(texts_by_engine, segments))
        cases = [[own[name] for own in texts] for name in texts[0] if all(name in own for own in texts)]
        return list(dict.fromkeys(self._whole(task, each) for each in cases if each != [own.text for own in results]))

    def _whole(self, task: Task, texts: Sequence[str]) -> str:
        return self.catalogue.assemble(task.outline, texts) if task.outline else texts[0]

    def fill(self, results: Iterable[Result]) -> bytes:
        """The file, with a result for each segment."""
        self.put_all(results)
        return self.catalogue.dump()

    def put_all(self, results: Iterable[Result]) -> None:
        following = iter(results)
        for (task, segments), (_, own) in zip(self.by_task(self.segments), self.by_task(following), strict=True):
            self._put(task, segments, own)
        next(following, None)  # lets the steps before this one finish

    def _put(self, task: Task, segments: Sequence[Segment], results: Sequence[Result]) -> None:
        catalogue, unit = self.catalogue, task.unit
        texts, faults = [result.text for result in results], list(filter(None, map(fault_note, results)))
        text = self._whole(task, texts)
        is_checked = catalogue.for_programs and not catalogue.verbatim and segments[0].source is not None
        if is_checked and not task.outline:
            text = protected_apostrophes(text, unit.original, unit.apostrophes)
        if not all(map(str.strip, texts)):
            substitute = task.fallback
        elif is_checked and any("refusal" in result.degraded for result in results):
            substitute = catalogue.stand_in(unit.id)
            faults.append(f"the source stands in for {json.dumps(text, ensure_ascii=False)}, which is no translation")
        elif catalogue.longest_text and len(text) > catalogue.longest_text:
            substitute = task.fallback
            faults.append(f"the result has {len(text):,} characters, and only {catalogue.longest_text:,} fit")
        elif is_checked and self._would_break(task, text, segments, results):
            substitute = catalogue.stand_in(unit.id)
            faults.append(f"the source stands in for {json.dumps(text, ensure_ascii=False)}, whose placeholders differ")
        else:
            substitute = None
        if substitute is not None:
            self.untranslated.add(unit.id)
        catalogue.put(unit.id, text if substitute is None else substitute, "; ".join(dict.fromkeys(faults)))

    def _would_break(self, task: Task, text: str, segments: Sequence[Segment], results: Sequence[Result]) -> bool:
        unit = task.unit
        samples = [each.sample for each in task.outline if not isinstance(each, str)] if task.outline else [unit.sample]
        return any(map(_has_broken_markup, segments, results, samples)) or breaks_format(self.catalogue, unit, text)


def breaks_format(catalogue: CatalogueFile[Any], unit: Unit, text: str) -> bool:
    """By the format's own rules, and by ICU's."""
    from syscomb.formats.catalogues.icu import breaks_message

    return catalogue.for_programs and (
        not catalogue.fits(unit.id, text)
        or breaks_message(text, unit.original, catalogue.icu_quoting, unit.apostrophes != "plain")
    )


def with_safe_apostrophes(catalogue: CatalogueFile[Any], unit: Unit, text: str) -> str:
    """A whole message with blocks has quoting of its own."""
    from syscomb.formats.catalogues.icu import has_block

    is_simple = catalogue.for_programs and not has_block(unit.original)
    return protected_apostrophes(text, unit.original, unit.apostrophes) if is_simple else text


def _has_broken_markup(segment: Segment, result: Result, sample: NumberSample | None) -> bool:
    return "markup" in result.degraded and not spells_out_count(segment, result.text, sample)


def spells_out_count(segment: Segment, text: str, sample: NumberSample | None) -> bool:
    """Whether all that it lacks is the count. The form for a lone number may leave that out, as Arabic's dual does."""
    if not (sample and sample.lone and sample.placeholder):
        return False
    from syscomb.text.protected import PLACEHOLDER, find_spans

    written, wanted = (
        sorted(span[2:4] for span in find_spans(each, segment.options.protect) if span[2] >= PLACEHOLDER)
        for each in (f"{text} {sample.placeholder}", segment.source or "")
    )
    return written == wanted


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
    texts = [unit.text for unit in settled if unit.text][:_STYLE_SAMPLE]
    if options.style or not texts or any(unit.document for unit in units):
        return options
    from syscomb.text.languages import language
    from syscomb.text.styles import likeliest_language, usual_style

    return replace(options, style=usual_style(texts, language(options.target_lang) or likeliest_language(texts)))


def unit_options(options: Options, unit: Unit, form: str = "") -> Options:
    """The forms of a plural may share their source, and must not be made alike for that."""
    if unit.sample and not form:
        found = PLURAL_ID.search(unit.id)
        form = found[0] if found else re.split("[._]", unit.id)[-1]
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
