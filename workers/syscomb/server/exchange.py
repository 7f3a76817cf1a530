"""One request being served: its share of the server's room, and the reading of its body."""

import asyncio
import re
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from email.message import Message
from email.parser import HeaderParser
from typing import Any, TypeVar
from urllib.parse import parse_qsl

from aiohttp import web
from aiohttp.http import HttpProcessingError
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from syscomb.core.errors import SyscombError
from syscomb.server.access import Access
from syscomb.server.refusals import (
    BODY_SECONDS,
    MAX_BODY_BYTES,
    MAX_BYTES_IN_FLIGHT,
    MAX_TEXTS,
    MAX_TEXTS_IN_FLIGHT,
    RefusalError,
)
from syscomb.server.uploads import Upload

_Shape = TypeVar("_Shape")

_MAX_FIELDS = MAX_TEXTS + 50
_OVERLOADED = "the server is overloaded; try again shortly"
_TOO_LARGE = "the body is over the limit of {} MiB; send less at a time"
_TOO_MANY = f"the request has more than {MAX_TEXTS} texts, which is the limit; send fewer at a time"


@dataclass(slots=True)
class Load:
    """What the requests being served hold."""

    requests: int = 0
    bytes: int = 0
    texts: int = 0


class Exchange:
    def __init__(self, request: web.Request, access: Access, load: Load) -> None:
        self.request = request
        self.access = access
        self._load = load
        self._bytes = self._texts = 0

    def __enter__(self) -> "Exchange":
        self._load.requests += 1
        return self

    def __exit__(self, *_: object) -> None:
        self._load.requests -= 1
        self._load.bytes -= self._bytes
        self._load.texts -= self._texts

    def admit(self, texts: int) -> None:
        if texts > MAX_TEXTS:
            raise RefusalError(413, _TOO_MANY)
        if self._load.texts + texts > MAX_TEXTS_IN_FLIGHT:
            raise RefusalError(503, _OVERLOADED)
        self._load.texts += texts
        self._texts += texts

    async def body(self, most_bytes: int = MAX_BODY_BYTES) -> bytes:
        """Bytes count against the server's room as they come, so that a slow sender holds only what it has sent."""
        if (self.request.content_length or 0) > most_bytes:
            raise RefusalError(413, _TOO_LARGE.format(most_bytes >> 20))
        if self.request.headers.get("Content-Encoding", "identity") != "identity":
            raise RefusalError(415, "the body is compressed; send it as it is")
        pieces = []
        try:
            async with nullcontext() if self.request.content.is_eof() else asyncio.timeout(BODY_SECONDS):
                while piece := await self.request.content.readany():
                    self._load.bytes += len(piece)
                    self._bytes += len(piece)
                    if self._bytes > most_bytes:
                        raise RefusalError(413, _TOO_LARGE.format(most_bytes >> 20))
                    if self._load.bytes > MAX_BYTES_IN_FLIGHT:
                        raise RefusalError(503, _OVERLOADED)
                    pieces.append(piece)
        except TimeoutError:
            raise RefusalError(408, f"the body did not arrive within {BODY_SECONDS} s") from None
        except (web.RequestPayloadError, HttpProcessingError, ConnectionError):
            raise SyscombError("the body is broken off or wrongly framed; send it again") from None
        return b"".join(pieces).removeprefix(b"\xef\xbb\xbf")

    async def send(self, response: web.StreamResponse, size: int) -> None:
        """An answer that its client does not read counts against the room as well, until it is given up."""
        self._load.bytes += size
        self._bytes += size
        try:
            async with asyncio.timeout(BODY_SECONDS):
                await response.prepare(self.request)
                await response.write_eof()
        except (TimeoutError, ConnectionError):
            if self.request.transport:
                self.request.transport.abort()

    async def fields(self, most_bytes: int = MAX_BODY_BYTES) -> dict[str, Any]:
        """From the query, and from a JSON, form or multipart body. A name that a form repeats gets a list."""
        body, kind = await self.body(most_bytes), self.request.content_type
        try:
            fields = _by_name(self.request.query.items())
            if not kind.endswith("json"):
                is_multipart = kind == "multipart/form-data"
                return fields | _by_name(_parts(self.request, body) if is_multipart else _form(body))
            if not isinstance(given := from_json(body or b"{}", allow_inf_nan=False), dict):
                raise SyscombError("the body must be a JSON object")
            return fields | given
        except UnicodeError:
            raise SyscombError("the form is not in UTF-8; send it so") from None
        except ValueError as error:
            raise SyscombError(f"the body is not valid JSON ({error})") from None


def _form(body: bytes) -> list[tuple[str, str]]:
    if body.count(b"&") > _MAX_FIELDS:
        raise RefusalError(413, _TOO_MANY)
    return parse_qsl(body.decode(), keep_blank_values=True, errors="strict")


def _parts(request: web.Request, body: bytes) -> Iterator[tuple[str, str | Upload]]:
    """A part with a file's name is an upload. Only the parts' headers are parsed, so that no byte of a file changes."""
    header = Message()
    header["Content-Type"] = request.headers["Content-Type"]
    if not (boundary := header.get_boundary()):
        raise SyscombError("the form names no boundary; send it as a browser does")
    delimiter = re.compile(rb"(?:\A|\r?\n)--" + re.escape(boundary.encode(errors="replace")) + rb"(?:--|[ \t]*\r?\n)")
    if len(parts := delimiter.split(body, _MAX_FIELDS + 1)) > _MAX_FIELDS:
        raise RefusalError(413, _TOO_MANY)
    for part in parts[1:-1]:
        head, *content = re.split(rb"\r?\n\r?\n", part, maxsplit=1)
        headers = HeaderParser().parsestr(head[:4096].decode())
        if headers.get_content_maintype() == "multipart":
            raise SyscombError("the form's parts are nested; send plain fields")
        if isinstance(name := headers.get_param("name", header="content-disposition"), str) and content:
            is_file = name == "file" and headers.get_filename()
            yield name, Upload(str(headers.get_filename()), content[0]) if is_file else content[0].decode()


def _by_name(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, list[Any]] = {}
    for name, value in pairs:
        values.setdefault(name, []).append(value)
    return {name: own if len(own) > 1 else own[0] for name, own in values.items()}


def checked(shape: TypeAdapter[_Shape], given: bytes | dict[str, Any]) -> _Shape:
    """From JSON, or from fields. The error names the first field at fault, and quotes no text."""
    try:
        if isinstance(given, bytes):
            return shape.validate_json(given, strict=True)
        return shape.validate_python(given, strict=True)
    except ValidationError as error:
        faults = error.errors(include_input=False, include_url=False)
    if any(fault["type"] == "too_long" and fault["ctx"]["max_length"] == MAX_TEXTS for fault in faults):
        raise RefusalError(413, _TOO_MANY)
    fault = faults[0]
    # The rest of a location names the member of a union.
    place = ".".join(str(part)[:64] for part in fault["loc"] if part not in ("str", "int"))
    cause = "must be a language tag, such as de or pt-BR" if "pattern" in fault["type"] else fault["msg"]
    raise SyscombError(f"{place or 'the body'}: {cause}")
