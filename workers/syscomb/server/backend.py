"""What the routes ask of whatever does the work: this process, or Kafka's workers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from syscomb.core.records import Result, Segment
from syscomb.server.profiles import Choice

DEFAULT_DEADLINE = 10.0  # seconds


class WaitPolicy(NamedTuple):
    deadline: float | None = None  # seconds
    quorum: int | None = None
    is_file: bool = False  # nobody waits for a single text, so they go in full batches


class Translated(NamedTuple):
    result: Result
    segment: Segment  # with the engines' outputs, where those are known
    errors: Mapping[str, str] = {}  # by engine, why it gave none


class Backend(ABC):
    @abstractmethod
    async def combine(
        self, segments: Sequence[Segment], choices: Sequence[Choice], wait: WaitPolicy
    ) -> list[Translated]: ...

    @abstractmethod
    async def translate(self, segments: Sequence[Segment], choice: Choice, wait: WaitPolicy) -> list[Translated]:
        """The segments share their languages."""

    @abstractmethod
    async def close(self) -> None: ...

    def is_ready(self) -> bool:
        return True

    def hurry(self) -> None:  # noqa: B027
        """The server is about to stop, so answer with what has come."""
