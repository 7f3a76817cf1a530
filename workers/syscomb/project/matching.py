"""Matches engines' catalogues by id."""

from collections.abc import Mapping
from typing import Any

from syscomb.core.errors import SyscombError
from syscomb.core.inputs import check_size
from syscomb.core.options import Options
from syscomb.core.records import Segment
from syscomb.formats.contract import CatalogueFile, Languages, Unit
from syscomb.project.file_job import PLURAL_ID, FileJob, Task, file_options, styled_like, unit_options

Texts = Mapping[str, Mapping[str, str]]  # by engine and id


def match_by_id(
    files: Mapping[str, CatalogueFile[Any]], original: CatalogueFile[Any] | None, options: Options, every_unit: bool
) -> FileJob:
    """Results go into the original's open units or, without one, take the place of the first engine's texts."""
    first = next(iter(files.values()))
    for file in list(files.values())[0 if original else 1 :]:
        file.align(original or first)
    columns = first.engine_columns() if len(files) == 1 else {}
    texts = columns or {name: file.texts() for name, file in files.items()}
    options = file_options(options, _languages(first, original))
    if original:
        if options.target_lang:
            original.retarget(options.target_lang)
        units = original.originals()
    else:
        for file in list(files.values())[1:]:
            first.complete_from(file)
        units = first.units()
    _check_units(files, original or first, units)
    if not columns:
        _check_ids(files, texts, {unit.id for unit in units})
    skipped = () if every_unit else ("locked", "translated") if original or columns else ("locked",)
    options = styled_like(options, units) if "translated" in skipped else options
    tasks, segments = [], []
    has_sources = any(unit.source for unit in units)  # a table's column may be empty
    for unit in units:
        source = unit.original if original else unit.source if has_sources else None
        outputs = {name: own.get(unit.id, "") for name, own in texts.items()}
        absent = [name for name, own in texts.items() if unit.id not in own]
        if source is None and 2 * len(absent) >= len(texts):  # or they would pass for a vote that it is blank
            outputs = {name: text for name, text in outputs.items() if name not in absent}
        if unit.state not in skipped and any(text.strip() for text in [source or "", *outputs.values()]):
            segment = Segment(outputs, source, unit.id, unit_options(options, unit))
            check_size(segment, f"{first.path}: the unit {unit.id[:80]!r}")
            tasks.append(Task(unit, fallback=source or "" if unit.source is None else ""))
            segments.append(segment)
    return FileJob(original or first, tasks, segments)


def _languages(engine: CatalogueFile[Any], original: CatalogueFile[Any] | None) -> Languages:
    """An engine's file of one language names that as its own, or has kept the original's."""
    theirs = engine.declared()
    if original is None:
        return theirs if theirs.target else Languages()
    own = original.declared()
    return Languages(
        own.source, own.target or theirs.target or (theirs.source if theirs.source != own.source else None)
    )


def _check_units(files: Mapping[str, CatalogueFile[Any]], template: CatalogueFile[Any], units: list[Unit]) -> None:
    sources = {unit.id: unit.source for unit in units}
    plurals = {PLURAL_ID.sub("", key) for key in sources if PLURAL_ID.search(key)}
    for file in files.values():
        for unit in file.units():
            if unit.id not in sources and PLURAL_ID.search(unit.id) and PLURAL_ID.sub("", unit.id) in plurals:
                raise SyscombError(
                    f"{file.path}: has the plural form {unit.id[:80]!r}, which {template.path} lacks; "
                    "give --target-lang, and the same Plural-Forms to all PO files"
                )
            if unit.source and (source := sources.get(unit.id)) and unit.source.split() != source.split():
                raise SyscombError(
                    f"{file.path}: has another source for {unit.id[:80]!r} than {template.path}; "
                    "give translations of the same file"
                )


def _check_ids(files: Mapping[str, CatalogueFile[Any]], texts: Texts, wanted: set[str]) -> None:
    for name, own in texts.items():
        others = [theirs for other, theirs in texts.items() if other != name and theirs]
        if own and (wanted.isdisjoint(own) or (others and all(map(own.keys().isdisjoint, others)))):
            raise SyscombError(f"{files[name].path}: shares no id with the others; give translations of the same file")
