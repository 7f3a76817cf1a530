"""What to ask the engines for, to translate a catalogue, and what their answers then stand for."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from syscomb.core.errors import SyscombError
from syscomb.core.inputs import check_size
from syscomb.core.options import Options
from syscomb.core.records import Fault, Result, Segment
from syscomb.formats.catalogues import icu
from syscomb.formats.catalogues.apostrophes import protected_apostrophes
from syscomb.formats.catalogues.plurals import NumberSample
from syscomb.formats.contract import CatalogueFile, Unit
from syscomb.project.file_job import FileJob, Task, file_options, styled_like, unit_options
from syscomb.text.languages.cldr import same_language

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
        catalogue.originals()  # a table settles its columns
        catalogue.prepared = declared
    return options


def check_language(catalogue: CatalogueFile[Any], language: str) -> None:
    """Refuse an existing target that is in another language."""
    for named in catalogue.text_languages():
        if not same_language(named, language):
            raise SyscombError(f"{catalogue.path}: is for {named}, not {language}; give another -o or --target-lang")


class PendingUnits:
    """The units that are open, as segments with no outputs yet."""

    def __init__(self, catalogue: CatalogueFile[Any], options: Options) -> None:
        self.options = options = prepare(catalogue, options)
        language = options.target_lang or ""
        options = styled_like(options, catalogue.originals())
        tasks, segments = [], []
        self._samples: list[NumberSample] = []
        for unit in _still_open(catalogue):
            outline = icu.outline(unit.original, language, catalogue.icu_quoting)
            cases = [each for each in outline or () if isinstance(each, icu.Case)]
            for label, source, sample, *_ in cases or [icu.Case("", unit.original, unit.sample or NumberSample())]:
                segments.append(Segment({}, source, unit.id + label, unit_options(options, unit, label)))
                check_size(segments[-1], f"{catalogue.path}: the unit {unit.id[:80]!r}")
                self._samples.append(sample)
            tasks.append(Task(unit, unit.text, outline))
        self.job = FileJob(catalogue, tasks, segments)

    def asked(self, number: int) -> str:
        """The text that the engines get for a segment."""
        return self._samples[number].ask(self.job.segments[number].source or "").strip()

    def restored(self, number: int, answers: Mapping[str, str]) -> dict[str, str]:
        """By engine, its answer as a translation of the segment's source, with the space at that one's edges."""
        source = self.job.segments[number].source or ""
        before, after = source[: len(source) - len(source.lstrip())], source[len(source.rstrip()) :]
        if self.job.catalogue.for_programs:  # or the checks would reject what is easily mended
            answers = {engine: protected_apostrophes(text, source, "plain") for engine, text in answers.items()}
        return {
            engine: text.strip() and before + self._samples[number].restore(source, text.strip()) + after
            for engine, text in answers.items()
        }

    def marked(self, results: Iterable[Result]) -> Iterator[Result]:
        for result, sample in zip(results, self._samples, strict=True):
            if not sample.trusted and result.status != "failed":
                marks, faults = (*result.degraded, _GUESSED.name), (*result.faults, _GUESSED)
                result = replace(result, status="degraded", degraded=marks, faults=faults)
            yield result


def _still_open(catalogue: CatalogueFile[Any]) -> Iterator[Unit]:
    """One whose source and context are translated elsewhere in the file gets that translation at once."""
    units = catalogue.originals()
    done = {
        (unit.source, unit.context, unit.document): unit.text
        for unit in units
        if unit.state == "translated" and not unit.sample and not unit.flagged
    }
    for unit in units:
        if unit.state == "open" and unit.original.strip():
            text = None if unit.sample else done.get((unit.original, unit.context, unit.document))
            if text and (unit.limit is None or len(text) <= unit.limit):
                catalogue.put(unit.id, text)
            else:
                yield unit
