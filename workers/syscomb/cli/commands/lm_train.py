"""`syscomb lm train`"""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal

import typer

from syscomb.cli.app import lm_app
from syscomb.cli.console import note, progress_bar
from syscomb.core.errors import SyscombError
from syscomb.core.files import read_lines

_SLACK_BYTES = 3 << 20  # numpy's code is paged in as it runs, and the allocator holds some memory back


def _parse_size(size: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([KMGT])(?:i?B?)", size, re.IGNORECASE)
    if not match:
        raise SyscombError(f"--memory {size}: is not a size; write it with a unit, as in 500M or 4G")
    return int(float(match[1]) * 1024 ** ("KMGT".index(match[2].upper()) + 1))


def _parse_cutoffs(cutoffs: str) -> tuple[int, ...]:
    if not re.fullmatch(r"\d{1,9}(, ?\d{1,9})*", cutoffs):
        raise SyscombError(f"--cutoffs {cutoffs}: is not a list of counts; write it as in 0,0,1")
    return tuple(map(int, cutoffs.split(",")))


@lm_app.command("train")
def train(
    texts: Annotated[list[Path], typer.Argument(metavar="TEXT...", help="One sentence a line; .gz and - work too.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The ARPA file; compressed if it ends in .gz.")],
    order: Annotated[int, typer.Option(help="The longest n-gram, 2 to 6.")] = 5,
    smoothing: Annotated[
        Literal["kneser-ney", "absolute"], typer.Option(help="Each with three discounts.")
    ] = "kneser-ney",
    vocabulary: Annotated[int | None, typer.Option(min=1, help="Keep only so many words, the most frequent.")] = None,
    cutoffs: Annotated[str, typer.Option(help="Drop n-grams seen this often or less; by order, as in 0,0,1.")] = "0",
    cased: Annotated[
        bool, typer.Option("--cased", help="Keep case. The combiner's own models are lower-cased.")
    ] = False,
    as_is: Annotated[bool, typer.Option("--as-is", help="Do not tokenise: split on spaces, and keep case.")] = False,
    memory: Annotated[str, typer.Option(envvar="SYSCOMB_MEMORY", help="The most memory for the whole process.")] = "4G",
    temp_dir: Annotated[
        Path | None,
        typer.Option(envvar="SYSCOMB_TEMP_DIR", exists=True, file_okay=False, help="Where to spill; TMPDIR otherwise."),
    ] = None,
) -> None:
    """Train an n-gram language model."""
    import psutil

    from syscomb.models.lm.estimator import LmSettings, train_lm

    sentences: Iterator[str] = chain.from_iterable(map(read_lines, texts))
    if not as_is:
        from syscomb.models.lm.training_text import tokenised  # only now: numba takes much of a small budget

        sentences = tokenised(sentences, cased=cased)
    settings = LmSettings(
        order=order,
        smoothing=smoothing,
        vocabulary=vocabulary,
        cutoffs=_parse_cutoffs(cutoffs),
        memory=_parse_size(memory),
        memory_taken=psutil.Process().memory_info().rss + _SLACK_BYTES,
        temp_dir=temp_dir,
    )
    with progress_bar() as report:
        summaries = train_lm(sentences, output, settings, report)
    for length, summary in enumerate(summaries, 1):
        discounts = " ".join(f"{discount:.3f}" for discount in summary.discounts)
        note(f"{length}-grams: {summary.ngrams:,}, discounts {discounts}")
