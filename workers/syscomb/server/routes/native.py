"""syscomb's own protocol."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic import TypeAdapter

from syscomb.core.errors import LmUnavailableError
from syscomb.core.options import NO_OPTIONS
from syscomb.explain.labels import set_aside_label
from syscomb.formats.json_lines import parse_record
from syscomb.formats.results import MARK_REASONS, result_fields
from syscomb.server.access import credentials
from syscomb.server.exchange import Exchange, checked
from syscomb.server.service import Route, Service
from syscomb.server.shapes import CombineBody, ExplainBody, ExplainReply, ResultReply, Several, TranslateBody, listed

_ONE: TypeAdapter[Any] = TypeAdapter(CombineBody)
_SEVERAL: TypeAdapter[Any] = TypeAdapter(Several[CombineBody])
_TRANSLATE, _EXPLAIN = TypeAdapter(TranslateBody), TypeAdapter(ExplainBody)


async def _body(exchange: Exchange) -> bytes:
    exchange.access.check_key(credentials(exchange.request, "Bearer"), 401, "Authorization: Bearer KEY")
    return await exchange.body()


async def combine(service: Service, exchange: Exchange) -> Any:
    """Combine the outputs of one segment, or of a list of them."""
    body = await _body(exchange)
    is_list = body.lstrip().startswith(b"[")
    records = listed(checked(_SEVERAL if is_list else _ONE, body))
    segments = [parse_record(record, str(number), NO_OPTIONS) for number, record in enumerate(records, 1)]
    results = [
        each.result for each in await service.combine(exchange, segments, [record.get("profile") for record in records])
    ]
    # Written one by one, since the words of all would take a hundred times the body's room.
    return map(result_fields, results) if is_list else result_fields(results[0])


async def translate(service: Service, exchange: Exchange) -> Any:
    """Ask the engines for one text, or for a list of them, and combine their outputs."""
    asked = checked(_TRANSLATE, await _body(exchange))
    results = [result_fields(each.result) for each in await service.translate(exchange, listed(asked["text"]), asked)]
    return results if isinstance(asked["text"], list) else results[0]


async def explain(service: Service, exchange: Exchange) -> Any:
    """Translate or combine one segment, and also give the engines' texts and the drawing. The page at / uses it."""
    asked = checked(_EXPLAIN, await _body(exchange))
    errors: Mapping[str, str] = {}
    if "outputs" in asked:
        segment = parse_record({**asked, "source": asked["source"] or None}, "1", NO_OPTIONS)
        ((result, segment, _),) = await service.combine(exchange, [segment], [asked.get("profile")])
    else:
        ((result, segment, errors),) = await service.translate(exchange, [asked["source"]], asked)
    served = service.catalogue.choose(asked.get("profile"), segment.options).served
    drawing = None
    # A gateway can draw only what its own profile would have made.
    if result.text and segment.outputs and result.profile_hash == served.profile.hash:
        with suppress(LmUnavailableError):
            drawing = await asyncio.to_thread(lambda: served.stages.draw(segment, result.set_aside))
    reasons = {
        "engines": {name: set_aside_label(reason) for name, reason in result.set_aside.items()},
        "marks": [MARK_REASONS[mark] for mark in result.degraded if mark in MARK_REASONS and mark != "major_error"],
    }
    shown = {"outputs": segment.outputs, "errors": errors, "reasons": reasons, "drawing": drawing}
    return {"result": result_fields(result), **shown}


_RESULTS = ResultReply | list[ResultReply]
ROUTES = [
    Route("POST", "/v1/combine", combine, _RESULTS, CombineBody | Several[CombineBody], security="bearer"),
    Route("POST", "/v1/translate", translate, _RESULTS, TranslateBody, security="bearer"),
    Route("POST", "/v1/explain", explain, ExplainReply, ExplainBody, security="bearer"),
]
