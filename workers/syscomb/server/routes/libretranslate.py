"""LibreTranslate's protocol."""

import asyncio
from typing import Annotated, Any, Literal, NotRequired

from aiohttp import web
from pydantic import BeforeValidator, Field, TypeAdapter
from typing_extensions import TypedDict

from syscomb.core.language_tags import english_name
from syscomb.core.options import NO_OPTIONS, Options
from syscomb.formats.known import CATALOGUES
from syscomb.server.exchange import Exchange, checked
from syscomb.server.file_requests import file_response, start_file
from syscomb.server.plain_texts import open_html, translate_plainly
from syscomb.server.refusals import MAX_BODY_BYTES, MAX_CHARACTERS, MAX_FILE_BYTES, RefusalError
from syscomb.server.service import Route, Service
from syscomb.server.shapes import TAG_PATTERN, SomeTexts, Tag, listed

_OWN_CODES = {"zt": "zh-Hant", "pb": "pt-BR", "auto": None}
_FRONTEND_MS = 500  # that a client waits after a key is pressed
# A form has it as text.
_Count = Annotated[
    int,
    Field(ge=0),
    BeforeValidator(
        lambda given: (
            int(given) if str(given).isdecimal() or (isinstance(given, float) and given.is_integer()) else given
        )
    ),
]


class _Languages(TypedDict):
    source: NotRequired[Annotated[str, Field(pattern=f"^(auto|{TAG_PATTERN})$", examples=["auto"])]]
    target: Tag


class LibreForm(_Languages):
    q: SomeTexts
    format: NotRequired[Literal["text", "html"]]
    api_key: NotRequired[str | None]


class LibreBody(LibreForm):
    alternatives: NotRequired[
        Annotated[_Count, Field(description="The most of the engines' other sound texts to give")]
    ]


class DetectBody(TypedDict):
    q: str
    api_key: NotRequired[str | None]


class Detection(TypedDict):
    language: str
    confidence: Annotated[float, Field(description="From 0 to 100")]


class LibreReply(TypedDict):
    translatedText: str | list[str]
    detectedLanguage: NotRequired[Detection | list[Detection]]
    alternatives: NotRequired[list[str] | list[list[str]]]


class LibreLanguage(TypedDict):
    code: str
    name: str
    targets: list[str]


class FileReply(TypedDict):
    translatedFileUrl: str


_BODY, _LANGUAGES, _DETECT = TypeAdapter(LibreBody), TypeAdapter(_Languages), TypeAdapter(DetectBody)


async def _fields(exchange: Exchange, most_bytes: int = MAX_BODY_BYTES) -> dict[str, Any]:
    fields = await exchange.fields(most_bytes)
    exchange.access.check_key(fields.get("api_key"), 403, "api_key")
    return fields


def _options(body: _Languages) -> Options:
    source, target = (_OWN_CODES.get(code, code) for code in (body.get("source", "auto"), body["target"]))
    return Options(source_lang=source, target_lang=target)


def _detection(language: str, confidence: float) -> Detection:
    return {"language": language, "confidence": round(100 * confidence, 1)}


async def translate(service: Service, exchange: Exchange) -> LibreReply:
    """Translate, for clients of LibreTranslate."""
    body = checked(_BODY, await _fields(exchange))
    sources, options, most = listed(body["q"]), _options(body), body.get("alternatives", 0)
    texts, languages = await asyncio.gather(
        translate_plainly(service, exchange, sources, options, open_html if body.get("format") == "html" else None),
        service.source_languages(sources, options),
    )
    reply: dict[str, Any] = {"translatedText": [each.text for each in texts]}
    if not options.source_lang:
        reply["detectedLanguage"] = [_detection(*each) for each in languages]
    if most:
        reply["alternatives"] = [each.alternatives[:most] for each in texts]
    return reply if isinstance(body["q"], list) else {name: each[0] for name, each in reply.items()}  # type: ignore[return-value]


async def detect(service: Service, exchange: Exchange) -> list[Detection]:
    """Guess a text's language, among those that the server translates from."""
    text = checked(_DETECT, await _fields(exchange))["q"]
    return [_detection(*each) for each in await service.source_languages([text], NO_OPTIONS, by_profile=False)]


async def translate_file(service: Service, exchange: Exchange) -> FileReply:
    """Translate the `file` of a multipart form, and say where to fetch it."""
    fields = await _fields(exchange, MAX_FILE_BYTES)
    held = await start_file(service, exchange, fields, _options(checked(_LANGUAGES, fields)))
    try:
        await (held.task or asyncio.sleep(0))
    finally:
        if held.data is None:
            service.uploads.forget(held)
    if held.error:
        raise RefusalError(502, held.error)
    scheme = "https" if exchange.request.headers.get("X-Forwarded-Proto") == "https" else "http"
    return {"translatedFileUrl": f"{scheme}://{exchange.request.host}/download_file/{held.id}"}


async def download_file(service: Service, exchange: Exchange) -> web.Response:
    """Give a translated file. Its address cannot be guessed, and holds for an hour."""
    if (held := service.uploads.find(exchange.request.match_info["name"])).data is None:
        raise RefusalError(404, "the file is not ready")
    return file_response(held)


async def languages(service: Service, exchange: Exchange) -> list[Any]:
    """List the languages, for clients of LibreTranslate."""
    pairs = service.catalogue.pairs()
    tags = sorted({*pairs, *(target for targets in pairs.values() for target in targets)})
    return [{"code": tag, "name": english_name(tag), "targets": pairs.get(tag, [])} for tag in tags]


async def settings(service: Service, exchange: Exchange) -> dict[str, Any]:
    """Say what the server offers, for clients of LibreTranslate."""
    targets = [target for own in service.catalogue.pairs().values() for target in own]
    target = "en" if "en" in targets or not targets else targets[0]
    return {
        "charLimit": MAX_CHARACTERS,
        "frontendTimeout": _FRONTEND_MS,
        "apiKeys": bool(exchange.access.key),
        "keyRequired": bool(exchange.access.key),
        "suggestions": False,
        "filesTranslation": service.catalogue.translates,
        "supportedFilesFormat": sorted(
            {".txt", ".ts", ".xml", *(each for own in CATALOGUES.values() for each in own.suffixes)}
        ),
        "language": {
            "source": {"code": "auto", "name": "Auto Detect"},
            "target": {"code": target, "name": english_name(target)},
        },
    }


async def health(service: Service, exchange: Exchange) -> dict[str, str]:
    """Say that the server takes requests."""
    if not service.backend.is_ready():
        raise RefusalError(503, "the server cannot reach Kafka; try again shortly")
    return {"status": "ok"}


ROUTES = [
    Route("POST", "/translate", translate, LibreReply, LibreBody, form=LibreForm),
    Route("POST", "/detect", detect, list[Detection], DetectBody),
    Route("POST", "/translate_file", translate_file, FileReply, upload=_Languages),
    Route("GET", "/download_file/{name}", download_file, None),
    Route("GET", "/languages", languages, list[LibreLanguage]),
    Route("GET", "/frontend/settings", settings, dict[str, Any]),
    Route("GET", "/health", health, dict[str, str]),
]
