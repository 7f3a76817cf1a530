"""Translates a file: reads it through, asks for what its target lacks, and writes the results."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_bytes, read_lines, read_start
from syscomb.core.limits import MAX_SEGMENT_BYTES
from syscomb.core.options import Options
from syscomb.core.records import Result, Segment
from syscomb.formats.contract import Languages
from syscomb.formats.known import CATALOGUES, format_of, open_catalogue, suffix_of
from syscomb.project.annotations import with_documents, with_glossary
from syscomb.project.destination import Destination
from syscomb.project.kept_outputs import KeptOutputs
from syscomb.project.memory import Memory
from syscomb.project.pending_units import PendingUnits, prepare

if TYPE_CHECKING:
    from syscomb.project.runs import TranslationRun

_FENCED_CODE = re.compile(r"^(```|~~~)\w*\r?\n(?:.*\n)+?\1\r?$", re.MULTILINE)


@dataclass(frozen=True)
class SourceFile:
    path: Path
    options: Options
    format: str | None = None
    glossary: Path | None = None
    documents: Path | None = None


def annotated(segments: Iterator[Segment], glossary: Path | None, documents: Path | None) -> Iterator[Segment]:
    segments = with_documents(segments, documents) if documents else segments
    return with_glossary(segments, glossary) if glossary else segments


def translate_file(
    source: SourceFile, destination: Destination, run: "TranslationRun", keep_outputs: Path | None
) -> None:
    path, format = source.path, format_of(source.path, source.format)
    if format == "jsonl" and path.is_file() and not read_start(path).strip():
        raise SyscombError(f"{path}: is empty; check what wrote it")
    if format == "jsonl":
        raise SyscombError(f"{path}: is JSON Lines, which `combine` takes; give a catalogue, or --input-format lines")
    if format == "lines" and not source.format and _FENCED_CODE.search(read_start(path)[:65536]):
        raise SyscombError(
            f"{path}: has fenced code, as Markdown has, which would be translated; "
            "give --input-format markdown, or lines if it has one segment a line"
        )
    if format in CATALOGUES:
        _translate_catalogue(source, format, destination, run, keep_outputs)
    else:
        _translate_lines(source, destination, run, keep_outputs)


def _translate_lines(
    source: SourceFile, destination: Destination, run: "TranslationRun", keep_outputs: Path | None
) -> None:
    engines = run.client.engines_for(source.options)

    def read() -> Iterator[Segment]:
        for number, line in enumerate(read_lines(source.path), 1):
            _check_room(line, len(engines), f"{source.path}: line {number}")
            yield Segment({}, line, str(number), source.options)

    # Reading it through first finds a fault in its last line before anything is paid.
    total = sum(1 for _ in annotated(read(), None, source.documents)) if source.path.is_file() else None
    segments = run.ask(annotated(read(), source.glossary, source.documents), total)
    if keep_outputs:
        segments = _kept(keep_outputs, ".txt", engines, destination).keep_lines(segments)
    destination.write_translated_lines(segments, run.combine, source.options.target_lang)


def _translate_catalogue(
    source: SourceFile, format: str, destination: Destination, run: "TranslationRun", keep_outputs: Path | None
) -> None:
    data, wanted = read_bytes(source.path), Languages(source.options.source_lang, source.options.target_lang)
    catalogue = open_catalogue(source.path, format, wanted, data)
    if target := destination.target_for(catalogue, "changed"):
        target.adopt_header()
    options = prepare(catalogue, source.options)
    if destination.overwrite:
        catalogue.reopen([unit.id for unit in catalogue.originals() if unit.state == "translated"])
    memory = None
    if target:
        target.merge(options.target_lang)
        target.teach(memory := Memory())
    pending = PendingUnits(catalogue, source.options, memory)
    segments = list(annotated(iter(pending.job.segments), source.glossary, source.documents))
    engines = run.client.engines_for(options)
    for segment in segments:
        _check_room(segment.source or "", len(engines), f"{source.path}: the unit {str(segment.id)[:80]!r}")
    suffix = suffix_of(source.path) or f".{format}"
    kept = keep_outputs and _kept(keep_outputs, suffix, engines, destination)

    def answered() -> Iterator[Segment]:
        done = []
        for segment in run.ask(segments, len(segments)):
            done.append(segment)
            yield segment
        if kept and done:
            kept.keep_catalogues(
                done, lambda: PendingUnits(open_catalogue(source.path, format, wanted, data), source.options).job
            )

    def combine(given: Iterator[Segment]) -> Iterator[Result]:
        return pending.marked(run.combine(given))

    if target:
        destination.write_catalogue(target, pending.job, answered(), combine)
    else:
        destination.write_lines(answered(), combine, catalogue)


def _kept(folder: Path, suffix: str, engines: list[str], destination: Destination) -> KeptOutputs:
    return KeptOutputs(folder, suffix, engines, [*destination.inputs, destination.output, destination.review])


def _check_room(source: str, engines: int, where: str) -> None:
    """The limit is on the source and its outputs together, and each output will be about as long as the source."""
    most = MAX_SEGMENT_BYTES // (1 + engines)
    if (size := len(source.encode(errors="surrogatepass"))) > most:
        raise SyscombError(
            f"{where} has {size // 1024} KiB, over the limit of {most // 1024} for {engines} engine(s); split it"
        )
