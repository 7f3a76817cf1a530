"""Where a run's results go: the output, its lock, and the sheet for review."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import tee
from pathlib import Path
from typing import Any

from syscomb.core.errors import SyscombError
from syscomb.core.files import STANDARD_STREAM, write_atomically
from syscomb.core.records import Result, Segment
from syscomb.formats.contract import CatalogueFile
from syscomb.formats.known import named_by_suffix, suffix_of
from syscomb.formats.results import Format, result_line
from syscomb.project.backups import Draft, is_among, replace_output
from syscomb.project.catalogue_target import CatalogueTarget
from syscomb.project.file_job import FileJob
from syscomb.project.line_target import EarlierLines, write_lines
from syscomb.project.lock import TargetLock, bytes_beside, lock_beside, read_beside
from syscomb.project.merge import Redo
from syscomb.project.report import report_marks
from syscomb.project.review.results import review_bytes

_log = logging.getLogger(__name__)

Combine = Callable[[Iterator[Segment]], Iterable[Result]]
Pairs = Iterator[tuple[Segment, Result]]

_FORMAT_BY_SUFFIX: dict[str, Format] = {".txt": "text", ".jsonl": "jsonl", ".ndjson": "jsonl"}


@dataclass(frozen=True)
class Destination:
    """With no `output`, results go to standard output. With no `format`, a catalogue is written in its own."""

    output: Path | None = None
    format: Format | None = None
    review: Path | None = None
    overwrite: bool = False
    inputs: Sequence[Path | None] = ()

    def __post_init__(self) -> None:
        if self.review and suffix_of(self.review) != ".xlsx":
            raise SyscombError(f"{self.review}: the review is a workbook; end its name with .xlsx")
        if self.review and self.output and self.review.resolve() == self.output.resolve():
            raise SyscombError(f"{self.review}: is both the output and the review; give each a file of its own")

    def target_for(self, source: CatalogueFile[Any], redo: Redo) -> CatalogueTarget | None:
        """None if the catalogue's results are written as lines."""
        if self._line_format(source):
            return None
        return CatalogueTarget(source, self._remembered, self._read_lock(), "all" if self.overwrite else redo)

    def write_catalogue(
        self, target: CatalogueTarget, job: FileJob, segments: Iterator[Segment], combine: Combine
    ) -> None:
        def write(pairs: Pairs, draft: Draft) -> None:
            target.write(job, report_marks((result for _, result in pairs), as_text=False), draft)

        self._write(segments, combine, write, target.lock, target)

    def write_lines(self, segments: Iterator[Segment], combine: Combine, source: CatalogueFile[Any] | None) -> None:
        """`source` is the catalogue that the segments come from, if they do."""
        format = self._line_format(source) or "text"

        def write(pairs: Pairs, draft: Draft) -> None:
            results = report_marks((result for _, result in pairs), as_text=format == "text")
            write_lines(((result_line(each, format), each) for each in results), self._file, format, draft)

        self._write(segments, combine, write)

    def write_translated_lines(self, segments: Iterator[Segment], combine: Combine, language: str | None) -> None:
        """As `write_lines`, for lines with a source. Those that a person edited in the output stay."""
        if self.format == "jsonl" or not self._remembered:
            self.write_lines(segments, combine, None)
            return
        earlier = EarlierLines(self._remembered, self._read_lock(), language, self.overwrite)

        def write(pairs: Pairs, draft: Draft) -> None:
            first, second = tee(pairs)
            results = report_marks((result for _, result in first), as_text=True)
            lines = (
                (earlier.choose(next(second)[0].source or "", result_line(each, "text")), each) for each in results
            )
            write_lines(lines, self._file, "text", draft)
            earlier.finish(draft)

        self._write(segments, combine, write, earlier.lock)

    def _write(
        self,
        segments: Iterator[Segment],
        combine: Combine,
        write: Callable[[Pairs, Draft], None],
        lock: TargetLock | None = None,
        target: CatalogueTarget | None = None,
    ) -> None:
        """Every file is opened first, so that a bad path shows before anything is paid."""
        rows: list[tuple[Segment, Result]] = []

        def pairs() -> Pairs:
            given, waiting = tee(segments)
            for result in combine(given):
                # Some segments may have no result, and `collect` may be given no segments.
                pair = next((each for each in waiting if each.id == result.id), Segment({})), result
                rows.extend([pair] * bool(self.review))
                yield pair

        with ExitStack() as files:  # they are replaced in the reverse order, so the lock never runs ahead
            sheet = files.enter_context(replace_output(self.review, self.inputs, True)) if self.review else None
            lock_path = self._remembered and lock_beside(self._remembered)
            lock_file = files.enter_context(write_atomically(lock_path)) if lock and lock_path else None
            write(pairs(), draft := files.enter_context(replace_output(self.output, self.inputs)))
            draft.stream.flush()
            if lock and lock_file and self._remembered:
                lock_file.write(bytes_beside(self._remembered, lock))
                lock_file.flush()
            if sheet and self.review:
                # With nothing new to review, a sheet that somebody may be at work on stays.
                sheet.is_discarded = self.review.is_file() and not (rows or (target and target.has_new_doubts))
                sheet.stream.write(review_bytes([*rows, *(target.doubtful() if target else ())]))
                sheet.stream.flush()
        if lock_path and not lock and lock_path.is_file():
            lock_path.unlink()  # it told of another file

    @property
    def _file(self) -> Path | None:
        """The output, unless it is a stream or a device."""
        is_stream = (
            not self.output or self.output == STANDARD_STREAM or (self.output.exists() and not self.output.is_file())
        )
        return None if is_stream else self.output

    @property
    def _remembered(self) -> Path | None:
        """The output, if it has a lock. One that is also an input holds its own history."""
        return None if is_among(self._file, self.inputs) else self._file

    def _read_lock(self) -> TargetLock:
        return read_beside(self._remembered) if self._remembered else TargetLock()

    def _line_format(self, source: CatalogueFile[Any] | None) -> Format | None:
        if self.format or not source:
            return self.format
        if self.output is None:
            if source.binary:
                raise SyscombError(
                    f"{source.path}: its result is no text; give -o FILE{source.path.suffix}, or --format"
                )
            return None
        own = named_by_suffix(source.path)
        if own and named_by_suffix(self.output) not in (None, own):
            raise SyscombError(
                f"{self.output}: results are written in the format of {source.path}; "
                f"end the name with {suffix_of(source.path)}, or give --format"
            )
        suffix = suffix_of(self.output)
        return None if suffix == suffix_of(source.path) else _FORMAT_BY_SUFFIX.get(suffix)
