"""The profiles and engines that the server has, and which of them serve a request."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from syscomb.connectors.engines_file import EnginesFile
from syscomb.core.errors import SyscombError
from syscomb.core.options import Options
from syscomb.core.profile import Profile, profile_for_pair
from syscomb.kafka.stages.profiles import Profiles, name_profiles
from syscomb.models.loading import open_models
from syscomb.pipeline.routing import Route, route_for, with_languages
from syscomb.remote.requests import Hints, RequestParams
from syscomb.server.refusals import RefusalError

if TYPE_CHECKING:
    from syscomb.server.stages import LiveStages

# Offered where neither an engine's pairs nor a profile narrow the choice. Any other may still be asked for.
_COMMON_LANGUAGES = (
    "ar bg bn ca cs da de el en en-GB en-US es et fa fi fr he hi hr hu id it ja ko lt lv nb nl pl pt pt-BR pt-PT ro ru "
    "sk sl sr sv th tr uk vi zh zh-Hans zh-Hant"
)


class PoolSettings(NamedTuple):
    addresses: Sequence[str]
    key: str | None
    timeout: float  # seconds
    scorers: Sequence[str] = ()  # where they are, if there is no pool


class Served:
    """A profile. A gateway loads its stages only if the page asks for a drawing."""

    def __init__(self, profile: Profile, pool: PoolSettings) -> None:
        self.profile = profile
        self._pool = pool

    @cached_property
    def stages(self) -> "LiveStages":
        from syscomb.server.stages import LiveStages

        return LiveStages(self.profile, open_models(self.profile, *self._pool))


class Choice(NamedTuple):
    name: str | None  # of the profile, as workers know it
    served: Served


class ServedProfiles:
    """`profiles` are PATH or NAME=PATH. A gateway that has none leaves their names to the workers."""

    def __init__(self, profiles: Sequence[str], engines: EnginesFile, pool: PoolSettings, is_gateway: bool) -> None:
        def load(profile: Profile) -> Served:
            served = Served(profile, pool)
            if not is_gateway:
                served.stages.warm_up()
            return served

        self.names = list(name_profiles(profiles))
        self.engines, self.connectors = engines, engines.connectors
        self.translates = bool(self.connectors) or is_gateway
        self.profiles = Profiles(profiles, load)
        self._passes_names = is_gateway and not profiles
        self._pairs = lru_cache(maxsize=1)(self._find_pairs)

    def choose(self, name: str | None, options: Options) -> Choice:
        if name and name not in self.names and not self._passes_names:
            known = ", ".join(self.names) or "the built-in one"
            raise RefusalError(404, f"there is no profile named {name[:64]!r}, only {known}")
        if not self.names:
            return Choice(name or None, self.profiles.named(None))
        choices = [Choice(each, self.profiles.named(each)) for each in ([name] if name else self.names)]
        best = profile_for_pair([choice.served.profile for choice in choices], options)
        return next(choice for choice in choices if choice.served.profile is best)

    def plan(self, choice: Choice, options: Options) -> tuple[Route, Options]:
        """Whom to ask, and what to tell them: the engines that serve the languages, and that the profile knows."""
        if not self.translates:
            raise RefusalError(404, "this server only combines; start it with --engines to translate")
        profile = choice.served.profile
        told = with_languages(options, profile)
        if not self.connectors:
            return Route([list(profile.engines)], []), told
        return route_for(self.connectors, profile, options), told

    @cached_property
    def takes_style(self) -> bool:
        """Whether any engine can be told a form of address. A gateway that knows no engines hopes so."""
        params = RequestParams(hints=Hints(style=("polite",)))
        return not self.connectors or any(each.select("", params).hints.style for each in self.connectors.values())

    def pairs(self) -> dict[str, list[str]]:
        """The target languages that are offered, by source language."""
        return self._pairs(tuple(self.profiles.named(name) for name in self.names))

    def _find_pairs(self, served: tuple[Served, ...]) -> dict[str, list[str]]:
        named = [(each.profile.source_lang, each.profile.target_lang) for each in served]
        named += [pair for connector in self.connectors.values() for pair in connector.pairs]
        tags = {tag for pair in named for tag in pair if tag}
        engines_narrow = bool(self.connectors) and all(each.pairs for each in self.connectors.values())
        if not (served or engines_narrow) or not all(map(all, named)):
            tags.update(_COMMON_LANGUAGES.split())
        found = {source: [each for each in sorted(tags) if self._serves(source, each)] for source in sorted(tags)}
        return {source: targets for source, targets in found.items() if targets}

    def _serves(self, source: str, target: str) -> bool:
        options = Options(source_lang=source, target_lang=target)
        try:
            self.plan(self.choose(None, options), options)
        except SyscombError:
            return False
        return source != target
