"""`syscomb case restore`"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from syscomb.cli import options
from syscomb.cli.app import case_app
from syscomb.core.batches import batches
from syscomb.core.files import read_in_step, write_atomically

_BATCH_CHARACTERS = 32_000


@case_app.command("restore")
def restore(
    text: Annotated[Path, typer.Argument(metavar="TEXT", help="Lower-cased lines, or - for standard input.")],
    model: Annotated[Path, typer.Option(help="From `syscomb case train`.")],
    source: options.Source = None,
    output: options.OutputPath = None,
    lm_pool: options.LmPool = None,
    lm_key: options.LmKey = None,
) -> None:
    """Put capitals back into lower-cased text. Words that have a capital stay as they are."""
    from syscomb.models.case.model import load_case_model, restore_texts
    from syscomb.models.scorers.opening import open_scorer

    loaded = load_case_model(model)
    rows = read_in_step([text, source] if source else [text])
    scorer = open_scorer({loaded.lm_fingerprint: loaded.lm_path}, lm_pool or (), lm_key)
    with closing(scorer), write_atomically(output) as stream:
        for batch in batches(rows, lambda row: (sum(map(len, row)) + 1) / _BATCH_CHARACTERS):
            texts, sources = [row[0] for row in batch], [row[1] if source else None for row in batch]
            stream.write("".join(f"{line}\n" for line in restore_texts(loaded, texts, sources, scorer)).encode())
