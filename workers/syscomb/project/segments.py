"""Reads engines' outputs as segments, in whichever format they come."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.core.files import STANDARD_STREAM
from syscomb.core.options import NO_OPTIONS, Options
from syscomb.core.records import Segment
from syscomb.formats.contract import CatalogueFile, Languages
from syscomb.formats.json_lines import read_json_lines
from syscomb.formats.known import CATALOGUES, format_of, open_catalogue, open_if_table
from syscomb.formats.lines import read_line_files
from syscomb.project.file_job import FileJob
from syscomb.project.matching import match_by_id
from syscomb.project.out_of_step import in_step

_KINDS = {"lines": "plain text", "jsonl": "JSON Lines"} | dict.fromkeys(("csv", "tsv", "xlsx"), "a table with ids")


class OpenedInput(NamedTuple):
    segments: Iterator[Segment]
    job: FileJob | None = None  # to write results back into a catalogue
    columns: Sequence[str] = ()  # of one table, those that were taken for engines


def name_engines(arguments: Sequence[str]) -> dict[str, Path]:
    """An engine's name is given as NAME=PATH, or is its file's stem, or the path as given where stems collide."""
    parsed = []
    for argument in arguments:
        name, equals, path = argument.partition("=")
        named = equals and name and not Path(argument).exists()
        parsed.append((name, name, path) if named else (Path(argument.removesuffix(".gz")).stem, argument, argument))
    stems = Counter(stem for stem, _, _ in parsed)
    engines: dict[str, Path] = {}
    for stem, full_name, path in parsed:
        name = stem if stems[stem] == 1 else full_name
        if name in engines:
            raise SyscombError(f"{path}: the engine {name!r} is given twice; name each input as NAME=PATH")
        engines[name] = Path(path)
    return engines


def read_segments(
    hyps: Sequence[str], source: Path | None = None, options: Options = NO_OPTIONS, input_format: str | None = None
) -> Iterator[Segment]:
    """For study, and so with the units of a catalogue that are translated already, and outputs that are out of step."""
    return read_input(hyps, source, options, input_format, every_unit=True).segments


def read_input(
    hyps: Sequence[str], source: Path | None, options: Options, input_format: str | None, *, every_unit: bool = False
) -> OpenedInput:
    """Lines and JSON Lines are streamed. Catalogues are read whole, since they are matched by id."""
    engines = name_engines(hyps)
    paths = list(engines.values())
    wanted = Languages(options.source_lang, options.target_lang)
    formats, files = {}, {}
    for name, path in engines.items():
        given = input_format or ("jsonl" if paths == [STANDARD_STREAM] else None)
        formats[name], files[name] = open_input(path, given, wanted, needs_ids=len(paths) > 1 or bool(source))
    _check_alike(engines, formats)
    format = next(iter(formats.values()))
    if format == "jsonl":
        if source:
            raise SyscombError(f'{source}: JSON Lines carry their own source; put it in each line\'s "source"')
        return OpenedInput(read_json_lines(paths, options))
    source_format, original = open_input(source, input_format, wanted, needs_ids=True) if source else (format, None)
    if source and (format in CATALOGUES or source_format in CATALOGUES):
        _check_alike({"": source, **engines}, {**formats, "": source_format})
    aligned: Callable[[Iterable[Segment]], Iterator[Segment]] = iter if every_unit else in_step
    if format == "lines":
        return OpenedInput(aligned(read_line_files(engines, source, options)))
    job = match_by_id({name: file for name, file in files.items() if file}, original, options, every_unit)
    columns = list(job.segments[0].outputs) if job.segments else []
    return OpenedInput(aligned(job.segments), job, columns if columns != list(engines) and len(paths) == 1 else ())


def open_input(
    path: Path, given: str | None, wanted: Languages, *, needs_ids: bool
) -> tuple[str, CatalogueFile[Any] | None]:
    """The file's format, and the file itself if it is a catalogue."""
    format = format_of(path, given)
    if format in ("csv", "tsv") and not given:
        table = open_if_table(path, format, wanted, needs_ids)
        return (format, table) if table else ("lines", None)
    return format, open_catalogue(path, format, wanted) if format in CATALOGUES else None


def _check_alike(paths: Mapping[str, Path], formats: Mapping[str, str]) -> None:
    kinds = {name: _KINDS.get(format, format.upper()) for name, format in formats.items()}
    usual = Counter(kinds.values()).most_common(1)[0][0]
    for name, kind in kinds.items():
        if kind != usual:
            raise SyscombError(f"{paths[name]}: is {kind}, but other inputs are {usual}; give all in one form")
