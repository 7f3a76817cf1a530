"""A limit on the money that all services together may cost."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from syscomb.remote.errors import OverBudgetError
from syscomb.remote.usage import Usage

OVER_BUDGET = "it would pass the budget"
_MARGIN = 1.5  # on an estimate, since tokens are guessed


class Budget:
    """Sets money aside for work that is under way. Use it on one event loop."""

    def __init__(self, dollars: float, usages: Sequence[Usage]) -> None:
        self._dollars, self._usages = dollars, usages
        self._held: list[float] = []
        self._released = asyncio.Event()

    @asynccontextmanager
    async def hold(self, estimate: float) -> AsyncIterator[None]:
        """Waits while other work may yet leave enough, and raises if none does."""
        amount = _MARGIN * estimate
        while amount and amount + sum(self._held) > self._left():
            if amount > self._left():
                raise OverBudgetError(OVER_BUDGET)
            self._released.clear()
            await self._released.wait()
        self._held.append(amount)
        try:
            yield
        finally:
            self._held.remove(amount)
            self._released.set()

    def _left(self) -> float:
        return self._dollars - sum(usage.cost or 0.0 for usage in self._usages)
