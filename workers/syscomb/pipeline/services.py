"""The queues to all engines and the judge, with the cache and the budget that they share."""

import asyncio
from pathlib import Path

from syscomb.connectors.engines_file import EnginesFile
from syscomb.core.errors import SyscombError
from syscomb.core.verdicts import JUDGE
from syscomb.remote.budget import Budget
from syscomb.remote.cache import open_cache
from syscomb.remote.checked_cache import CheckedCache
from syscomb.remote.engine_queue import EngineQueue
from syscomb.remote.service_queue import ServiceQueue


class Services:
    """`budget` is in US dollars. Use it on one event loop."""

    def __init__(self, file: EnginesFile, cache: Path | None = None, budget: float | None = None) -> None:
        self.file = file
        connectors = file.connectors | ({JUDGE: file.judge} if file.judge else {})
        if budget is not None and (unpriced := [name for name, each in connectors.items() if not each.price()]):
            raise SyscombError(
                f"a budget needs the price of {', '.join(unpriced)}; "
                "set character_price, or input_price and output_price, in dollars for a million"
            )
        usages = [connector.usage for connector in connectors.values()]
        # Whole segments are let in by one account, and each call is then held to the limit by the other.
        self.admission, calls = (None if budget is None else Budget(budget, usages) for _ in range(2))
        self._cache = CheckedCache(store) if cache and (store := open_cache(cache)) else None
        self.engines = {name: EngineQueue(name, each, self._cache, calls) for name, each in file.connectors.items()}
        self.judge = file.judge and ServiceQueue(JUDGE, file.judge, self._cache, calls)
        self.queues: dict[str, ServiceQueue] = {**self.engines, **({JUDGE: self.judge} if self.judge else {})}

    async def close(self) -> None:
        await asyncio.gather(*(queue.close() for queue in self.queues.values()))
        if self._cache:
            await self._cache.close()
