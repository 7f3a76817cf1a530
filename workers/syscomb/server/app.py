"""Puts the routes together, with what happens around every request."""

import logging
import traceback
from collections.abc import Awaitable, Callable
from functools import cache, partial
from time import perf_counter
from typing import Any

from aiohttp import web
from prometheus_client import Counter, Histogram
from prometheus_client.exposition import choose_encoder
from pydantic_core import to_json

from syscomb.core.errors import SyscombError
from syscomb.kafka import metrics
from syscomb.server.access import Access
from syscomb.server.connections import Connections
from syscomb.server.exchange import Exchange, Load
from syscomb.server.openapi import error_field, openapi_document
from syscomb.server.pages import add_page, add_text
from syscomb.server.refusals import RefusalError
from syscomb.server.routes import deepl, deepl_glossaries, libretranslate, native
from syscomb.server.service import Route, Service

_log = logging.getLogger(__name__)

ROUTES = [*native.ROUTES, *libretranslate.ROUTES, *deepl.ROUTES, *deepl_glossaries.ROUTES]
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
}
_SMALL_ANSWER_BYTES = 64 * 1024  # as much as any connection may buffer
_ADVICE = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


@cache
def _series(route: str, status: int) -> tuple[Counter, Histogram]:
    return metrics.HTTP_REQUESTS.labels(route, status), metrics.HTTP_SECONDS.labels(route)


def _json(value: Any, status: int = 200) -> web.Response:
    return web.Response(body=to_json(value), status=status, content_type="application/json", charset="utf-8")


def _refusal(request: web.Request, status: int, cause: str) -> web.Response:
    response = _json({error_field(request.path): cause}, status)
    response.headers.update(_ADVICE.get(status, {}))
    return response


class HttpServer:
    def __init__(self, service: Service, access: Access) -> None:
        self.load, self.connections = Load(), Connections()
        self.is_stopping = False
        self._service = service
        self._access = access
        self.app = web.Application(middlewares=[self.connections.middleware, self._around])
        for route in ROUTES:
            self.app.router.add_route(route.method, route.path, partial(self._serve, route))
            for status in 200, 503:  # so that Prometheus sees the first as an increase
                metrics.HTTP_REQUESTS.labels(route.path, status)
        catalogue = service.catalogue
        add_page(
            self.app, "index.html", profiles=catalogue.names, translates=catalogue.translates, has_key=bool(access.key)
        )
        add_text(
            self.app, "/openapi.json", to_json(openapi_document(ROUTES, bool(access.key))).decode(), "application/json"
        )
        add_text(self.app, "/healthz", "OK\n", "text/plain")
        self.app.router.add_get("/readyz", self._readiness)
        self.app.router.add_get("/metrics", self._metrics)
        metrics.HTTP_IN_FLIGHT.set_function(lambda: self.load.texts)
        metrics.HTTP_HELD_BYTES.set_function(lambda: self.load.bytes)

    async def _readiness(self, request: web.Request) -> web.Response:
        is_ready = not self.is_stopping and self._service.backend.is_ready()
        return web.Response(text="OK\n") if is_ready else web.Response(text="Service Unavailable\n", status=503)

    async def _metrics(self, request: web.Request) -> web.Response:
        encode, kind = choose_encoder(request.headers.get("Accept", ""))
        return web.Response(body=encode(metrics.REGISTRY), headers={"Content-Type": kind})

    async def _serve(self, route: Route, request: web.Request) -> web.Response:
        if self.is_stopping:
            raise RefusalError(503, "the server is stopping; try again shortly")
        with Exchange(request, self._access, self.load) as exchange:
            reply = await route.handler(self._service, exchange)
            return reply if isinstance(reply, web.Response) else _json(reply)

    @web.middleware
    async def _around(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        started, origin = perf_counter(), request.headers.get("Origin")
        is_invited = origin in self._access.origins
        try:
            self._access.check_browser(request)
            is_preflight = is_invited and request.method == "OPTIONS"
            response = web.Response(status=204, headers=_PREFLIGHT) if is_preflight else await handler(request)
        except SyscombError as error:
            response = _refusal(request, error.status if isinstance(error, RefusalError) else 400, str(error))
        except web.HTTPException as error:
            response = _refusal(request, error.status, f"{error.reason}; /openapi.json lists the routes")
            if "Allow" in error.headers:
                response.headers["Allow"] = error.headers["Allow"]
        except Exception as error:
            # Its message stays out of the log, since it may quote the user's text.
            _log.error("%s in %s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__, -3)))
            response = _refusal(request, 500, "the server has failed; its log says where")
        if origin and is_invited:
            response.headers.update({"Access-Control-Allow-Origin": origin, "Vary": "Origin"})
        response.headers["X-Content-Type-Options"] = "nosniff"
        route = resource.canonical if (resource := request.match_info.route.resource) else "other"
        requests, seconds = _series(route, response.status)
        requests.inc()
        seconds.observe(perf_counter() - started)
        if (size := response.content_length or 0) > _SMALL_ANSWER_BYTES:
            with Exchange(request, self._access, self.load) as exchange:
                await exchange.send(response, size)
        return response
