"""What `check` finds in a translated file, with no key and no network."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from syscomb.core.options import Options
from syscomb.core.records import Fault, Segment
from syscomb.formats.contract import CatalogueFile, Unit
from syscomb.pipeline.screening import screen
from syscomb.project.annotations import with_glossary
from syscomb.project.catalogue_target import CatalogueTarget
from syscomb.project.file_job import breaks_format, spells_out_count, unit_options
from syscomb.project.lock import digest
from syscomb.project.merge import OUTDATED

_BATCH = 2000  # texts


class Finding(NamedTuple):
    file: str
    line: int | None
    key: str
    language: str | None
    name: str  # a check's, or missing, outdated, orphaned or review
    detail: str
    severity: Literal["error", "warning"]
    id: str  # holds for as long as the unit's source and text do


def faults_of(
    catalogue: CatalogueFile[Any], texts: Sequence[tuple[Unit, str]], options: Options, glossary: Path | None
) -> list[list[Fault]]:
    """For each unit of a source, with a translation of it."""
    segments = [
        Segment({}, unit.original, unit.id, unit_options(replace(options, style=()), unit)) for unit, _ in texts
    ]
    pairs = list(
        zip(with_glossary(segments, glossary, True) if glossary else segments, (text for _, text in texts), strict=True)
    )
    screened = (each for start in range(0, len(pairs), _BATCH) for each in screen(pairs[start : start + _BATCH]))
    found = []
    for (unit, text), (segment, _), each in zip(texts, pairs, screened, strict=True):
        faults = [
            fault for fault in each.faults if fault.name != "markup" or not spells_out_count(segment, text, unit.sample)
        ]
        if breaks_format(catalogue, unit, text) and not any(fault.name in ("markup", "message") for fault in faults):
            faults.append(Fault("markup", (0, 0), "its placeholders or tags break the rules of the file's format"))
        found.append(faults)
    return found


def check_target(opened: CatalogueTarget, file: str, options: Options, glossary: Path | None) -> Iterator[Finding]:
    """`opened` is merged, with nothing to be translated again."""
    merged, old = opened.merged, opened.old

    def finding(unit: Unit, theirs: Unit | None, name: str, detail: str, severity: Any = "error") -> Finding:
        line = old.line(theirs.id) if old and theirs else None
        mark = digest(file, options.target_lang or "", unit.id, name, unit.original, theirs.text if theirs else "")
        return Finding(file, line, unit.id, options.target_lang, name, detail, severity, mark[:10])

    translated = []
    for unit in opened.source.originals():
        if unit.state == "locked" or not unit.original.strip():
            continue
        theirs, entry = merged.origin(unit.id), merged.kept.get(unit.id)
        if not theirs or not theirs.text.strip():
            yield finding(unit, theirs, "missing", "it has no translation")
        elif theirs.id != unit.id and not opened.source.is_document and entry:
            yield finding(unit, theirs, "missing", f"its translation is still under the key {theirs.id}")
        elif not entry or entry.marks == OUTDATED:
            is_draft = theirs.id not in opened.lock.units and theirs.source is not None
            cause = "its translation is a draft" if is_draft else "its source has changed since it was translated"
            yield finding(unit, theirs, "outdated", cause)
        elif entry.untranslated:
            yield finding(unit, theirs, "missing", "the source stands in, for lack of a usable translation")
        else:
            translated.append((unit, theirs, entry.marks))
    checked = faults_of(opened.source, [(unit, theirs.text) for unit, theirs, _ in translated], options, glossary)
    for (unit, theirs, marks), faults in zip(translated, checked, strict=True):
        for name in dict.fromkeys(fault.name for fault in faults):
            yield finding(unit, theirs, name, "; ".join(fault.detail for fault in faults if fault.name == name))
        if marks and not faults:
            yield finding(unit, theirs, "review", marks, "warning")
    orphans = {*merged.extra, *merged.gone}
    for unit in old.units() if old else ():
        if unit.id in orphans:
            yield finding(unit, unit, "orphaned", "the source has no such unit", "warning")
