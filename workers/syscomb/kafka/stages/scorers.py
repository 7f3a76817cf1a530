"""The models of a worker: opened once for all that use them, and timed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from syscomb.core.profile import Profile
from syscomb.jit import Array
from syscomb.kafka import metrics
from syscomb.kafka.transport.stage import Lane
from syscomb.models.loading import lm_files, open_models
from syscomb.models.scorers.contract import RerankRequest, Scorer, fingerprint

_JOB_TIMEOUT = 5.0  # seconds; a job loses nothing by trying again, and a worker must be able to stop


class _TimedScorer:
    def __init__(self, scorer: Scorer, stage: str, lane: Lane) -> None:
        self._scorer, self.raters = scorer, scorer.raters
        self._seconds = metrics.LM_SECONDS.labels(stage, lane)

    def score(self, fingerprint: str, sentences: Sequence[str], ngrams: bool = False) -> Array:
        with self._seconds.time():
            return self._scorer.score(fingerprint, sentences, ngrams)

    def rate(self, fingerprint: str, contests: Sequence[RerankRequest], live: bool = False) -> Array:
        with self._seconds.time():
            return self._scorer.rate(fingerprint, contests, live)

    def close(self) -> None:
        """Others may share the models, which go when their last user does."""


@dataclass
class Scorers:
    stage: str
    pool: Sequence[str]
    key: str | None
    live_timeout: float  # seconds
    places: Sequence[str] = ()  # of scorers, if there is no pool
    _in_process: WeakValueDictionary[frozenset[str], Scorer] = field(default_factory=WeakValueDictionary)

    def open(self, profile: Profile, lane: Lane) -> Scorer | None:
        if self.pool:
            timeout = self.live_timeout if lane == "live" else _JOB_TIMEOUT
            scorer = open_models(profile, self.pool, self.key, timeout)
        else:
            models = frozenset([*map(fingerprint, lm_files(profile)), *(each.fingerprint for each in profile.scorers)])
            if scorer := self._in_process.get(models) or open_models(profile, (), None, self.live_timeout, self.places):
                self._in_process[models] = scorer
        return scorer and _TimedScorer(scorer, self.stage, lane)
