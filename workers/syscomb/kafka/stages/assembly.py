"""Which stages make up each kind of worker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from syscomb.core.profile import Profile
from syscomb.core.threads import BackgroundLoop
from syscomb.kafka.stages.fused import Fused
from syscomb.kafka.stages.join import JoinStage
from syscomb.kafka.stages.profiles import Profiles
from syscomb.kafka.transport.stage import Lane, Stage
from syscomb.pipeline.join import JoinSettings

if TYPE_CHECKING:
    from syscomb.kafka.stages.combine import Decoders
    from syscomb.kafka.stages.finish import Finishers
    from syscomb.kafka.stages.scorers import Scorers
    from syscomb.pipeline.flow import Pipeline

_Loaded = TypeVar("_Loaded")


@dataclass(kw_only=True)
class Assembly:
    """Each method makes one kind of worker's stages, and imports only what those need."""

    profiles: Sequence[str]
    lanes: Sequence[Lane]
    join_settings: JoinSettings
    adapt_length: bool | None
    chunk_timeout: float
    lm_pool: Sequence[str]
    lm_key: str | None
    lm_timeout: float
    scorers: Sequence[str] = ()
    pipeline: "Pipeline | None" = None  # for the judge and the weights
    loop: BackgroundLoop | None = None  # on which it runs
    _served: list[Profiles[Any]] = field(default_factory=list)

    def refresh_profiles(self) -> None:
        for profiles in self._served:
            profiles.refresh()

    def join(self) -> list[Stage]:
        engines = self._serve(lambda profile: list(profile.engines))
        return [JoinStage(self.join_settings, lambda name, options: engines.get(name, options) or ())]

    def combine(self) -> list[Stage]:
        from syscomb.kafka.stages.combine import LiveCombine
        from syscomb.kafka.stages.job_combine import JobCombine

        decoders = self._decoders()
        return [
            self._judged(LiveCombine(decoders, self.adapt_length) if lane == "live" else JobCombine(decoders), decoders)
            for lane in self.lanes
        ]

    def finish(self) -> list[Stage]:
        from syscomb.kafka.stages.finish import LiveFinish
        from syscomb.kafka.stages.job_finish import JobFinish

        finishers = self._finishers()
        return [
            LiveFinish(finishers, self.adapt_length) if lane == "live" else JobFinish(finishers, self.chunk_timeout)
            for lane in self.lanes
        ]

    def all(self) -> list[Stage]:
        """A member of every stage's group, which takes whatever it reads all the way to its result."""
        from syscomb.kafka.stages.combine import LiveCombine
        from syscomb.kafka.stages.finish import LiveFinish
        from syscomb.kafka.stages.job_combine import JobCombine
        from syscomb.kafka.stages.job_finish import JobFinish

        decoders, finishers = self._decoders(), self._finishers()
        stages: list[Stage] = []
        if "live" in self.lanes:
            finish = LiveFinish(finishers, self.adapt_length)
            combine = Fused(LiveCombine(decoders, self.adapt_length), finish)
            # What waits for a judge must be in a topic of its own, so that a commit can speak for it.
            join = self.join()[0] if self.pipeline else Fused(self.join()[0], combine)
            stages += join, self._judged(combine, decoders), finish
        if "job" in self.lanes:
            job_finish = JobFinish(finishers, self.chunk_timeout)
            stages += self._judged(JobCombine(decoders, job_finish), decoders), job_finish
        return stages

    def _judged(self, stage: Stage, decoders: "Profiles[Decoders]") -> Stage:
        from syscomb.kafka.stages.judged import Judged

        return Judged(stage, decoders, self.pipeline, self.loop)

    def _decoders(self) -> "Profiles[Decoders]":
        from syscomb.kafka.stages.combine import Decoders

        return self._serve(partial(Decoders, self.lanes, self._scorers("combine")))

    def _finishers(self) -> "Profiles[Finishers]":
        from syscomb.kafka.stages.finish import Finishers

        return self._serve(partial(Finishers, self.lanes, self._scorers("finish")))

    def _scorers(self, stage: str) -> "Scorers":
        from syscomb.kafka.stages.scorers import Scorers

        return Scorers(stage, self.lm_pool, self.lm_key, self.lm_timeout, self.scorers)

    def _serve(self, load: Callable[[Profile], _Loaded]) -> Profiles[_Loaded]:
        self._served.append(profiles := Profiles(self.profiles, load))
        return profiles
