"""`syscomb lm tokenize`"""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from syscomb.cli import options
from syscomb.cli.app import lm_app
from syscomb.core.files import read_lines, write_atomically


@lm_app.command("tokenize")
def tokenize(
    texts: Annotated[list[Path], typer.Argument(metavar="TEXT...", help="One sentence a line; .gz and - work too.")],
    cased: Annotated[bool, typer.Option("--cased", help="Keep case, for a case model's language model.")] = False,
    output: options.OutputPath = None,
) -> None:
    """Write text as the combiner shows it to a language model, for training one with another toolkit."""
    from syscomb.models.lm.training_text import tokenised

    with write_atomically(output) as stream:
        for sentence in tokenised(chain.from_iterable(map(read_lines, texts)), cased=cased):
            stream.write(f"{sentence}\n".encode())
