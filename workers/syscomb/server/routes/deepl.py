"""DeepL's protocol: texts, files, languages and usage."""

import asyncio
import hmac
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import PurePath
from typing import Annotated, Any, Literal, NotRequired

from aiohttp import web
from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from syscomb.core.errors import SyscombError
from syscomb.core.language_tags import bare, english_name
from syscomb.core.options import Options
from syscomb.formats.documents.xml_fragment import XmlFragment
from syscomb.server.access import credentials
from syscomb.server.exchange import Exchange, checked
from syscomb.server.file_requests import file_response, start_file
from syscomb.server.plain_texts import OpenMarkup, open_html, translate_plainly
from syscomb.server.refusals import MAX_BODY_BYTES, MAX_FILE_BYTES, RefusalError
from syscomb.server.service import Route, Service
from syscomb.server.shapes import TAG_PATTERN, SomeTexts, Tag, listed
from syscomb.server.uploads import Translation
from syscomb.text.glossary import Glossary

DEADLINE = 4.0  # seconds; Weblate gives up after 5

_NO_LIMIT = 10**12  # characters; DeepL gives this for an account without one
_STYLES = {"more": "polite", "less": "familiar"}
_UNSUPPORTED = "style_id", "translation_memory_id"
_Source = Annotated[str, Field(pattern=f"^({TAG_PATTERN})?$")]
_Side = Literal["source", "target"]
_Resource = Literal["translate_text", "translate_document", "glossary", "write", "voice", "style_rules"]
_Names = Annotated[str | list[str], Field(description="A list, or with commas between")]


class _Settings(TypedDict):
    source_lang: NotRequired[_Source | None]
    target_lang: Tag
    formality: NotRequired[Literal["default", "more", "less", "prefer_more", "prefer_less"] | None]
    glossary_id: NotRequired[str | None]
    glossary_ids: NotRequired[_Names | None]


class DeepLBody(_Settings):
    """style_id and translation_memory_id are refused. The protocol's other fields change nothing here."""

    text: SomeTexts
    context: NotRequired[str | None]
    custom_instructions: NotRequired[str | list[str] | None]
    tag_handling: NotRequired[Literal["xml", "html", ""] | None]
    ignore_tags: NotRequired[_Names | None]
    splitting_tags: NotRequired[_Names | None]
    non_splitting_tags: NotRequired[_Names | None]


class DeepLForm(TypedDict):
    """It may have the other fields of the JSON body too."""

    text: SomeTexts
    source_lang: NotRequired[_Source]
    target_lang: Tag


class DeepLTranslation(TypedDict):
    text: str
    detected_source_language: str
    billed_characters: int


class DeepLReply(TypedDict):
    translations: list[DeepLTranslation]


class DeepLLanguage(TypedDict):
    language: str
    name: str
    supports_formality: bool


class DeepLLanguageUse(TypedDict):
    lang: str
    name: str
    usable_as_source: bool
    usable_as_target: bool
    status: Literal["stable"]
    features: dict[str, dict[str, str]]


class DeepLUsage(TypedDict):
    character_count: Annotated[int, Field(description="Translated through this protocol since the server started")]
    character_limit: int


class DocumentHandle(TypedDict):
    document_id: str
    document_key: str


class DocumentStatus(TypedDict):
    document_id: str
    status: Literal["translating", "done", "error"]
    billed_characters: NotRequired[int]
    marked_texts: NotRequired[Annotated[int, Field(description="syscomb's own: how many a person should read")]]
    error_message: NotRequired[str]


class _Listing(TypedDict):
    type: NotRequired[_Side]
    resource: NotRequired[_Resource]


_BODY, _SETTINGS, _LISTING = TypeAdapter(DeepLBody), TypeAdapter(_Settings), TypeAdapter(_Listing)


async def authorised_fields(exchange: Exchange, most_bytes: int = MAX_BODY_BYTES) -> dict[str, Any]:
    fields = await exchange.fields(most_bytes)
    key = credentials(exchange.request, "DeepL-Auth-Key") or fields.get("auth_key")  # as older clients send it
    exchange.access.check_key(key, 403, "Authorization: DeepL-Auth-Key KEY")
    for name in filter(fields.get, _UNSUPPORTED):
        raise SyscombError(f"{name}: is not supported; leave it out")
    return fields


def _names(given: str | list[str] | None) -> list[str]:
    return [name.strip() for each in listed(given or []) for name in each.split(",") if name.strip()]


def _options(service: Service, body: Mapping[str, Any]) -> Options:
    formality = body.get("formality") or "default"
    style = _STYLES.get(formality.removeprefix("prefer_"))
    if formality in _STYLES and not service.catalogue.takes_style:
        raise SyscombError(f"formality: none of this server's engines can be told it; ask for prefer_{formality}")
    return Options(
        source_lang=body.get("source_lang") or None,
        target_lang=body["target_lang"],
        style=(style,) if style else (),
        context=body.get("context") or None,
        instructions="\n".join(listed(body.get("custom_instructions") or [])) or None,
    )


def _glossary(service: Service, body: Mapping[str, Any]) -> Glossary | None:
    if not (ids := _names(body.get("glossary_id")) + _names(body.get("glossary_ids"))):
        return None
    if not body.get("source_lang"):
        service.glossaries.get(ids[0])  # an unknown one is the plainer cause
        raise SyscombError("source_lang: a glossary needs it")
    return service.glossaries.terms(ids[:5], body["source_lang"], body["target_lang"])


