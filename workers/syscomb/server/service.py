"""What the protocols have in common: from checked fields to results."""

import asyncio
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.core.inputs import check_size
from syscomb.core.language_tags import bare
from syscomb.core.options import Options, as_options
from syscomb.core.records import Segment
from syscomb.server.backend import Backend, Translated, WaitPolicy
from syscomb.server.exchange import Exchange
from syscomb.server.glossaries import GlossaryStore
from syscomb.server.profiles import Choice, ServedProfiles
from syscomb.server.refusals import MAX_BODY_BYTES, MAX_CHARACTERS, MAX_TEXTS, RefusalError
from syscomb.server.uploads import Uploads
from syscomb.text.detection import detect_language
from syscomb.text.patterns import compile_pattern

_TAG = re.compile(r"<[^<>]*+>")


@dataclass(frozen=True)
class Service:
    catalogue: ServedProfiles
    backend: Backend
    wait: WaitPolicy  # for a request that says nothing
    glossaries: GlossaryStore = field(default_factory=GlossaryStore)
    uploads: Uploads = field(default_factory=Uploads)
    characters: Counter[str] = field(default_factory=Counter)  # translated, by protocol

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
    ) -> list[Translated]:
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
        check_characters(texts)
        options = as_options(asked.get("options"))
        options = replace(options, document=None) if options.document else options  # live texts stand alone
        segments = [Segment({}, text, str(number), options) for number, text in enumerate(texts, 1)]
        self.choose(exchange, asked.get("profile"), options)
        return await self.translate_segments(exchange, segments, asked)

    async def translate_segments(
        self,
        exchange: Exchange,
        segments: Sequence[Segment],
        asked: Mapping[str, Any],
        default_deadline: float | None = None,
    ) -> list[Translated]:
        """They share their languages. The server's own deadline outranks `default_deadline`."""
        exchange.admit(len(segments))
        if not segments:
            return []
        if sum(_size_of_notes(segment.options) for segment in segments) > MAX_BODY_BYTES:
            raise RefusalError(413, "the glossary and context, which go with every text, are too long; send fewer")
        choice = self.choose(exchange, asked.get("profile"), segments[0].options)
        deadline = asked.get("deadline") or self.wait.deadline or default_deadline
        return await self.backend.translate(
            segments, choice, WaitPolicy(deadline, asked.get("quorum") or self.wait.quorum)
        )

    async def source_languages(
        self, texts: Sequence[str], options: Options, by_profile: bool = True
    ) -> list[tuple[str, float]]:
        """For each text, a bare code and a confidence: as the request or its profile says, or else as detected."""
        if known := options.source_lang or (
            by_profile and self.catalogue.choose(None, options).served.profile.source_lang
        ):
            return [(bare(known), 1.0)] * len(texts)
        among = list(self.catalogue.pairs())
        return await asyncio.to_thread(
            lambda: [detect_language(_TAG.sub(" ", text), among) for text in texts[:MAX_TEXTS]]
        )


def check_characters(texts: Sequence[str]) -> None:
    if (size := sum(map(len, texts))) > MAX_CHARACTERS:
        raise RefusalError(413, f"the texts have {size} characters, over the limit of {MAX_CHARACTERS}; send fewer")


def _size_of_notes(options: Options) -> int:
    told = options.context, options.note, options.instructions, *options.neighbours
    return sum(len(each or "") for each in told) + sum(
        len(one) + len(other) + 1 for one, other in options.glossary + options.examples
    )


class Route(NamedTuple):
    """The handler returns a response, or what is sent as JSON, and its docstring is the route's summary."""

    method: str
    path: str
    handler: Callable[[Service, Exchange], Awaitable[Any]]
    reply: Any  # its type, if it is described
    body: Any = None
    form: Any = None  # the type of a body that may come as a form
    security: str | None = None  # a scheme in the OpenAPI document
    upload: Any = None  # the type of the fields beside a multipart form's `file`
    query: Mapping[str, Any] = {}  # each parameter's type
