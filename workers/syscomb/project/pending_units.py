"""What to ask the engines for, to translate a catalogue, and what their answers then stand for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

from syscomb.core.errors import SyscombError
from syscomb.core.inputs import check_size
from syscomb.core.options import Options
from syscomb.core.records import Fault, Phrasing, Result, Segment
from syscomb.core.spacing import edges
from syscomb.formats.catalogues import icu
from syscomb.formats.catalogues.apostrophes import protected_apostrophes
from syscomb.formats.catalogues.plurals import NumberSample
from syscomb.formats.contract import CatalogueFile, Unit
from syscomb.project.file_job import (
    PLURAL_ID,
    FileJob,
    Task,
    breaks_format,
    file_options,
    styled_like,
    unit_options,
    with_safe_apostrophes,
)
from syscomb.project.memory import Match, Memory, is_ambiguous
from syscomb.text.languages.cldr import PLURAL_CATEGORIES, plural_rule, same_language

_NEIGHBOURS = 1  # on either side
_LONGEST_NEIGHBOUR = 200  # characters
_GUESSED = Fault("plural", (0, 0), "the source shows no count, so the engines could not know which form is wanted")


def prepare(catalogue: CatalogueFile[Any], options: Options) -> Options:
    """Make a file ready for its target language, once. The options gain the languages that it names."""
    declared = catalogue.prepared or catalogue.declared()
    options = file_options(options, declared)
    if not (language := options.target_lang):
        raise SyscombError(f"{catalogue.path}: names no target language; give --target-lang")
    if catalogue.prepared is None:
        named = list(dict.fromkeys(catalogue.text_languages())) if declared.target else []
        if not all(same_language(each, language) for each in named):
            remedy = "split it by language" if len(named) > 1 else "translate its template"
            raise SyscombError(f"{catalogue.path}: is for {' and '.join(named)}, not {language}; {remedy}")
        catalogue.retarget(language)
        catalogue.join_sentences()
        catalogue.originals()  # a table settles its columns
        catalogue.prepared = declared
    return options


def check_language(catalogue: CatalogueFile[Any], language: str, remedy: str = "check the languages") -> None:
    """Refuse an existing target that is in another language."""
    for named in catalogue.text_languages():
        if not same_language(named, language):
            raise SyscombError(f"{catalogue.path}: is for {named}, not {language}; {remedy}")


class PendingUnits:
    """The units that are open, as segments with no outputs yet. By default, the memory is the file's own."""

    def __init__(self, catalogue: CatalogueFile[Any], options: Options, memory: Memory | None = None) -> None:
        self.options = options = prepare(catalogue, options)
        language, units = options.target_lang or "", catalogue.originals()
        if memory is None:
            (memory := Memory()).add_units(units, {})
        reused = dict(_reuse(catalogue, memory))
        places = [at for at, unit in enumerate(units) if is_open(unit) and unit.id not in reused]
        options = styled_like(options, units) if places else options
        tasks, segments = [], []
        self._samples: list[NumberSample] = []
        for at in places:
            unit = units[at]
            outline = catalogue.outline(unit, language)
            cases = [each for each in outline or () if isinstance(each, icu.Case)]
            for label, source, sample, *_ in cases or [icu.Case("", unit.original, unit.sample or NumberSample())]:
                own = replace(
                    unit_options(options, unit, label),
                    key=unit.id if _is_telling(unit, catalogue) else None,
                    note=unit.note or None,
                    plural_form=plural_form(unit, language, label),
                    neighbours=_neighbours(units, at),
                    examples=memory.examples(source),
                )
                phrasing = Phrasing(
                    sample.ask(source).strip(), partial(_restored, source, sample, catalogue.for_programs)
                )
                segments.append(Segment({}, source, unit.id + label, own, phrasing=phrasing))
                check_size(segments[-1], f"{catalogue.path}: the unit {unit.id[:80]!r}")
                self._samples.append(sample)
            tasks.append(Task(unit, unit.text, outline))
        self.job = FileJob(catalogue, tasks, segments, reused)

    def marked(self, results: Iterable[Result]) -> Iterator[Result]:
        for result, sample in zip(results, self._samples, strict=True):
            if not sample.trusted and result.status != "failed":
                marks, faults = (*result.degraded, _GUESSED.name), (*result.faults, _GUESSED)
                result = replace(result, status="degraded", degraded=marks, faults=faults)
            yield result


def is_open(unit: Unit) -> bool:
    return unit.state == "open" and bool(unit.original.strip())


def plural_form(unit: Unit, language: str, label: str = "") -> str | None:
    """By CLDR's name. `label` is that of a case of an ICU message."""
    if named := [each for each in re.findall(r"\w+", label) if each in PLURAL_CATEGORIES]:
        return named[-1]
    if not unit.sample:
        return None
    if (last := re.findall(r"[a-z]+|\d", unit.id)[-1]) in PLURAL_CATEGORIES:
        return last
    rule = plural_rule(language, False)
    return rule(Decimal(unit.sample.typical)) if rule and unit.sample.typical else None


def _restored(source: str, sample: NumberSample, for_programs: bool, answer: str) -> str:
    """An answer as a translation of the source, with the space at that one's edges."""
    before, after = edges(source)
    if for_programs:  # or the checks would reject what is easily mended
        answer = protected_apostrophes(answer, source, "plain")
    return answer.strip() and before + sample.restore(source, answer.strip()) + after


def _is_telling(unit: Unit, catalogue: CatalogueFile[Any]) -> bool:
    """A key that is a place, or the source again, tells a translator nothing, and changes for no reason."""
    if catalogue.is_document and unit.source is None:
        return False
    name = PLURAL_ID.sub("", unit.id).rpartition("|")[2]
    is_source = name == unit.original.strip() or (unit.source is not None and bool(unit.sample))
    return any(map(str.isalpha, name)) and not is_source and "␣" not in name


def _neighbours(units: Sequence[Unit], at: int) -> tuple[str, ...]:
    near = units[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]
    texts = (each.original for each in near if each.document == units[at].document and each.state != "locked")
    others = (text[:_LONGEST_NEIGHBOUR] for text in texts if text.strip() and text != units[at].original)
    return tuple(dict.fromkeys(others))


def _reuse(catalogue: CatalogueFile[Any], memory: Memory) -> Iterator[tuple[str, bool]]:
    """Put what the memory has, or else what the file has for the same sentence. As `FileJob.reused`."""
    units = catalogue.originals()
    sentences = {
        (unit.source, unit.context, unit.note, unit.document): Match(unit.text)
        for unit in units
        if unit.state == "translated" and not (unit.sample or unit.flagged) and unit.text != unit.source
    }
    for unit in filter(is_open, units):
        match = memory.exact(unit)
        if not (match or unit.sample or is_ambiguous(unit.original)):
            match = sentences.get((unit.original, unit.context, unit.note, unit.document))
        if match and (unit.limit is None or len(match.text) <= unit.limit):
            text = with_safe_apostrophes(catalogue, unit, match.text)
            if not breaks_format(catalogue, unit, text):
                catalogue.put(unit.id, text)
                yield unit.id, match.is_restored
