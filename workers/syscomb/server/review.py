"""`syscomb review`: the page on a project. It listens on loopback, and answers only to the token that it prints."""

import asyncio
import secrets
import signal
import webbrowser
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from aiohttp import web
from pydantic import TypeAdapter

from syscomb.core.errors import SyscombError
from syscomb.core.language_tags import english_name
from syscomb.project.api import Project
from syscomb.project.review.units import Correction, CorrectionChecker, Outcome, seen_after
from syscomb.server.access import Access, credentials
from syscomb.server.connections import Connections
from syscomb.server.exchange import Exchange, Load, checked
from syscomb.server.pages import add_page
from syscomb.server.refusals import RefusalError
from syscomb.server.running import new_runner

_CORRECTION = TypeAdapter(Correction)


class ReviewServer:
    def __init__(self, project: Project, languages: Sequence[str], every: bool) -> None:
        self.token, self.connections = secrets.token_urlsafe(24), Connections()
        self._project, self._languages, self._every = project, languages, every
        self._access, self._checker = Access(self.token), CorrectionChecker(project.config)
        self._thread = ThreadPoolExecutor(1)  # so that a save and a check never read and write at once
        self.app = web.Application(middlewares=[self.connections.middleware, self._guard])
        add_page(self.app, "review.html", project=project.config.folder.name)
        self.app.router.add_get("/review/units", self._units)
        self.app.router.add_post("/review/{action:check|save}", self._correct)

    @web.middleware
    async def _guard(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        try:
            self._access.check_browser(request)
            if request.path.startswith("/review/"):
                self._access.check_key(credentials(request, "Bearer"), 401, "Authorization: Bearer TOKEN")
            return await handler(request)
        except (SyscombError, OSError) as error:
            return web.json_response(
                {"error": str(error)}, status=error.status if isinstance(error, RefusalError) else 409
            )

    async def _in_turn(self, work: Callable[[], Any]) -> Any:
        return await asyncio.wrap_future(self._thread.submit(work))

    async def _units(self, request: web.Request) -> web.Response:
        units = await self._in_turn(lambda: self._project.doubtful_units(self._languages, every=self._every))
        listed = [unit._asdict() | {"language_name": english_name(unit.language)} for unit in units]
        return web.json_response({"source_lang": self._project.config.settings.source_lang, "units": listed})

    async def _correct(self, request: web.Request) -> web.Response:
        with Exchange(request, self._access, Load()) as exchange:
            correction = checked(_CORRECTION, await exchange.body())
        is_saved = request.match_info["action"] == "save"
        outcome: Outcome = await self._in_turn(
            lambda: self._project.correct([correction])[0] if is_saved else self._checker.check(correction)
        )
        taken, faults = outcome.correction, [fault._asdict() for fault in outcome.faults]
        return web.json_response(
            {"text": taken.text, "seen": seen_after(taken), "refusal": outcome.refusal, "faults": faults}
        )


def serve_review(
    project: Project, languages: Sequence[str], every: bool, port: int, opens_browser: bool, say: Callable[[str], None]
) -> None:
    """Until Ctrl-C or SIGTERM."""
    project.config.targets(list(languages))

    async def serve() -> None:
        stop, server = asyncio.Event(), ReviewServer(project, languages, every)
        for number in signal.SIGTERM, signal.SIGINT:
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        await (runner := new_runner(server.app)).setup()
        try:
            # A browser sends what follows the # to no server, so the token is in no log.
            url = f"http://127.0.0.1:{server.connections.listen(runner, '127.0.0.1', port)}/#{server.token}"
            say(f"Review at {url}")
            say("Each unit is saved as you accept it. Ctrl-C ends.")
            if opens_browser:
                await asyncio.to_thread(webbrowser.open, url)
            await stop.wait()
        finally:
            await server.connections.stop_listening()
            await runner.cleanup()

    asyncio.run(serve())
