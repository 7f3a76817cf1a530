"""Plots an audit: the score against the number of engines."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import IO

from syscomb.core.display import printable
from syscomb.core.errors import SyscombError, missing_extra


def check_plot(path: Path) -> str:
    """Its format. Call it before the work."""
    if (format := path.suffix[1:].lower()) not in ("png", "svg", "pdf"):
        raise SyscombError(f"{path}: end the name of --plot with .png, .svg or .pdf")
    if not find_spec("matplotlib"):
        raise missing_extra("a plot", "plot")
    return format


def plot_subsets(greedy: Sequence[tuple[str, float]], unit: str, stream: IO[bytes], format: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(max(6, 0.3 * len(greedy)), 4), layout="constrained")
    axes = figure.subplots()
    sizes = range(1, len(greedy) + 1)
    axes.plot(sizes, [score for _, score in greedy], marker="o", color="#1f6f43", label="combined")
    axes.axhline(greedy[0][1], linestyle="--", color="grey", label="best engine alone")
    labels = [f"{size}: {'+' * (size > 1)}{printable(name)}" for size, (name, _) in enumerate(greedy, 1)]
    axes.set_xticks(sizes, labels, rotation=40, horizontalalignment="right", parse_math=False)
    axes.set(ylabel=unit, title="Adding the most useful engine each time")
    axes.legend(frameon=False)
    figure.savefig(stream, format=format, dpi=130)
