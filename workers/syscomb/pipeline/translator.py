"""From a source to a combined translation, in this process."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from itertools import chain, islice, tee
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from syscomb.connectors.engines_file import Engines, read_engines
from syscomb.core.errors import SyscombError
from syscomb.core.options import Options
from syscomb.core.profile import Profile, as_profile
from syscomb.core.records import Result, Segment
from syscomb.core.threads import start_thread
from syscomb.pipeline.engine_client import EngineClient
from syscomb.remote.usage import Usage

if TYPE_CHECKING:
    from syscomb.pipeline.combiner import Combiner

_RESULTS_PER_HANDOVER = 125  # from a thread to an event loop


class LateCombiner:
    """A `Combiner` that loads, for a second or so, while the engines work."""

    def __init__(self, profile: Profile, **settings: Any) -> None:
        self._profile, self._settings = profile, settings
        self._loading: Future[Combiner] | None = None
        self._lock = threading.Lock()

    def start(self) -> "Future[Combiner]":
        with self._lock:
            self._loading = loading = self._loading or start_thread(self._load)
        profile = self._profile
        if profile.language_models or profile.case_model or profile.lexicon or profile.scorers:
            loading.result()  # a model that is missing must show before anything is paid
        return loading

    def get(self) -> "Combiner":
        return self.start().result()

    def combine_all(self, segments: Iterator[Segment]) -> Iterator[Result]:
        self.start()
        first = list(islice(segments, 1))  # which sets the engines to work
        yield from self.get().combine_all(chain(first, segments))

    def close(self) -> None:
        if self._loading:
            self._loading.add_done_callback(lambda loaded: None if loaded.exception() else loaded.result().close())

    def _load(self) -> "Combiner":
        from syscomb.pipeline.combiner import Combiner

        combiner = Combiner(self._profile, **self._settings)
        combiner.combine(dict.fromkeys(self._profile.engines or "abc", "a b"), "a")  # the first call loads the kernels
        return combiner


class Translator:
    """Asks several engines at once, and combines what they answer. Threads and event loops may share it.

    `engines` is an engines file, or a dict by name of the same settings or of functions. With a judge, the dict
    has the file's shape: "engines" and "judge". `cache` is a folder that keeps what they answer. A segment that would
    take the cost past `budget`, in US dollars, fails with the mark `over_budget`. The rest is as for `Combiner`.
    """

    def __init__(
        self,
        engines: Engines,
        profile: str | os.PathLike[str] | Profile | None = None,
        *,
        cache: str | os.PathLike[str] | None = None,
        budget: float | None = None,
        jobs: int = 1,
        adapt_length: bool | None = None,
        lm_pool: Sequence[str] = (),
        lm_key: str | None = None,
        scorers: Sequence[str] = (),
    ) -> None:
        loaded, self._file = as_profile(profile), read_engines(engines).open()
        self._client = EngineClient(
            self._file, loaded, Path(cache) if cache else None, budget, lambda: self._combiner.get().combination
        )
        self._combiner = LateCombiner(
            loaded, jobs=jobs, adapt_length=adapt_length, lm_pool=lm_pool, lm_key=lm_key, scorers=scorers
        )

    @property
    def usage(self) -> dict[str, Usage]:
        """What each engine, and the judge, has done so far."""
        return self._client.usage

    def open(self) -> Self:
        """Check the keys and load the models now, and not at the first call."""
        self._file.check_keys()
        self._combiner.start()
        return self

    def estimate(self, sources: Iterable[str | Segment], **options: Any) -> dict[str, Usage]:
        """What `translate_all` would use and cost. It makes no call, and needs no key."""
        return self._client.estimate(_segments(sources, options))

    def translate(
        self, source: str, *, deadline: float | None = None, quorum: int | None = None, **options: Any
    ) -> Result:
        """Go ahead after `deadline` seconds, or with `quorum` translations. The rest are the fields of `Options`."""
        return self._start(source, deadline, quorum, options).result()

    async def translate_async(
        self, source: str, *, deadline: float | None = None, quorum: int | None = None, **options: Any
    ) -> Result:
        """As `translate`. Concurrent calls share the engines' batches, but never an LLM's prompt."""
        return await asyncio.wrap_future(self._start(source, deadline, quorum, options))

    def translate_all(self, sources: Iterable[str | Segment], **options: Any) -> Iterator[Result]:
        """Translate a stream, in order and in bounded memory. `options` are for the texts; a segment has its own."""
        answers, again = tee(self._client.ask_all(_segments(sources, options)))
        for result in self._combiner.combine_all(each.segment for each in answers):
            yield next(again).mark(result)

    async def translate_all_async(self, sources: Iterable[str | Segment], **options: Any) -> AsyncIterator[Result]:
        """As `translate_all`, for `async for`."""
        results = self.translate_all(sources, **options)
        while some := await asyncio.to_thread(lambda: list(islice(results, _RESULTS_PER_HANDOVER))):
            for result in some:
                yield result

    def ask_all(self, sources: Iterable[str | Segment], **options: Any) -> Iterator[Segment]:
        """Only ask, and yield each source with the engines' outputs. That of an engine that failed is empty."""
        return (each.segment for each in self._client.ask_all(_segments(sources, options)))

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

    def _start(
        self, source: str, deadline: float | None, quorum: int | None, options: dict[str, Any]
    ) -> Future[Result]:
        if not (deadline is None or 0 <= deadline < 2**32) or not (quorum is None or quorum >= 1):
            raise SyscombError("deadline must be seconds from now, and quorum at least 1")
        self.open()
        return self._client.translate(Segment({}, source, None, Options(**options)), deadline, quorum)


def _segments(sources: Iterable[str | Segment], options: dict[str, Any]) -> Iterator[Segment]:
    if isinstance(sources, str):
        raise SyscombError("give a list of texts, or call translate for a single one")
    shared = Options(**options)
    return (each if isinstance(each, Segment) else Segment({}, each, None, shared) for each in sources)
