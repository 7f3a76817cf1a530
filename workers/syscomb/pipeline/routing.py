"""Whom to ask for a translation, in what order, and what each is told."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.core.language_tags import fallbacks
from syscomb.core.options import Options
from syscomb.core.profile import Profile
from syscomb.core.records import Segment
from syscomb.remote.contract import Connector
from syscomb.remote.requests import Caller, Hints, Request, RequestParams

# An opening tag alone, as in "press <Enter>", is no proof.
_MARKUP = re.compile(r"</[A-Za-z][\w:.-]*>|<[A-Za-z][^<>]*/>|<br>")


class Route(NamedTuple):
    tiers: Sequence[Sequence[str]]  # of engines; each is asked only for what those before it left with a fault
    reserve: Sequence[str]  # those with no weight speak only where no other does, and so are paid only there

    @property
    def engines(self) -> list[str]:
        return [name for names in (*self.tiers, self.reserve) for name in names]


def route_for(connectors: Mapping[str, Connector], profile: Profile, options: Options) -> Route:
    """An engine that the profile lacks is not asked."""
    serving = engines_for(connectors, with_languages(options, profile))
    profile.check_engines(serving)
    known = [name for name in serving if not profile.engines or name in profile.engines]
    weighted = [name for name in known if not profile.engines or any(profile.engines[name].agreement)] or known

    def tier(name: str) -> int:
        return connectors[name].tier

    tiers = [list(names) for _, names in groupby(sorted(weighted, key=tier), tier)]
    return Route(tiers, [name for name in known if name not in weighted])


def engines_for(connectors: Mapping[str, Connector], options: Options) -> list[str]:
    """Those that serve the request's languages. There is at least one."""
    if names := [name for name, connector in connectors.items() if params_for(connector, "", options)]:
        return names
    if not connectors:
        raise SyscombError("no engine is named; add a table [engines.NAME] with a kind to the engines file")
    pair = f"{options.source_lang or '*'}:{options.target_lang or '*'}"
    served = {f"{source or '*'}:{target or '*'}" for each in connectors.values() for source, target in each.pairs}
    raise SyscombError(f"no engine translates the language pair {pair}, only {', '.join(sorted(served))}")


def with_languages(options: Options, profile: Profile) -> Options:
    """Engines are told the profile's languages where the request names none."""
    source, target = options.source_lang or profile.source_lang, options.target_lang or profile.target_lang
    is_same = (source, target) == (options.source_lang, options.target_lang)
    return options if is_same else replace(options, source_lang=source, target_lang=target)


def params_for(connector: Connector, source: str, options: Options, caller: Caller = Caller()) -> RequestParams | None:  # noqa: B008
    """None if the service does not serve the request's languages."""
    if (languages := _languages(connector, options)) is None:
        return None
    if connector.needs_target and not languages[1]:
        raise SyscombError("name the language to translate into, as --target-lang or the option target_lang")
    hints = Hints(
        options.key, options.note, options.plural_form, options.max_length, options.style, options.instructions
    )
    is_markup = "<" in source and bool(_MARKUP.search(source))
    params = RequestParams(
        *languages, options.glossary, options.context, is_markup, hints, options.neighbours, options.examples, caller
    )
    return connector.select(source, params)


def request_for(connector: Connector, segment: Segment, caller: Caller) -> Request:
    """For an engine that is on the segment's route."""
    text = segment.phrasing.text if segment.phrasing else segment.source or ""
    params = params_for(connector, text, segment.options, caller)
    assert params
    return Request(text, params)


def _fits(offered: str | None, asked: str | None) -> bool:
    return not offered or not asked or offered in fallbacks(asked) or asked in fallbacks(offered)


def _languages(connector: Connector, options: Options) -> tuple[str | None, str | None] | None:
    """A language that the request leaves out is filled in if the engine's pairs leave no choice."""
    source, target = options.source_lang, options.target_lang
    if not connector.pairs:
        return source, target
    fitting = [pair for pair in connector.pairs if _fits(pair[0], source) and _fits(pair[1], target)]
    if not fitting:
        return None
    sources, targets = ({pair[side] for pair in fitting} for side in (0, 1))
    only_source, only_target = (tags.pop() if len(tags) == 1 else None for tags in (sources, targets))
    return source or only_source, target or only_target
