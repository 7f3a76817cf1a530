"""From a source to a combined translation, in this process."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from itertools import chain, islice, tee
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from syscomb.connectors.engines_file import Engines
from syscomb.core.errors import SyscombError
from syscomb.core.options import Options
from syscomb.core.profile import Profile, load_profile
from syscomb.core.records import Result, Segment
from syscomb.core.threads import start_thread
from syscomb.pipeline.engine_client import EngineClient
from syscomb.pipeline.fan_out import EngineOutputs
from syscomb.remote.engine_queue import Usage

if TYPE_CHECKING:
    from syscomb.pipeline.combiner import Combiner

_RESULTS_PER_HANDOVER = 125  # from a thread to an event loop


class LateCombiner:
    """A `Combiner` that loads, for a second or so, while the engines work."""

    def __init__(self, profile: Profile, **settings: Any) -> None:
        def load() -> "Combiner":
            from syscomb.pipeline.combiner import Combiner

            combiner = Combiner(profile, **settings)
            combiner.combine(dict.fromkeys(profile.engines or "abc", "a b"), "a")  # the first call loads the kernels
            return combiner

        self._loading = start_thread(load)
        if profile.language_models or profile.case_model or profile.lexicon or profile.scorers:
            self.get()  # a model that is missing must show before anything is paid

    def get(self) -> "Combiner":
        return self._loading.result()

    def combine_all(self, segments: Iterator[Segment]) -> Iterator[Result]:
        first = list(islice(segments, 1))  # which sets the engines to work
        yield from self.get().combine_all(chain(first, segments))

    def close(self) -> None:
        self._loading.add_done_callback(lambda loaded: None if loaded.exception() else loaded.result().close())


class Translator:
    """Asks several engines at once, and combines what they answer. Threads and event loops may share it.

    `engines` is an engines file, or a dict by name of the same settings or of functions. `cache` is a folder that
    keeps their outputs. The rest is as for `Combiner`.
    """

    def __init__(
        self,
        engines: Engines,
        profile: str | os.PathLike[str] | Profile | None = None,
        *,
        cache: str | os.PathLike[str] | None = None,
        jobs: int = 1,
        adapt_length: bool | None = None,
        lm_pool: Sequence[str] = (),
        lm_key: str | None = None,
        scorers: Sequence[str] = (),
    ) -> None:
        loaded = profile if isinstance(profile, Profile) else load_profile(Path(profile)) if profile else Profile()
        self._client = EngineClient(engines, loaded, Path(cache) if cache else None)
        try:
            self._combiner = LateCombiner(
                loaded, jobs=jobs, adapt_length=adapt_length, lm_pool=lm_pool, lm_key=lm_key, scorers=scorers
            )
        except BaseException:
            self._client.close()
            raise

    @property
    def usage(self) -> dict[str, Usage]:
        """By engine, what it has done so far."""
        return self._client.usage

    def translate(
        self, source: str, *, deadline: float | None = None, quorum: int | None = None, **options: Any
    ) -> Result:
        """Go ahead after `deadline` seconds, or with `quorum` translations. The rest are the fields of `Options`."""
        (heard,) = self._ask(source, deadline, quorum, options).result()
        return self._combine(heard, options)

    async def translate_async(
        self, source: str, *, deadline: float | None = None, quorum: int | None = None, **options: Any
    ) -> Result:
        """As `translate`. Concurrent calls share the engines' batches."""
        (heard,) = await asyncio.wrap_future(self._ask(source, deadline, quorum, options))
        return await asyncio.to_thread(self._combine, heard, options)

    def translate_all(self, sources: Iterable[str | Segment], **options: Any) -> Iterator[Result]:
        """Translate a stream, in order and in bounded memory. `options` are for the texts; a segment has its own."""
        heard, again = tee(self._hear_all(sources, options))
        for result in self._combiner.combine_all(each.segment for each in heard):
            yield next(again).mark(result)

    async def translate_all_async(self, sources: Iterable[str | Segment], **options: Any) -> AsyncIterator[Result]:
        """As `translate_all`, for `async for`."""
        results = self.translate_all(sources, **options)
        while some := await asyncio.to_thread(lambda: list(islice(results, _RESULTS_PER_HANDOVER))):
            for result in some:
                yield result

    def ask_all(self, sources: Iterable[str | Segment], **options: Any) -> Iterator[Segment]:
        """Only ask, and yield each source with the engines' outputs. That of an engine that failed is empty."""
        return (heard.segment for heard in self._hear_all(sources, options))

    def close(self) -> None:
        """End the engines' connections and processes, and release the models."""
        self._client.close()
        self._combiner.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.to_thread(self.close)

    def _ask(
        self, source: str, deadline: float | None, quorum: int | None, options: dict[str, Any]
    ) -> Future[list[EngineOutputs]]:
        if not (deadline is None or 0 <= deadline < 2**32) or not (quorum is None or quorum >= 1):
            raise SyscombError("deadline must be seconds from now, and quorum at least 1")
        return self._client.ask([Segment({}, source, None, Options(**options))], deadline, quorum)

    def _combine(self, heard: EngineOutputs, options: dict[str, Any]) -> Result:
        return heard.mark(self._combiner.get().combine(heard.segment.outputs, heard.segment.source, **options))

    def _hear_all(self, sources: Iterable[str | Segment], options: dict[str, Any]) -> Iterator[EngineOutputs]:
        if isinstance(sources, str):
            raise SyscombError("give a list of texts, or call translate for a single one")
        shared = Options(**options)
        segments = (each if isinstance(each, Segment) else Segment({}, each, None, shared) for each in sources)
        return self._client.ask_all(segments)
