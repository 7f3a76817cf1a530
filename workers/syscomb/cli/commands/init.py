"""`syscomb init`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from syscomb.cli.app import app
from syscomb.cli.console import note, warn


@app.command()
def init(
    folder: Annotated[Path, Argument(exists=True, file_okay=False, help="The project's folder.")] = Path(),
    source_lang: Annotated[str, Option(help="The language that the project is written in.")] = "en",
    lang: Annotated[
        list[str] | None, Option("--lang", "--target-lang", help="A target language; repeats. Default: those found.")
    ] = None,
) -> None:
    """Find a project's files and the keys in the environment, and write syscomb.toml."""
    from syscomb.project.starting import start_project

    started = start_project(folder, source_lang, lang or ())
    for layout in started.layouts:
        note(f"{layout.source} -> {layout.target}")
    note(f"Languages: {', '.join(started.languages) or 'none'}")
    note(f"Engines: {', '.join(started.engines) or 'none'}" + ", and a judge" * started.has_judge)
    if not started.languages:
        warn("no translation was found; list your languages under target_langs")
    if not started.engines:
        warn("no engine's key is in the environment; name your engines in the file")
    note(f"Wrote {started.path}. Read it, and then run `syscomb sync --estimate`.")
