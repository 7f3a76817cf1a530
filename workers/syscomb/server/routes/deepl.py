"""DeepL's protocol, for texts."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from syscomb.connectors.prompts import bare, english_name
from syscomb.core.options import Options
from syscomb.server.access import credentials
from syscomb.server.exchange import Exchange, checked
from syscomb.server.service import Route, Service
from syscomb.server.shapes import TAG_PATTERN, SomeTexts, Tag, listed

_NO_LIMIT = 10**12  # characters; DeepL gives this for an account without one
_Source = Annotated[str, Field(pattern=f"^({TAG_PATTERN})?$")]
_Side = Literal["source", "target"]


class DeepLForm(TypedDict):
    text: SomeTexts
    source_lang: NotRequired[_Source]
    target_lang: Tag


class DeepLBody(TypedDict):
    """The protocol's other fields are ignored."""

    text: SomeTexts
    source_lang: NotRequired[_Source | None]
    target_lang: Tag


class DeepLTranslation(TypedDict):
    text: str
    detected_source_language: Annotated[str, Field(description="As given, or the profile's; else empty")]
    billed_characters: int


class DeepLReply(TypedDict):
    translations: list[DeepLTranslation]


class DeepLLanguage(TypedDict):
    language: str
    name: str
    supports_formality: bool


class DeepLUsage(TypedDict):
    character_count: int
    character_limit: int


class _Listing(TypedDict):
    type: NotRequired[_Side]


_BODY, _LISTING = TypeAdapter(DeepLBody), TypeAdapter(_Listing)


async def _fields(exchange: Exchange) -> dict[str, Any]:
    fields = await exchange.fields()
    key = credentials(exchange.request, "DeepL-Auth-Key") or fields.get("auth_key")  # as older clients send it
    exchange.access.check_key(key, 403, "Authorization: DeepL-Auth-Key KEY")
    return fields


async def translate(service: Service, exchange: Exchange) -> DeepLReply:
    """Translate, for clients of DeepL."""
    body = checked(_BODY, await _fields(exchange))
    sources, given = listed(body["text"]), body.get("source_lang") or None
    texts = await service.translate_plainly(exchange, sources, given, body["target_lang"])
    options = Options(source_lang=given, target_lang=body["target_lang"])
    language = bare(options.source_lang or service.catalogue.choose(None, options).served.profile.source_lang or "")
    return {
        "translations": [
            {"text": text, "detected_source_language": language.upper(), "billed_characters": len(source)}
            for source, text in zip(sources, texts, strict=True)
        ]
    }


async def languages(service: Service, exchange: Exchange) -> list[DeepLLanguage]:
    """List the source or the target languages, for clients of DeepL."""
    pairs = service.catalogue.pairs()
    is_target = checked(_LISTING, await exchange.fields()).get("type") == "target"
    tags = {tag for targets in pairs.values() for tag in targets} if is_target else set(map(bare, pairs))
    return [{"language": tag.upper(), "name": english_name(tag), "supports_formality": False} for tag in sorted(tags)]


async def usage(service: Service, exchange: Exchange) -> DeepLUsage:
    """Say that nothing is used up. Clients of DeepL ask this to check their key."""
    await _fields(exchange)
    return {"character_count": 0, "character_limit": _NO_LIMIT}


ROUTES = [
    Route("POST", "/v2/translate", translate, DeepLReply, DeepLBody, form=DeepLForm, security="deepl"),
    *(Route(verb, "/v2/languages", languages, list[DeepLLanguage], query={"type": _Side}) for verb in ("GET", "POST")),
    *(Route(verb, "/v2/usage", usage, DeepLUsage, security="deepl") for verb in ("GET", "POST")),
]
