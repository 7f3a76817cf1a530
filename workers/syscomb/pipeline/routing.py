"""What a request means for one engine: whether it serves the languages, and what it is told."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from syscomb.core.errors import SyscombError
from syscomb.core.language_tags import fallbacks
from syscomb.core.options import Options
from syscomb.core.profile import Profile
from syscomb.remote.contract import Connector, RequestParams

# An opening tag alone, as in "press <Enter>", is no proof.
_MARKUP = re.compile(r"</[A-Za-z][\w:.-]*>|<[A-Za-z][^<>]*/>|<br>")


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


def with_languages(options: Options, profile: Profile) -> Options:
    """Engines are told the profile's languages where the request names none."""
    source, target = options.source_lang or profile.source_lang, options.target_lang or profile.target_lang
    is_same = (source, target) == (options.source_lang, options.target_lang)
    return options if is_same else replace(options, source_lang=source, target_lang=target)


def params_for(connector: Connector, source: str, options: Options) -> RequestParams | None:
    """None if the engine does not serve the request's languages."""
    if (languages := _languages(connector, options)) is None:
        return None
    if connector.needs_target and not languages[1]:
        raise SyscombError("name the language to translate into, as --target-lang or the option target_lang")
    terms = options.glossary if connector.takes_terms else ()
    context = options.context if connector.takes_context else None
    return RequestParams(
        *languages, terms, context, connector.takes_markup and "<" in source and bool(_MARKUP.search(source))
    )


def engines_for(connectors: Mapping[str, Connector], options: Options) -> list[str]:
    """Those that serve the request's languages. There is at least one."""
    if names := [name for name, connector in connectors.items() if params_for(connector, "", options)]:
        return names
    pair = f"{options.source_lang or '*'}:{options.target_lang or '*'}"
    served = {f"{source or '*'}:{target or '*'}" for each in connectors.values() for source, target in each.pairs}
    raise SyscombError(f"no engine translates the language pair {pair}, only {', '.join(sorted(served))}")


def with_weight(engines: Sequence[str], profile: Profile) -> list[str]:
    """Those that have a say in the result, or all if none has."""
    weighted = [name for name in engines if name not in profile.engines or any(profile.engines[name].agreement)]
    return weighted or list(engines)
