"""What the protocols have in common: from checked fields to results."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.core.inputs import check_size
from syscomb.core.options import Options, as_options
from syscomb.core.records import Result, Segment
from syscomb.server.backend import Backend, Translated, WaitPolicy
from syscomb.server.exchange import Exchange
from syscomb.server.profiles import Choice, ServedProfiles
from syscomb.server.refusals import MAX_BODY_BYTES, MAX_CHARACTERS, RefusalError
from syscomb.text.patterns import compile_pattern


@dataclass(frozen=True)
class Service:
    catalogue: ServedProfiles
    backend: Backend
    wait: WaitPolicy  # for a request that says nothing

    def choose(self, exchange: Exchange, profile: str | None, options: Options) -> Choice:
        if options.protect and not exchange.access.allows_protect:
            raise RefusalError(
                403, "patterns in protect can be made to run long; start the server with --allow-protect"
            )
        for pattern in options.protect:
            compile_pattern(pattern)
        return self.catalogue.choose(profile, options)

    async def combine(
        self, exchange: Exchange, segments: Sequence[Segment], profiles: Sequence[str | None]
    ) -> list[Result]:
        exchange.admit(len(segments))
        choices = [self.choose(exchange, name, each.options) for each, name in zip(segments, profiles, strict=True)]
        for segment, choice in zip(segments, choices, strict=True):
            choice.served.profile.check_engines(segment.outputs)
            try:
                check_size(segment)
            except SyscombError as error:
                raise RefusalError(413, str(error)) from None
        return await self.backend.combine(segments, choices, self.wait)

    async def translate(self, exchange: Exchange, texts: Sequence[str], asked: Mapping[str, Any]) -> list[Translated]:
        """`asked` may hold options, profile, deadline and quorum."""
        if (size := sum(map(len, texts))) > MAX_CHARACTERS:
            raise RefusalError(413, f"the texts have {size} characters, over the limit of {MAX_CHARACTERS}; send fewer")
        exchange.admit(len(texts))
        options = as_options(asked.get("options"))
        notes = len(options.context or "") + sum(len(source) + len(target) + 1 for source, target in options.glossary)
        if notes * len(texts) > MAX_BODY_BYTES:
            raise RefusalError(413, "the glossary and context, which go with every text, are too long; send fewer")
        choice = self.choose(exchange, asked.get("profile"), options)
        wait = WaitPolicy(asked.get("deadline") or self.wait.deadline, asked.get("quorum") or self.wait.quorum)
        segments = [Segment({}, text, str(number), options) for number, text in enumerate(texts, 1)]
        return await self.backend.translate(segments, choice, wait) if segments else []

    async def translate_plainly(
        self, exchange: Exchange, texts: Sequence[str], source: str | None, target: str
    ) -> list[str]:
        """For protocols with no room for a status, in which an empty text would pass for a translation."""
        translated = await self.translate(exchange, texts, {"options": {"source_lang": source, "target_lang": target}})
        for result, *_ in translated:
            if result.status == "failed":
                raise RefusalError(502, result.error or "no engine gave a translation")
        return [each.result.text for each in translated]


class Route(NamedTuple):
    """The handler returns what is sent as JSON, and its docstring is the route's summary."""

    method: str
    path: str
    handler: Callable[[Service, Exchange], Awaitable[Any]]
    reply: Any  # its type
    body: Any = None
    form: Any = None  # the type of a body that may come as a form
    security: str | None = None  # a scheme in the OpenAPI document
    query: Mapping[str, Any] = {}  # each parameter's type
