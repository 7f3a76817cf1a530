"""The page, for `serve` and for `review`."""

from importlib.resources import files
from typing import Any

from aiohttp import web
from jinja2 import Environment, PackageLoader

_FILES = files("syscomb.server") / "page"
_KINDS = {"js": "text/javascript", "css": "text/css"}
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "frame-ancestors 'none'; form-action 'none'; base-uri 'none'"
)


def add_text(app: web.Application, path: str, text: str, kind: str) -> None:
    async def answer(request: web.Request) -> web.Response:
        return web.Response(text=text, content_type=kind, headers={"Content-Security-Policy": _POLICY})

    app.router.add_get(path, answer)


def add_page(app: web.Application, template: str, **facts: Any) -> None:
    environment = Environment(loader=PackageLoader("syscomb.server", "page"), autoescape=True)
    add_text(app, "/", environment.get_template(template).render(facts), "text/html")
    for file in _FILES.iterdir():
        if kind := _KINDS.get(file.name.rpartition(".")[2]):
            add_text(app, f"/{file.name}", file.read_text("utf-8"), kind)
