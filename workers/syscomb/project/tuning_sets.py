"""Reads outputs with their references. Unlike combination, tuning and scoring hold their input in memory."""

from collections.abc import Sequence
from pathlib import Path

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_lines
from syscomb.core.options import NO_OPTIONS, Options
from syscomb.core.records import Segment
from syscomb.formats.contract import Languages
from syscomb.project.segments import open_input, read_segments
from syscomb.tuning.statistics import References, default_tokenizer


def read_corpus(
    hyps: Sequence[str], source: Path | None = None, input_format: str | None = None, options: Options = NO_OPTIONS
) -> list[Segment]:
    segments = list(read_segments(hyps, source, options, input_format))
    if not segments:
        raise SyscombError(f"{hyps[0]}: is empty; give one segment a line")
    return segments


def read_references(
    paths: Sequence[Path], segments: Sequence[Segment], tokenize: str | None, input_format: str | None = None
) -> tuple[list[Segment], References]:
    """The segments that have a reference in every file, and those references."""
    columns = [_read_column(path, segments, input_format) for path in paths]
    kept = [(segment, texts) for segment, *texts in zip(segments, *columns, strict=True) if None not in texts]
    if not kept:
        raise SyscombError(f"{paths[-1]}: has no id that the other references have; give references of the same file")
    rows = [tuple(text or "" for text in texts) for _, texts in kept]
    return [segment for segment, _ in kept], References(rows, tokenize or default_tokenizer([row[0] for row in rows]))


def _read_column(path: Path, segments: Sequence[Segment], input_format: str | None) -> Sequence[str | None]:
    """Lines go by their order. A catalogue or a sheet goes by id, and may lack some."""
    wanted = Languages(segments[0].options.source_lang, segments[0].options.target_lang)
    _, catalogue = open_input(path, input_format if input_format in ("lines", "text") else None, wanted, needs_ids=True)
    if catalogue:
        texts = {key: text for key, text in catalogue.references().items() if text.strip()}
        if not any(segment.id in texts for segment in segments):
            raise SyscombError(f"{path}: has no finished translation with an id of the outputs; check ids and flags")
        return [texts.get(segment.id or "") for segment in segments]
    lines = list(read_lines(path))
    if len(lines) < len(segments) or any(map(str.strip, lines[len(segments) :])):
        raise SyscombError(
            f"{path}: has {len(lines)} lines, but the outputs have {len(segments)}; "
            "every file needs one line per segment"
        )
    if not any(map(str.strip, lines)):
        raise SyscombError(f"{path}: has only blank lines; give a reference translation of each segment")
    return lines[: len(segments)]
