"""Progress and notes, which go to standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from syscomb.text.display import printable


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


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
