"""Languages as services and prompts name them."""

import re
from collections.abc import Mapping
from functools import lru_cache

from syscomb.remote.contract import RequestParams


def bare(tag: str) -> str:
    """The language without its script or region."""
    return tag.partition("-")[0]


def service_code(tag: str, codes: Mapping[str, str]) -> str:
    """The code of the nearest variant that a service has, or else the language alone."""
    return next((codes[each] for each in _variants(tag) if each in codes), bare(tag))


@lru_cache(maxsize=1024)
def _variants(tag: str) -> tuple[str, ...]:
    """By CLDR, the script first and then ever wider regions: es-MX gives es-MX, es-419, es."""
    from babel.core import get_global

    likely: Mapping[str, str] = get_global("likely_subtags")
    parents: Mapping[str, str] = get_global("parent_exceptions")
    match = re.match(r"(\w+)(?:-([A-Za-z]{4})\b)?(?:-([A-Za-z]{2}|\d{3})\b)?", tag)
    language, script, region = match.groups() if match else (tag, None, None)
    if not script and (usual := likely.get(f"{language}_{region}")):
        script = usual.split("_")[1]
    found = [f"{language}-{script}"] if script else []
    locale = f"{language}_{region}" if region else None
    while locale:
        found.append(locale.replace("_", "-"))
        locale = parents.get(locale)
    return (*found, language)


@lru_cache(maxsize=1024)
def english_name(tag: str) -> str:
    """As in Portuguese (Brazil), or the tag itself if the language is unknown."""
    from babel import Locale

    english, (language, *rest) = Locale("en"), tag.split("-")
    details = [english.scripts.get(each) or english.territories.get(each) or each for each in rest]
    name = english.languages.get(language)
    return tag if not name else f"{name} ({', '.join(details)})" if details else name


def fill_prompt(template: str, params: RequestParams, more: Mapping[str, str] = {}) -> str:
    """In one pass, so that braces in what is filled in, and any others in the template, stay as they are."""
    values = {
        "source_lang": params.source_lang or "auto",
        "target_lang": params.target_lang or "",
        "source_language": english_name(params.source_lang) if params.source_lang else "its language",
        "target_language": english_name(params.target_lang) if params.target_lang else "",
        **more,
    }
    return re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), template)
