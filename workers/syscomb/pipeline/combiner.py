"""Combination in this process, with no broker."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from syscomb.combiner.combination import Combination
from syscomb.core.errors import SyscombError
from syscomb.core.limits import CHUNK_SEGMENTS
from syscomb.core.options import NO_OPTIONS, Options
from syscomb.core.profile import Profile, as_profile
from syscomb.core.records import Candidates, Result, Segment
from syscomb.models.loading import open_models

if TYPE_CHECKING:
    from syscomb.connectors.engines_file import Engines
    from syscomb.pipeline.engine_client import EngineClient
    from syscomb.remote.usage import Usage

Outputs = Sequence[Any] | Mapping[str, Any]  # per engine: text, None, a Hypothesis or an n-best list

_TASK_SEGMENTS = 125  # divides a chunk
_TASKS_PER_JOB = 2


class Combiner:
    """Combines segments with one profile. Threads may share it.

    `jobs` is the number of threads, 0 for one per core. `adapt_length` overrides the profile's choice.
    `lm_pool` holds HOST:PORT addresses; without any, models are loaded into this process.
    `scorers` then says where the profile's scorers are, as `--scorer` does.
    `engines` is an engines file, from which the judge and the weights are taken. `cache` keeps the verdicts.
    """

    def __init__(
        self,
        profile: str | os.PathLike[str] | Profile | None = None,
        *,
        jobs: int = 1,
        adapt_length: bool | None = None,
        lm_pool: Sequence[str] = (),
        lm_key: str | None = None,
        scorers: Sequence[str] = (),
        engines: "Engines | None" = None,
        cache: str | os.PathLike[str] | None = None,
    ) -> None:
        self._profile = as_profile(profile)
        self._jobs = jobs or os.cpu_count() or 1
        self._adapts = self._profile.adapts(adapt_length)
        addresses, places = ([given] if isinstance(given, str) else given for given in (lm_pool, scorers))
        self._scorer = open_models(self._profile, addresses, lm_key, scorers=list(map(os.fspath, places)))
        self.combination = Combination(self._profile, self._scorer)
        self._client: EngineClient | None = None
        if engines:
            self._client = self._open_client(engines, Path(cache) if cache else None)

    @property
    def usage(self) -> "dict[str, Usage]":
        """What the judge has done so far, if there is one."""
        return self._client.usage if self._client else {}

    def combine(self, outputs: Outputs, source: str | None = None, **options: Any) -> Result:
        """Combine one segment. The keyword arguments are the fields of `Options`."""
        segment = self._checked(
            Segment(self._by_engine(outputs), source, None, Options(**options) if options else NO_OPTIONS)
        )
        return self.combination.combine([self._client.judge(segment) if self._client else segment])[0]

    def judge_all(self, segments: Iterable[Segment | Outputs]) -> Iterator[Segment]:
        """The same segments, with the judge's verdicts and the engines' weights. `combine_all` does this itself."""
        checked = map(self._checked, segments)
        return (each.segment for each in self._client.judge_all(checked)) if self._client else checked

    def combine_all(self, segments: Iterable[Segment | Outputs]) -> Iterator[Result]:
        """Combine a stream of segments, in order and in bounded memory."""
        held: list[Candidates] = []  # for the end of their chunk
        count = 0
        for decoded in self._decode(self.judge_all(segments)):
            count += len(decoded)
            if held or self._adapts or any(candidates.document_context for candidates in decoded):
                held += decoded
            else:
                yield from self.combination.finish(decoded)
            if count % CHUNK_SEGMENTS == 0:
                yield from self.combination.finish_chunk(held, self._adapts)
                held = []
        yield from self.combination.finish_chunk(held, self._adapts)

    def close(self) -> None:
        """Release the language models, or the connections to their pool and the judge."""
        if self._client:
            self._client.close()
        if self._scorer:
            self._scorer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open_client(self, engines: "Engines", cache: Path | None) -> "EngineClient":
        from syscomb.connectors.engines_file import open_judge
        from syscomb.pipeline.engine_client import EngineClient

        return EngineClient(open_judge(engines), self._profile, cache, combination=lambda: self.combination)

    def _decode(self, segments: Iterator[Segment]) -> Iterator[list[Candidates]]:
        tasks = iter(lambda: list(islice(segments, _TASK_SEGMENTS)), [])
        decode = partial(self.combination.decode, all_lengths=self._adapts, documents=True)
        if self._jobs == 1:
            yield from map(decode, tasks)
            return
        with ThreadPoolExecutor(self._jobs) as pool:
            running: deque[Future[list[Candidates]]] = deque()
            for task in tasks:
                running.append(pool.submit(decode, task))
                if len(running) > _TASKS_PER_JOB * self._jobs:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()

    def _by_engine(self, outputs: Outputs) -> Mapping[str, Any]:
        if isinstance(outputs, Mapping):
            return outputs
        if isinstance(outputs, str) or not isinstance(outputs, Sequence):
            raise SyscombError("give the outputs as a list of texts, or as a dict by engine")
        if self._profile.engines:
            raise SyscombError(
                f"give the outputs as a dict by the profile's engines: {', '.join(self._profile.engines)}"
            )
        return {str(number): output for number, output in enumerate(outputs, 1)}

    def _checked(self, given: Segment | Outputs) -> Segment:
        segment = given if isinstance(given, Segment) else Segment(self._by_engine(given))
        if self._profile.engines and not segment.outputs.keys() <= self._profile.engines.keys():
            self._profile.check_engines(segment.outputs)
        if segment.options is not NO_OPTIONS:
            self._profile.check_pair(segment.options)
        return segment


@cache
def _default_combiner() -> Combiner:
    return Combiner()


def combine(outputs: Outputs, source: str | None = None, **options: Any) -> Result:
    """Combine one segment with equal weights. The keyword arguments are the fields of `Options`."""
    return _default_combiner().combine(outputs, source, **options)
