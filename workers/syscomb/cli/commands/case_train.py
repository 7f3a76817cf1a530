"""`syscomb case train`"""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

import typer

from syscomb.cli.app import case_app
from syscomb.cli.console import note, progress_bar
from syscomb.core.errors import SyscombError
from syscomb.core.files import read_in_step, read_lines


def _pairs(texts: list[Path], sources: list[Path]) -> Iterator[tuple[str, str | None]]:
    for text, source in zip_longest(texts, sources):
        if source:
            yield from ((line, source_line) for line, source_line in read_in_step([text, source]))
        else:
            yield from ((line, None) for line in read_lines(text))


@case_app.command("train")
def train(
    texts: Annotated[list[Path], typer.Argument(metavar="TEXT...", help="Cased text, one sentence a line, or .gz.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model. Its language model is OUTPUT.arpa.")],
    source: Annotated[
        list[Path] | None, typer.Option(help="The source of the first TEXT, line by line; repeat it for the next.")
    ] = None,
    lm: Annotated[Path | None, typer.Option(help="Use this cased language model instead of training one.")] = None,
    title_headlines: Annotated[
        bool | None,
        typer.Option("--title-headlines/--plain-headlines", help="Title Case For Headlines. By default, as in TEXT."),
    ] = None,
) -> None:
    """Train a model that restores capitals."""
    from syscomb.models.case.training import train_case_model

    sources = source or []
    if len(sources) > len(texts):
        raise SyscombError("there are more --source files than TEXT files; give at most one for each")
    with progress_bar() as report:
        model = train_case_model(_pairs(texts, sources), output, lm=lm, title_headlines=title_headlines, report=report)
    note(
        f"{output}: {len(model.lexicon.words):,} words, {'Title Case' if model.title_headlines else 'plain'} headlines"
    )
    note(f"Its language model is {model.lm_path}")
