"""Finds the items that make a batch fail, by trying each half alone."""

from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

_Item = TypeVar("_Item")


class Halving(Generic[_Item]):
    """Yields the batch and then, in order, the halves of each part for which `split` is called."""

    def __init__(self, batch: Sequence[_Item]) -> None:
        self._part, self._waiting = batch, [batch]

    def __iter__(self) -> Iterator[Sequence[_Item]]:
        while self._waiting:
            self._part = self._waiting.pop()
            yield self._part

    def split(self) -> bool:
        """False if the part that has just failed is a single item."""
        if half := len(self._part) // 2:
            self._waiting += self._part[half:], self._part[:half]
        return bool(half)
