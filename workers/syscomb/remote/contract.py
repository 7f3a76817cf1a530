"""What a kind of engine must provide: a batch of sources in, a text or an error each out."""

import re
from abc import abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from syscomb.core.errors import SyscombError
from syscomb.core.language_tags import fallbacks, normal_tag

_DELIVERY = {"concurrency", "rate", "timeout", "retries", "batch_texts", "batch_characters", "pairs", "key_env"}


class EngineError(SyscombError):
    """These texts have no translation, and asking again would not help."""

    is_outage = False  # whether it counts toward the engine's rest


class BatchError(EngineError):
    """One of the texts may be at fault, so each half is tried alone."""


class CrashError(BatchError):
    """A program failed, because of one of the texts or because it is broken."""

    is_outage = True


class TransientError(EngineError):
    """Worth another try, after `retry_after` seconds if the service names a time."""

    is_outage = True

    def __init__(self, cause: str, *, is_overload: bool = False, retry_after: float = 0.0) -> None:
        super().__init__(cause)
        self.is_overload = is_overload
        self.retry_after = retry_after


class LockedOutError(EngineError):
    """A wrong key, a spent quota or a wrong address: no call will work until someone acts."""


Answer = str | EngineError


class RequestParams(NamedTuple):
    """What the texts of a batch have in common."""

    source_lang: str | None = None
    target_lang: str | None = None
    terms: tuple[tuple[str, str], ...] = ()  # source term and target term; only if the kind `takes_terms`
    context: str | None = None  # a note on where the text is used; only if the kind `takes_context`
    is_markup: bool = False  # only if the kind `takes_markup`


def _pair(given: Any) -> tuple[str | None, ...]:
    sides = re.split(r"[:>]" if re.search(r"[:>]", given) else "-", given) if isinstance(given, str) else given
    if not isinstance(sides, list | tuple) or len(sides) != 2:
        raise ValueError('write each pair as "en:de", "en:pt-BR" or "*:de"')
    try:
        return tuple(None if side == "*" else normal_tag("each side", side) for side in sides)
    except SyscombError as error:
        raise ValueError(str(error)) from None


class Connector(BaseModel):
    """A kind of engine. Its fields are its settings in the engines file, and a kind may change their defaults."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    takes_terms: ClassVar[bool] = False
    takes_context: ClassVar[bool] = False
    takes_markup: ClassVar[bool] = False
    needs_target: ClassVar[bool] = False

    concurrency: int = Field(1, ge=1, le=4096)  # calls in flight
    rate: float | None = Field(None, gt=0)  # calls a second
    timeout: float = Field(60.0, gt=0, le=86_400)  # seconds a call
    retries: int = Field(0, ge=0, le=100)
    batch_texts: int = Field(1, ge=1)
    batch_characters: int = Field(20_000, ge=1)  # a longer text goes alone
    pairs: list[Annotated[tuple[str | None, str | None], BeforeValidator(_pair)]] = []  # None is any language
    languages: dict[str, str] = {}  # the engine's own codes, by BCP 47 tag

    @abstractmethod
    async def translate(self, texts: Sequence[str], params: RequestParams) -> Sequence[Answer]:
        """No text is blank. To fail them all, raise an `EngineError`."""

    def open(self, folder: Path) -> None:
        """Load what is needed, or raise a SyscombError. Paths in the settings are relative to `folder`."""

    async def close(self) -> None:
        """Release what `open` and `translate` have taken."""

    def identity(self) -> dict[str, Any]:
        """All that decides what the engine answers, for the cache."""
        return {"kind": type(self).__name__, **self.model_dump(mode="json", exclude=_DELIVERY)}

    def local_state(self) -> dict[str, str]:
        """The folder and files that decide it too. Projects that share a cache may differ in nothing else."""
        return {}

    def call_seconds(self) -> float | None:
        """How long a call may take, or None if `translate` sees to that."""
        return self.timeout

    def code(self, tag: str, usual: Callable[[str], str] = str) -> str:
        """The engine's code for a language: from the settings, or else the usual one of its kind."""
        return next((self.languages[each] for each in fallbacks(tag) if each in self.languages), None) or usual(tag)