def _markup(body: DeepLBody) -> OpenMarkup | None:
    ignored, splitting, inline = (_names(body.get(f"{kind}_tags")) for kind in ("ignore", "splitting", "non_splitting"))  # type: ignore[arg-type]
    if not body.get("tag_handling"):
        return None
    if body.get("tag_handling") == "html" and not (ignored or splitting or inline):
        return open_html
    return partial(XmlFragment, ignored=ignored, splitting=splitting, inline=inline)


async def translate(service: Service, exchange: Exchange) -> DeepLReply:
    """Translate, for clients of DeepL."""
    body = checked(_BODY, await authorised_fields(exchange))
    sources, options = listed(body["text"]), _options(service, body)
    texts, languages = await asyncio.gather(
        translate_plainly(service, exchange, sources, options, _markup(body), _glossary(service, body), DEADLINE),
        service.source_languages(sources, options),
    )
    service.characters["deepl"] += sum(map(len, sources))
    return {
        "translations": [
            {"text": each.text, "detected_source_language": language.upper(), "billed_characters": len(source)}
            for source, each, (language, _) in zip(sources, texts, languages, strict=True)
        ]
    }


async def upload(service: Service, exchange: Exchange) -> DocumentHandle:
    """Start to translate the `file` of a multipart form, for clients of DeepL."""
    fields = await authorised_fields(exchange, MAX_FILE_BYTES)
    settings, name = checked(_SETTINGS, fields), str(fields.get("filename") or getattr(fields.get("file"), "name", ""))
    if (wanted := fields.get("output_format")) and f".{wanted}".lower() != PurePath(name).suffix.lower():
        raise SyscombError("output_format: a file comes back in its own format; leave it out")
    held = await start_file(service, exchange, fields, _options(service, settings), _glossary(service, settings))
    service.characters["deepl"] += held.characters
    return {"document_id": held.id, "document_key": held.key}


async def _document(service: Service, exchange: Exchange) -> Translation:
    key = str((await authorised_fields(exchange)).get("document_key"))
    held = service.uploads.find(exchange.request.match_info["document_id"])
    if not hmac.compare_digest(key.encode(errors="replace"), held.key.encode()):
        raise RefusalError(404, "document_key: is not this document's")
    return held


async def status(service: Service, exchange: Exchange) -> DocumentStatus:
    """Say how far a file is, given its `document_key`."""
    held = await _document(service, exchange)
    if held.error:
        return {"document_id": held.id, "status": "error", "error_message": held.error}
    if held.data is None:
        return {"document_id": held.id, "status": "translating"}
    return {"document_id": held.id, "status": "done", "billed_characters": held.characters, "marked_texts": held.marked}


async def download(service: Service, exchange: Exchange) -> web.Response:
    """Give the translated file, once, given its `document_key`."""
    if (held := await _document(service, exchange)).data is None:
        raise RefusalError(502 if held.error else 503, held.error or "the document is not ready; ask for its status")
    service.uploads.forget(held)
    return file_response(held)


def _sides(service: Service) -> tuple[Sequence[str], Sequence[str]]:
    pairs = service.catalogue.pairs()
    return sorted(set(map(bare, pairs))), sorted({tag for targets in pairs.values() for tag in targets})


async def languages(service: Service, exchange: Exchange) -> list[DeepLLanguage]:
    """List the source or the target languages, for clients of DeepL."""
    is_target = checked(_LISTING, await exchange.fields()).get("type") == "target"
    has_formality = is_target and service.catalogue.takes_style
    tags = _sides(service)[is_target]
    return [{"language": tag.upper(), "name": english_name(tag), "supports_formality": has_formality} for tag in tags]


async def language_uses(service: Service, exchange: Exchange) -> list[DeepLLanguageUse]:
    """List the languages of a resource, for clients of DeepL. One that the server lacks has none."""
    resource = checked(_LISTING, await exchange.fields()).get("resource", "translate_text")
    sources, targets = _sides(service) if resource.startswith(("translate_", "glossary")) else ((), ())
    targets = sorted(set(map(bare, targets))) if resource == "glossary" else targets
    features = ["tag_handling", "glossary", "auto_detection", *["formality"] * service.catalogue.takes_style]
    return [
        {
            "lang": tag,
            "name": english_name(tag),
            "usable_as_source": tag in sources,
            "usable_as_target": tag in targets,
            "status": "stable",
            "features": {name: {"status": "stable"} for name in features if resource != "glossary"},
        }
        for tag in sorted({*sources, *targets})
    ]


async def usage(service: Service, exchange: Exchange) -> DeepLUsage:
    """Say how much has been translated. Clients of DeepL also ask this to check their key."""
    await authorised_fields(exchange)
    return {"character_count": service.characters["deepl"], "character_limit": _NO_LIMIT}


ROUTES = [
    Route("POST", "/v2/translate", translate, DeepLReply, DeepLBody, form=DeepLForm, security="deepl"),
    Route("POST", "/v2/document", upload, DocumentHandle, upload=_Settings, security="deepl"),
    Route("POST", "/v2/document/{document_id}", status, DocumentStatus, security="deepl"),
    Route("POST", "/v2/document/{document_id}/result", download, None, security="deepl"),
    *(Route(verb, "/v2/languages", languages, list[DeepLLanguage], query={"type": _Side}) for verb in ("GET", "POST")),
    Route("GET", "/v3/languages", language_uses, list[DeepLLanguageUse], query={"resource": _Resource}),
    *(Route(verb, "/v2/usage", usage, DeepLUsage, security="deepl") for verb in ("GET", "POST")),
]
