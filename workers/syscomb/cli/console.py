"""What commands print. Progress and notes go to standard error."""

import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from syscomb.core.display import printable
from syscomb.core.records import Segment, first_text


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


def warn(message: str) -> None:
    note(f"warning: {message}")


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(f"syscomb: {record.getMessage()}")


_NOTES = _Notes(logging.WARNING)


def show_warnings() -> None:
    logging.getLogger("syscomb").handlers = [_NOTES]


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], write: Callable[[str], None] = print) -> None:
    """A table that is a command's result goes to standard output. For any other, pass `note`."""
    from rich.cells import cell_len, set_cell_size

    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        write("  ".join(map(set_cell_size, line, widths)).rstrip())


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float, float | None], None]]:
    """Yield `report(step, done, total)`. The bar is drawn only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda step, done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda step, done, total: bar.update(task, description=printable(step), completed=done, total=total)


def report_blanks(segments: Sequence[Segment]) -> None:
    """A blank output scores as a wrong one, though it may be a fault in the file."""
    blanks: dict[str, list[str | None]] = {name: [] for segment in segments for name in segment.outputs}
    for segment in segments:
        silent = [name for name in blanks if not first_text(segment.outputs.get(name, "")).strip()]
        for name in silent if len(silent) < len(blanks) else ():
            blanks[name].append(segment.id)
    for name, ids in blanks.items():
        if ids:
            warn(f"{name} is blank in {len(ids)} of {len(segments)} segments, first {ids[0]}")
