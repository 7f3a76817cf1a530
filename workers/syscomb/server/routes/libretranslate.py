"""LibreTranslate's protocol."""

from typing import Annotated, Any, NotRequired

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from syscomb.connectors.prompts import english_name
from syscomb.server.exchange import Exchange, checked
from syscomb.server.service import Route, Service
from syscomb.server.shapes import TAG_PATTERN, SomeTexts, Tag, listed

_OWN_CODES = {"zt": "zh-Hant", "pb": "pt-BR", "auto": None}


class LibreBody(TypedDict):
    """The protocol's other fields are ignored."""

    q: SomeTexts
    source: NotRequired[Annotated[str, Field(pattern=f"^(auto|{TAG_PATTERN})$", examples=["auto"])]]
    target: Tag
    api_key: NotRequired[str | None]


class LibreReply(TypedDict):
    translatedText: str | list[str]


class LibreLanguage(TypedDict):
    code: str
    name: str
    targets: list[str]


_BODY = TypeAdapter(LibreBody)


async def translate(service: Service, exchange: Exchange) -> LibreReply:
    """Translate, for clients of LibreTranslate."""
    fields = await exchange.fields()
    exchange.access.check_key(fields.get("api_key"), 403, "api_key")
    body = checked(_BODY, fields)
    source, target = (_OWN_CODES.get(code, code) for code in (body.get("source", "auto"), body["target"]))
    texts = await service.translate_plainly(exchange, listed(body["q"]), source, target or "")
    return {"translatedText": texts if isinstance(body["q"], list) else texts[0]}


async def languages(service: Service, exchange: Exchange) -> list[Any]:
    """List the languages, for clients of LibreTranslate."""
    pairs = service.catalogue.pairs()
    tags = sorted({*pairs, *(target for targets in pairs.values() for target in targets)})
    return [{"code": tag, "name": english_name(tag), "targets": pairs.get(tag, [])} for tag in tags]


ROUTES = [
    Route("POST", "/translate", translate, LibreReply, LibreBody, form=LibreBody),
    Route("GET", "/languages", languages, list[LibreLanguage]),
]
