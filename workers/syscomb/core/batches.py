"""Batches of a bounded size, whatever the length of the lines."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")


def batches(items: Iterable[_Item], share: Callable[[_Item], float]) -> Iterator[list[_Item]]:
    """`share` says how much of a batch an item fills. A batch ends with the item that makes it full."""
    batch = []
    filled = 0.0
    for item in items:
        batch.append(item)
        filled += share(item)
        if filled >= 1:
            yield batch
            batch, filled = [], 0.0
    if batch:
        yield batch
