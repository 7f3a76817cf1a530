"""JSON Lines: one record a segment, with its engines' outputs."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_lines
from syscomb.core.inputs import check_size, parse_output
from syscomb.core.limits import MAX_SEGMENT_BYTES
from syscomb.core.options import Options, as_options
from syscomb.core.records import Output, Segment

SUFFIXES = {".jsonl", ".ndjson", ".json"}
_MAX_JSON_BYTES = 8 * MAX_SEGMENT_BYTES  # an escape takes up to six bytes for one
# The other options are read only inside "options", since users' records may have keys of their own by those names.
BESIDE_OUTPUTS = "mode", "preset", "required", "forbidden", "max_length", "protect"


def read_json_lines(paths: Sequence[Path], options: Options) -> Iterator[Segment]:
    return _merge(paths, options) if len(paths) > 1 else _read_file(paths[0], options)


def _merge(paths: Sequence[Path], options: Options) -> Iterator[Segment]:
    """Files that each hold some of the engines, for the same segments in the same order."""
    for number, parts in enumerate(zip_longest(*(_read_file(path, options) for path in paths)), 1):
        outputs: dict[str, Output] = {}
        for path, part in zip(paths, parts, strict=True):
            if part is None:
                raise SyscombError(
                    f"{path}: has only {number - 1} segments, and others more; every file needs them all"
                )
            if part.id != parts[0].id or part.outputs.keys() & outputs.keys():
                raise SyscombError(
                    f"{path}: segment {number} has another id than in {paths[0]}, or repeats an engine; "
                    "give other engines' outputs in the same order"
                )
            outputs |= part.outputs
        segment = replace(
            parts[0], outputs=outputs, source=next((part.source for part in parts if part.source is not None), None)
        )
        check_size(segment, f"{paths[0]} and the other inputs: segment {number}")
        yield segment


def _read_file(path: Path, options: Options) -> Iterator[Segment]:
    lines = ((number, line) for number, line in enumerate(read_lines(path, _MAX_JSON_BYTES), 1) if line.strip())
    for position, (number, line) in enumerate(lines, 1):
        where = f"{path}: line {number}"
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too deep or too long")
            raise SyscombError(f"{where} is not valid JSON ({cause}); write one object a line") from None
        try:
            segment = parse_record(record, str(position), options)
        except SyscombError as error:
            raise SyscombError(f"{where}: {error}") from None
        check_size(segment, where)
        yield segment


def parse_record(record: Any, default_id: str, options: Options) -> Segment:
    if not isinstance(record, dict) or not isinstance(record.get("outputs"), dict):
        raise SyscombError('"outputs" is missing; write {"outputs": {"engine": "text", ...}}')
    source, identifier, nested = record.get("source"), record.get("id"), record.get("options") or {}
    if (
        not isinstance(source, str | None)
        or not isinstance(identifier, str | int | None)
        or not isinstance(nested, dict)
    ):
        raise SyscombError('"source" must be text, "id" text or a whole number, and "options" an object')
    beside = {name: record[name] for name in BESIDE_OUTPUTS if name in record}
    outputs = {name: parse_output(name, output) for name, output in record["outputs"].items()}
    identifier = default_id if identifier is None else str(identifier)
    return Segment(outputs, source, identifier, as_options(beside | nested, options) if beside or nested else options)
