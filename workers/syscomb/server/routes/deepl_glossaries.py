"""DeepL's glossaries. One of version 2 is one of version 3 with a single dictionary."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NotRequired

from aiohttp import web
from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from syscomb.server.exchange import Exchange, checked
from syscomb.server.glossaries import StoredGlossary, pair_of, read_entries
from syscomb.server.refusals import RefusalError
from syscomb.server.routes.deepl import authorised_fields
from syscomb.server.service import Route, Service
from syscomb.server.shapes import Tag

_Name = Annotated[str, Field(min_length=1, max_length=1024)]
_Reply = dict[str, Any]


class _Pair(TypedDict):
    source_lang: Tag
    target_lang: Tag


class Dictionary(_Pair):
    entries: str
    entries_format: NotRequired[Literal["tsv", "csv"]]


class OnePairGlossary(Dictionary):
    name: _Name


class NewGlossary(TypedDict):
    name: _Name
    dictionaries: Annotated[list[Dictionary], Field(min_length=1)]


class GlossaryChanges(TypedDict, total=False):
    name: _Name
    dictionaries: list[Dictionary]


_PAIR, _DICTIONARY, _ONE_PAIR = TypeAdapter(_Pair), TypeAdapter(Dictionary), TypeAdapter(OnePairGlossary)
_NEW, _CHANGES = TypeAdapter(NewGlossary), TypeAdapter(GlossaryChanges)


def _read(given: Sequence[Dictionary]) -> dict[str, dict[str, str]]:
    return {
        pair_of(each["source_lang"], each["target_lang"]): read_entries(
            each["entries"], each.get("entries_format", "tsv")
        )
        for each in given
    }


def _languages(pair: str) -> _Reply:
    return dict(zip(("source_lang", "target_lang"), pair.split(":"), strict=True))


def _described(glossary: StoredGlossary, exchange: Exchange) -> _Reply:
    dictionaries = [_languages(pair) | {"entry_count": len(own)} for pair, own in glossary.dictionaries.items()]
    head = {"glossary_id": glossary.glossary_id, "name": glossary.name, "creation_time": glossary.creation_time}
    return head | (
        {"ready": True, **dictionaries[0]} if _is_old(exchange) and dictionaries else {"dictionaries": dictionaries}
    )


def _is_old(exchange: Exchange) -> bool:
    return exchange.request.path.startswith("/v2/")


async def _named(service: Service, exchange: Exchange) -> tuple[StoredGlossary, dict[str, Any]]:
    fields = await authorised_fields(exchange)
    return service.glossaries.get(exchange.request.match_info["glossary_id"]), fields


def _pair_in(glossary: StoredGlossary, fields: dict[str, Any]) -> str:
    asked = checked(_PAIR, fields)
    if (pair := pair_of(asked["source_lang"], asked["target_lang"])) not in glossary.dictionaries:
        raise RefusalError(404, f"the glossary has no dictionary for {pair}")
    return pair


async def create(service: Service, exchange: Exchange) -> web.Response:
    """Store a glossary."""
    fields = await authorised_fields(exchange)
    given = [checked(_ONE_PAIR, fields)] if _is_old(exchange) else checked(_NEW, fields)["dictionaries"]
    return web.json_response(
        _described(service.glossaries.put(StoredGlossary(fields["name"], _read(given))), exchange), status=201
    )


async def list_all(service: Service, exchange: Exchange) -> _Reply:
    """List the glossaries."""
    await authorised_fields(exchange)
    stored = (each for each in service.glossaries.all() if len(each.dictionaries) == 1 or not _is_old(exchange))
    return {"glossaries": [_described(each, exchange) for each in stored]}


async def describe(service: Service, exchange: Exchange) -> _Reply:
    """Describe a glossary."""
    return _described((await _named(service, exchange))[0], exchange)


async def change(service: Service, exchange: Exchange) -> _Reply:
    """Rename a glossary, or add entries to it."""
    glossary, fields = await _named(service, exchange)
    changes = checked(_CHANGES, fields)
    glossary.name = changes.get("name", glossary.name)
    for pair, terms in _read(changes.get("dictionaries", [])).items():
        glossary.dictionaries.setdefault(pair, {}).update(terms)
    return _described(service.glossaries.put(glossary), exchange)


async def delete(service: Service, exchange: Exchange) -> web.Response:
    """Delete a glossary."""
    service.glossaries.delete((await _named(service, exchange))[0].glossary_id)
    return web.Response(status=204)


async def entries(service: Service, exchange: Exchange) -> Any:
    """Give a dictionary's entries, as TSV."""
    glossary, fields = await _named(service, exchange)
    pair = next(iter(glossary.dictionaries), "") if _is_old(exchange) else _pair_in(glossary, fields)
    lines = "\n".join(map("\t".join, glossary.dictionaries.get(pair, {}).items()))
    if _is_old(exchange):
        return web.Response(
            body=lines.encode(errors="replace"), content_type="text/tab-separated-values", charset="utf-8"
        )
    return {"dictionaries": [_languages(pair) | {"entries": lines, "entries_format": "tsv"}]}


async def replace_dictionary(service: Service, exchange: Exchange) -> _Reply:
    """Add or replace the dictionary of a pair of languages."""
    glossary, fields = await _named(service, exchange)
    ((pair, terms),) = _read([checked(_DICTIONARY, fields)]).items()
    glossary.dictionaries[pair] = terms
    service.glossaries.put(glossary)
    return _languages(pair) | {"entry_count": len(terms)}


async def delete_dictionary(service: Service, exchange: Exchange) -> web.Response:
    """Delete the dictionary of a pair of languages."""
    glossary, fields = await _named(service, exchange)
    del glossary.dictionaries[_pair_in(glossary, fields)]
    service.glossaries.put(glossary)
    return web.Response(status=204)


async def language_pairs(service: Service, exchange: Exchange) -> _Reply:
    """List the pairs of languages that a glossary may have."""
    pairs = {pair_of(source, target) for source, targets in service.catalogue.pairs().items() for target in targets}
    return {"supported_languages": list(map(_languages, sorted(pairs)))}


ROUTES = [
    Route("GET", "/v2/glossary-language-pairs", language_pairs, _Reply),
    *(
        Route(method, f"/{version}/glossaries{path}", handler, None, body, security="deepl")
        for versions, method, path, handler, body in [
            ("v2", "POST", "", create, OnePairGlossary),
            ("v3", "POST", "", create, NewGlossary),
            ("v2 v3", "GET", "", list_all, None),
            ("v2 v3", "GET", "/{glossary_id}", describe, None),
            ("v2 v3", "DELETE", "/{glossary_id}", delete, None),
            ("v2 v3", "GET", "/{glossary_id}/entries", entries, None),
            ("v3", "PATCH", "/{glossary_id}", change, GlossaryChanges),
            ("v3", "PUT", "/{glossary_id}/dictionaries", replace_dictionary, Dictionary),
            ("v3", "DELETE", "/{glossary_id}/dictionaries", delete_dictionary, None),
        ]
        for version in versions.split()
    ),
]
