"""The table of what the engines and the judge used, or would use."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from syscomb.cli.console import note, print_table

if TYPE_CHECKING:
    from syscomb.remote.usage import Usage

_COUNTS = {
    "translated": "texts",
    "cached": "cached",
    "characters": "characters",
    "calls": "calls",
    "retried": "retried",
    "failures": "failures",
    "tokens in": "input_tokens",
    "tokens out": "output_tokens",
}


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.4f}" if 0 < cost < 1 else f"${cost:,.2f}"


def print_usage(usage: Mapping[str, "Usage"]) -> None:
    used = {name: each for name, each in usage.items() if each.calls or each.cached}
    has_tokens = any(each.input_tokens for each in used.values())
    counts = {heading: count for heading, count in _COUNTS.items() if has_tokens or "tokens" not in count}
    rows = [
        [name, *(f"{getattr(each, count):,}" for count in counts.values()), f"{each.seconds:.1f}", dollars(each.cost)]
        for name, each in used.items()
    ]
    if rows:
        print_table(("engine", *counts, "seconds", "cost"), rows, note)
    for name, each in used.items():
        if each.first_error and not each.was_left_out:  # which was said when it happened
            note(f"syscomb: {name} first failed with: {each.first_error}")
