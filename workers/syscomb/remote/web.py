"""What the web services share: the key, the address, and the meaning of statuses."""

import json
import os
import re
import time
from abc import abstractmethod
from collections.abc import Callable, Sequence
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import AfterValidator, Field, JsonValue, PrivateAttr
from yarl import URL

from syscomb.core.errors import SyscombError
from syscomb.remote.contract import Answer, Connector
from syscomb.remote.errors import BatchError, EngineError, LockedOutError, MissingKeyError, TransientError
from syscomb.remote.html_mode import respell_entities
from syscomb.remote.http import Call, HttpClient
from syscomb.remote.requests import RequestParams

WRONG_KEY = "its key was refused; check the variable that key_env names"
QUOTA_SPENT = "its quota is spent; raise it, or wait until it is renewed"

_Read = TypeVar("_Read")


def _web_address(text: str) -> str:
    url = URL(text)
    if url.scheme not in ("http", "https") or not url.host:
        raise ValueError("must begin with http:// or https:// and a host")
    if url.user or url.password:
        raise ValueError("must hold no password; put the key in a variable, and name that variable as key_env")
    return text


Address = Annotated[str, AfterValidator(_web_address)]


class WebService(Connector):
    path: ClassVar[str]  # after `url`
    needs_target = True

    url: Address
    key_env: str | None = None
    parameters: dict[str, JsonValue] = Field({})  # the service's own, sent with each call
    concurrency: int = Field(32, ge=1, le=4096)
    timeout: float = Field(30.0, gt=0, le=86_400)
    retries: int = Field(3, ge=0, le=100)
    character_price: float | None = Field(None, ge=0)

    _key: str = PrivateAttr("")
    _client: HttpClient | None = PrivateAttr(None)

    def explain(self, status: int, reply: str) -> EngineError | None:
        """The error that a reply means, where the service departs from the usual meaning of its status."""
        return None

    def drop_refused(self, reply: str, call: Call) -> None:
        """If a refusal is of something that syscomb chose and can do without, leave that out of later calls."""

    def open(self, folder: Path) -> None:
        if not self.key_env:
            return
        self._key = os.environ.get(self.key_env, "").strip()
        # Someone may have written the key itself where its variable's name belongs.
        looks_like_name = re.fullmatch(r"[A-Z][A-Z0-9]{0,15}(_[A-Z0-9]+)*", self.key_env)
        variable = f"the variable {self.key_env if looks_like_name else 'that key_env names'}"
        if not self._key:
            raise MissingKeyError(f"{variable} is not set; set it to the service's key")
        if not (self._key.isascii() and self._key.isprintable()):
            raise SyscombError(f"{variable} holds characters that no key has; set it again")

    async def exchange(self, write: Callable[[], Call], read: Callable[[Any], _Read]) -> _Read:
        self._client = self._client or HttpClient(self._endpoint())
        status, headers, body = await self._client.post(call := write())
        while status in (400, 422):
            self.drop_refused(body.decode(errors="replace"), call)
            if (plainer := write()) == call:
                break
            status, headers, body = await self._client.post(call := plainer)
        if status != 200:
            reply = body.decode(errors="replace")
            reply = reply.replace(self._key, "[key]") if self._key else reply
            error = self.explain(status, reply) or _usual_error(status, reply)
            if isinstance(error, TransientError):
                error.retry_after = _seconds(headers.get("Retry-After", ""))
            raise error
        try:
            return read(json.loads(body))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise TransientError("its reply is not in the service's format; check url and kind") from None

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    def _endpoint(self) -> URL:
        """`url` may hold the start of the path, or all of it."""
        base = URL(self.url)
        given, own = base.path.rstrip("/").split("/"), self.path.split("/")
        shared = max(size for size in range(len(own) + 1) if given[len(given) - size :] == own[:size])
        return base.with_path("/".join([*given, *own[shared:]]), keep_query=True)


class WebConnector(WebService):
    """A translation service. A kind says how to write a call and how to read its reply."""

    @abstractmethod
    def write(self, texts: Sequence[str], params: RequestParams) -> Call: ...

    @abstractmethod
    def read(self, reply: Any, texts: Sequence[str]) -> Sequence[Answer]: ...

    async def translate(self, texts: Sequence[str], params: RequestParams) -> Sequence[Answer]:
        answers = await self.exchange(lambda: self.write(texts, params), lambda reply: self.read(reply, texts))
        if params.is_markup and len(answers) == len(texts):
            return [
                respell_entities(new, old) if isinstance(new, str) else new
                for new, old in zip(answers, texts, strict=True)
            ]
        return answers


def _usual_error(status: int, reply: str) -> EngineError:
    """Only a refusal of the texts is quoted: other replies may hold a part of the key, and reach the log."""
    if status in (401, 403):
        return LockedOutError(f"HTTP {status}: {WRONG_KEY}")
    if status == 402:
        return LockedOutError(QUOTA_SPENT)
    if status in (404, 405) or status < 400:
        return LockedOutError(f"HTTP {status}: nothing translates there; check url, and model if it has one")
    if status in (408, 429) or status >= 500:
        return TransientError(f"HTTP {status}", is_overload=status in (429, 529))
    is_about_languages = re.search("lang|not supported", reply, re.IGNORECASE)
    return (EngineError if is_about_languages else BatchError)(f"HTTP {status}: {' '.join(reply.split())[:200]}")


def _seconds(retry_after: str) -> float:
    """The header holds seconds or a date."""
    try:
        if re.fullmatch(r"[\d.]+", retry_after):
            return min(float(retry_after), 86_400)
        return min(max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time()), 86_400)
    except ValueError:
        return 0.0
