"""Languages as services and prompts name them."""

import re
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Annotated

from pydantic import AfterValidator

from syscomb.core.language_tags import bare, english_name
from syscomb.remote.requests import RequestParams

_FIELD = re.compile(r"\{\{\w+\}\}|\{(\w+)\}")  # doubled braces stand for single ones
_LANGUAGE_FIELDS = "source_lang", "target_lang", "source_language", "target_language"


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


def _check_fields(known: tuple[str, ...], template: str) -> str:
    for name in _FIELD.findall(template):
        if name and name not in known:
            fields = ", ".join(f"{{{each}}}" for each in known)
            raise ValueError(f"there is no {{{name}}}; use {fields}, or write {{{{{name}}}}} for the braces themselves")
    return template


Template = Annotated[str, AfterValidator(partial(_check_fields, _LANGUAGE_FIELDS))]
ChatTemplate = Annotated[str, AfterValidator(partial(_check_fields, (*_LANGUAGE_FIELDS, "text")))]


def fill_prompt(template: str, params: RequestParams, more: Mapping[str, str] = {}) -> str:
    """In one pass, so that braces in what is filled in stay as they are."""
    values = {
        "source_lang": params.source_lang or "auto",
        "target_lang": params.target_lang or "",
        "source_language": english_name(params.source_lang) if params.source_lang else "its language",
        "target_language": english_name(params.target_lang) if params.target_lang else "",
        **more,
    }
    return _FIELD.sub(lambda match: values[match[1]] if match[1] else match[0][1:-1], template)
