"""The flags that say which files to read and write."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from syscomb.cli import options
from syscomb.cli.console import note
from syscomb.core.errors import SyscombError
from syscomb.core.options import Options
from syscomb.project.destination import Destination
from syscomb.project.segments import OpenedInput, name_engines, read_input
from syscomb.project.translation import annotated


@dataclass(frozen=True)
class OutputFlags:
    """A group for `with_groups`: what to write."""

    format: options.FormatChoice = None
    output: options.OutputPath = None
    review: options.ReviewPath = None
    overwrite: options.Overwrite = False

    def destination(self, inputs: Sequence[Path | None]) -> Destination:
        return Destination(self.output, self.format, self.review, self.overwrite, inputs)


@dataclass(frozen=True)
class InputFlags:
    """A group for `with_groups`: what to read beside the engines' outputs."""

    source: options.Source = None
    input_format: options.InputFormat = None
    glossary: options.GlossaryPath = None
    documents: options.DocumentsPath = None

    def read(self, hyps: Sequence[str], request_options: Options, *, every_unit: bool = False) -> OpenedInput:
        given = read_input(hyps, self.source, request_options, self.input_format, every_unit=every_unit)
        if given.columns:
            note(f"syscomb: the engines are the columns {', '.join(given.columns)}")
        return given._replace(segments=annotated(given.segments, self.glossary, self.documents))

    def paths(self, hyps: Sequence[str]) -> list[Path | None]:
        return [*name_engines(hyps).values(), self.source, self.glossary, self.documents]


def cache_flags(cache: options.FileCache = None, no_cache: options.NoCache = False) -> Path | None:
    """The folder, or None for no cache."""
    from syscomb.remote.cache_folder import default_folder

    if no_cache and cache:
        raise SyscombError("give --cache or --no-cache, not both")
    return None if no_cache else cache or default_folder()
