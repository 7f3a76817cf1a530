"""`syscomb engine translate`"""

import json
from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import Annotated

import typer

from syscomb.cli.app import engine_app
from syscomb.cli.console import progress_bar
from syscomb.core.files import STANDARD_STREAM, read_lines, write_atomically
from syscomb.smt.recipes import MAX_RESCORED


@engine_app.command("translate")
def translate(
    engine: Annotated[Path, typer.Argument(metavar="DIR/RECIPE", help="A trained engine.")],
    file: Annotated[Path, typer.Argument(help="A sentence a line, or a .conllu file.")] = STANDARD_STREAM,
    nbest: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_RESCORED, help="Write so many translations each, as JSON Lines for `combine`."),
    ] = None,
    rescore: Annotated[
        int | None, typer.Option(min=1, max=MAX_RESCORED, help="How many translations nrc and sri rescore. [200]")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")] = None,
) -> None:
    """Translate with a trained engine."""
    from syscomb.smt.source.parses import is_conllu, read_conllu
    from syscomb.smt.translator import load_translator

    translator = load_translator(engine, warm=False)  # CoNLL-U needs no parser
    if is_conllu(file):
        sentences, again = tee(read_conllu(file))
        sources: Iterator[str] = ("".join(sentence.words) for sentence in again)
    else:
        lines, sources = tee(read_lines(file))
        sentences = translator.analyse(lines)
    with write_atomically(output) as stream, progress_bar() as report:
        translations = translator.translate_document(sentences, nbest or 1, rescore)
        for number, (source, found) in enumerate(zip(sources, translations, strict=True), 1):
            line = found[0].text
            if nbest:
                outputs = {translator.name: [hypothesis._asdict() for hypothesis in found]}
                line = json.dumps({"id": str(number), "source": source, "outputs": outputs}, ensure_ascii=False)
            stream.write(f"{line}\n".encode())
            report("Translating", number, None)
