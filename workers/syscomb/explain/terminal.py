"""Draws an explanation in the terminal."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from syscomb.core.display import printable
from syscomb.explain.labels import feature_label
from syscomb.explain.model import Column, Explanation
from syscomb.formats.results import verdict_note

_NULL = "·"
_PADDING = 2


def _text(content: str, style: str = "") -> Text:
    return Text(printable(content), style=style)


def draw(explanation: Explanation, console: Console) -> None:
    segment, result = explanation.segment, explanation.result
    figures = f"confidence {result.confidence:.2f}, risk {result.risk:.2f}"
    console.print(_text(f"Segment {segment.id}: {result.mode} mode, {figures}", "bold"))
    notes = {
        "Source": segment.source,
        "Result": result.text,
        "Not heard": ", ".join(f"{engine} ({reason})" for engine, reason in result.set_aside.items()),
        "Errors left": verdict_note(result),
        "Degraded": ", ".join(result.degraded),
    }
    faults = [(f"Fault {name} at {start} to {end}", detail) for name, (start, end), detail in result.faults]
    refused = [(f"Refused by {', '.join(rules)}", text) for text, rules in explanation.refused]
    judged = [
        (f"Judge on {', '.join(engines)}, penalty {penalty:g}", "; ".join(errors) or "no errors")
        for engines, penalty, errors in explanation.judged
    ]
    for label, content in *notes.items(), *faults, *judged, *refused:
        if content:
            console.print(_text(f"{label}: {content}"), soft_wrap=True)
    labels = [f"{hyp.engine} {hyp.share:.0%}" for hyp in explanation.hyps] + ["result", "votes", "confidence"]
    for block in _blocks(explanation.columns, console.width - max(map(cell_len, labels)) - _PADDING):
        table = Table.grid(padding=(0, _PADDING))
        for _ in range(len(block) + 1):
            table.add_column(overflow="fold")
        for label, *cells in zip(labels, *map(_cells, block), strict=True):
            table.add_row(_text(label, "cyan"), *cells)
        console.print()
        console.print(table)
    scores = ", ".join(f"{feature_label(feature.name)} {feature.score:+.2f}" for feature in explanation.features)
    console.print()
    if scores:
        console.print(_text(f"Scores: {scores}"), end="\n\n")


def _cells(column: Column) -> list[Text]:
    return [
        *(
            _text(cell or _NULL, "green" if chosen else "dim")
            for cell, chosen in zip(column.cells, column.chosen, strict=True)
        ),
        _text(column.text or _NULL, "bold"),
        _text(f"{column.votes:.0%}"),
        _text("" if column.confidence is None else f"{column.confidence:.2f}"),
    ]


def _blocks(columns: list[Column], room: int) -> Iterator[list[Column]]:
    """As many columns at a time as fit the terminal."""
    block: list[Column] = []
    used = 0
    for column in columns:
        width = max(cell.cell_len for cell in _cells(column)) + _PADDING
        if block and used + width > room:
            yield block
            block, used = [], 0
        block.append(column)
        used += width
    if block:
        yield block
