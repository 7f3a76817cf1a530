"""One file for each engine, with one segment a line."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from syscomb.core.files import read_in_step
from syscomb.core.inputs import check_size
from syscomb.core.limits import MAX_SEGMENT_BYTES
from syscomb.core.options import Options
from syscomb.core.records import Segment


def read_line_files(engines: Mapping[str, Path], source: Path | None, options: Options) -> Iterator[Segment]:
    paths = [*engines.values(), *([source] if source else [])]
    for number, lines in enumerate(read_in_step(paths), 1):
        segment = Segment(dict(zip(engines, lines, strict=False)), lines[-1] if source else None, str(number), options)
        if 4 * sum(map(len, lines)) > MAX_SEGMENT_BYTES:
            check_size(segment, f"{paths[0]} and the other inputs: line {number}")
        yield segment
