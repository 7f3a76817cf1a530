"""What a kind of engine must provide: a batch of sources in, a text or an error each out."""

import re
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr

from syscomb.core.errors import SyscombError
from syscomb.core.language_tags import fallbacks, normal_tag
from syscomb.remote.errors import EngineError
from syscomb.remote.requests import Request, RequestParams
from syscomb.remote.usage import Price, Usage

# Settings that change no answer, and so are in no cache key.
_DELIVERY = {"concurrency", "rate", "timeout", "retries", "batch_texts", "batch_characters", "pairs", "key_env"}
_ACCOUNTING = {"tier", "weight", "character_price", "input_price", "output_price"}

Answer = str | EngineError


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
    is_llm: ClassVar[bool] = False  # so that it can be told of a fault, and asked again

    concurrency: int = Field(1, ge=1, le=4096)  # calls in flight
    rate: float | None = Field(None, gt=0)  # calls a second
    timeout: float = Field(60.0, gt=0, le=86_400)  # seconds a call
    retries: int = Field(0, ge=0, le=100)
    batch_texts: int = Field(1, ge=1)
    batch_characters: int = Field(20_000, ge=1)  # a longer text goes alone
    pairs: list[Annotated[tuple[str | None, str | None], BeforeValidator(_pair)]] = []  # None is any language
    languages: dict[str, str] = {}  # the engine's own codes, by BCP 47 tag
    tier: int = Field(1, ge=1, le=100)  # it is asked only for what the lower tiers left with a fault
    weight: float = Field(1.0, gt=0, le=1e6)  # trust, where the profile has none
    character_price: float | None = Field(0.0, ge=0)  # US dollars for a million

    _usage: Usage = PrivateAttr(default_factory=Usage)

    @property
    def usage(self) -> Usage:
        return self._usage

    async def translate(self, texts: Sequence[str], params: RequestParams) -> Sequence[Answer]:
        """No text is blank. To fail them all, raise an `EngineError`."""
        raise NotImplementedError

    async def answer(self, requests: Sequence[Request]) -> Sequence[Answer]:
        """A kind whose batches mix texts with different parameters writes this instead, and `batch_key`."""
        return await self.translate([request.text for request in requests], requests[0].params)

    def batch_key(self, request: Request) -> Hashable:
        """Requests with equal keys may share a call."""
        return request.params

    def batch_size(self, params: RequestParams) -> int:
        return self.batch_texts

    def select(self, text: str, params: RequestParams) -> RequestParams:
        """The part of a request that this kind can use. The rest would only split its batches and miss its cache."""
        terms, context = params.terms if self.takes_terms else (), params.context if self.takes_context else None
        return RequestParams(*params[:2], terms, context, self.takes_markup and params.is_markup)

    def price(self) -> Price | None:
        return None if self.character_price is None else Price(characters=self.character_price)

    def estimate(self, requests: Sequence[Request]) -> Usage:
        """What one call for these would use."""
        return Usage(texts=len(requests), characters=sum(len(request.text) for request in requests), calls=1)

    def open(self, folder: Path) -> None:
        """Load what is needed, or raise a SyscombError. Paths in the settings are relative to `folder`."""

    async def close(self) -> None:
        """Release what `open` and `translate` have taken."""

    def identity(self) -> dict[str, Any]:
        """All that decides what the engine answers, for the cache."""
        return {"kind": type(self).__name__, **self.model_dump(mode="json", exclude=_DELIVERY | _ACCOUNTING)}

    def local_state(self) -> dict[str, str]:
        """The folder and files that decide it too. Projects that share a cache may differ in nothing else."""
        return {}

    def call_seconds(self) -> float | None:
        """How long a call may take, or None if `translate` sees to that."""
        return self.timeout

    def code(self, tag: str, usual: Callable[[str], str] = str) -> str:
        """The engine's code for a language: from the settings, or else the usual one of its kind."""
        return next((self.languages[each] for each in fallbacks(tag) if each in self.languages), None) or usual(tag)
