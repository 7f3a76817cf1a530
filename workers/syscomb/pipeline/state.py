"""What the pipeline's steps share: the terms of one call, and each segment as far as it has come."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from time import monotonic
from typing import TYPE_CHECKING
from uuid import uuid4

from syscomb.core.profile import Profile
from syscomb.core.records import Result, Segment, texts_by_engine
from syscomb.pipeline.join import Outcome
from syscomb.remote.budget import OVER_BUDGET
from syscomb.remote.requests import Caller

if TYPE_CHECKING:
    from syscomb.combiner.combination import Combination

SILENCES = "no answer before the deadline", "no answer before the quorum"


@dataclass(frozen=True)
class Run:
    """One caller's call. Its texts share prompts with no other's."""

    profile: Profile
    combination: Callable[[], "Combination"]  # may block while it loads
    caller: Caller = field(default_factory=lambda: Caller(uuid4().hex))
    until: float | None = None  # the deadline, by `monotonic`
    quorum: int | None = None

    @classmethod
    def without_models(cls, profile: Profile) -> "Run":
        """For where the results are combined elsewhere. Tiers and repairs then go by the votes and verdicts alone."""

        @cache
        def load() -> "Combination":
            from syscomb.combiner.combination import Combination

            return Combination(profile.but(language_models=(), scorers=(), case_model=None, lexicon=None))

        return cls(profile, load)

    def live(self, deadline: float | None = None, quorum: int | None = None) -> "Run":
        """For a new caller, who waits for `deadline` seconds from now."""
        until = None if deadline is None else monotonic() + deadline
        return replace(self, caller=Caller(uuid4().hex, is_live=True), until=until, quorum=quorum)

    def seconds_left(self) -> float | None:
        return None if self.until is None else max(0.0, self.until - monotonic())


@dataclass(slots=True)
class EngineOutputs:
    """What the engines, and then the judge, made of one source."""

    segment: Segment  # with an empty output for each engine that was asked and gave none
    errors: dict[str, str] = field(default_factory=dict)  # why not, by engine
    outcome: Outcome = "unanswered"
    judge_error: str | None = None

    @property
    def texts(self) -> dict[str, str]:
        return texts_by_engine(self.segment)

    @property
    def is_over_budget(self) -> bool:
        return OVER_BUDGET in (*self.errors.values(), self.judge_error)

    def take(self, engine: str, answer: str | Exception) -> None:
        self.segment.outputs = {**self.segment.outputs, engine: answer if isinstance(answer, str) else ""}
        if isinstance(answer, str):
            self.errors.pop(engine, None)
        else:
            self.errors[engine] = str(answer)
        if self.errors.keys() == self.segment.outputs.keys():
            self.outcome = "unanswered"

    def add(self, later: "EngineOutputs") -> None:
        self.segment.outputs = {**self.segment.outputs, **later.segment.outputs}
        self.errors |= later.errors
        self.outcome = self.outcome if later.outcome == "unanswered" else later.outcome

    def mark(self, result: Result) -> Result:
        """Say in the segment's result why engines are missing. With none left, it has failed."""
        if self.is_over_budget:  # a text from half its engines must not pass for finished
            return Result(text="", id=result.id, status="failed", degraded=("over_budget",), error=OVER_BUDGET, risk=1)
        if self.errors:
            reasons = {engine: "no_answer" if cause in SILENCES else "error" for engine, cause in self.errors.items()}
            result.set_aside = {**result.set_aside, **reasons}
        if self.outcome == "unanswered":
            causes = "; ".join(f"{engine}: {cause}" for engine, cause in self.errors.items())
            result.status, result.error = "failed", f"no engine gave a translation ({causes})"
            result.risk = 1.0
        return result
