"""What Babel knows of a language, from Unicode's CLDR. It covers far more languages than have a data file."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from syscomb.core.language_tags import bare

if TYPE_CHECKING:
    from babel import Locale
    from babel.plural import PluralRule

PLURAL_CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_SAMPLE_COUNTS = range(200)
# Reading the names from every locale would take seconds.
_WIDELY_USED = "en de fr es it pt nl pl ru uk cs sv da nb fi tr el hu ro ar he hi ja ko zh zh-Hant th vi id"
_CURRENT_CODES = {"iw": "he", "in": "id", "ji": "yi", "no": "nb", "tl": "fil"}  # Java and Android keep the old ones


@lru_cache(maxsize=256)
def _locale(tag: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    for name in (tag, bare(tag)):
        try:
            return Locale.parse(name, sep="-")
        except (UnknownLocaleError, ValueError):
            continue
    return None


def likely_script(tag: str) -> str | None:
    """The ISO 15924 code that a tag names or implies: Hant for zh-TW."""
    from babel.core import get_global

    code, *subtags = tag.split("-")
    if named := [each for each in subtags[:1] if len(each) == 4 and each.isalpha()]:
        return named[0].title()
    likely = get_global("likely_subtags")
    full = likely.get("_".join([code, *subtags[:1]])) or likely.get(code)
    return full.split("_")[1] if full else None


def is_right_to_left(tag: str) -> bool:
    return likely_script(tag) in ("Adlm", "Arab", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa")


def is_known(tag: str) -> bool:
    from babel import localedata

    code = bare(tag)
    return bool(localedata.exists(_CURRENT_CODES.get(code, code)))


def language_named(name: str, readers: tuple[str, ...] = ()) -> str | None:
    """The tag for "German", "Deutsch", "allemand" or "DEU". The name may also be in one of the readers' languages."""
    from babel.core import get_global

    if len(name) == 3 and name.isupper() and len(code := get_global("language_aliases").get(name.lower(), "")) == 2:
        return code
    names = map(_language_names, ["en", *readers, *_WIDELY_USED.split()])
    return next((each[name.casefold()] for each in names if name.casefold() in each), None)


@lru_cache(maxsize=256)
def _language_names(reader: str) -> dict[str, str]:
    """The names of small languages are often ordinary words, so those count only in English."""
    locale = _locale(reader)
    return {
        name.casefold(): code.replace("_", "-")
        for code, name in (locale.languages.items() if locale else ())
        if reader == "en" or len(code.split("_")[0]) == 2 or code == reader
    }


def subtag_named(name: str) -> str | None:
    """A region or a script, by its code or its English name: "Brazil", "UK", "Traditional"."""
    english = _locale("en")
    assert english
    names = {own.casefold(): str(code) for code, own in (*english.territories.items(), *english.scripts.items())}
    names |= {str(code).casefold(): str(code) for code in english.territories} | {"uk": "GB", "usa": "US"}
    return names.get(name.casefold())


def same_language(first: str, second: str) -> bool:
    """Whether texts for both may share a file: de and de-CH may, but not zh-CN and zh-TW, nor pt-BR and pt-PT."""
    codes = {_CURRENT_CODES.get(code, code) for code in (bare(first), bare(second))}
    regions = {each for tag in (first, second) for each in tag.split("-")[1:] if len(each) == 2}
    scripts = {likely_script(first), likely_script(second)} - {None}
    return len(codes) == 1 and len(regions) <= 1 and len(scripts) <= 1


def group_mark(tag: str) -> str | None:
    """What the language puts between thousands."""
    locale = _locale(tag)
    return locale.number_symbols["latn"]["group"] if locale else None


def local_currency(tag: str) -> tuple[str, str] | None:
    """The code and symbol of the currency of the tag's country, or of the country that its language suggests."""
    from babel.core import get_global
    from babel.numbers import get_currency_symbol, get_territory_currencies

    if not (locale := _locale(tag)):
        return None
    country = locale.territory or get_global("likely_subtags").get(locale.language, "").rpartition("_")[2]
    codes = get_territory_currencies(country)
    return (codes[0], get_currency_symbol(codes[0], locale).lower()) if codes else None


def month_names(tag: str) -> Iterator[tuple[str, int]]:
    if locale := _locale(tag):
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                yield from ((name.lower().rstrip("."), month) for month, name in locale.months[context][width].items())


def unit_names(tag: str, unit: str, width: str) -> set[str]:
    """How a unit such as length-mile is written after a number. The width is long or short."""
    locale = _locale(tag)
    # Babel's functions format one number at a time, and offer no list of the forms.
    patterns = locale._data["unit_patterns"].get(unit, {}).get(width, {}) if locale else {}
    return {pattern[3:].strip().lower() for form, pattern in patterns.items() if form != "per" and pattern[:3] == "{0}"}


def currency_names(tag: str, currency: str) -> set[str]:
    from babel.numbers import get_currency_name

    locale = _locale(tag)
    return {get_currency_name(currency, count, locale).lower() for count in (None, 1, 2, 5)} if locale else set()


def plural_rule(tag: str, ordinal: bool) -> "PluralRule | None":
    """From a number to its category."""
    locale = _locale(tag)
    return None if locale is None else locale.ordinal_form if ordinal else locale.plural_form


@lru_cache(maxsize=256)
def plural_categories(tag: str, ordinal: bool) -> dict[str, frozenset[int]] | None:
    """Each category with the everyday counts that take it. Those for fractions or millions have none."""
    if (rule := plural_rule(tag, ordinal)) is None:
        return None
    return {name: frozenset(n for n in _SAMPLE_COUNTS if rule(n) == name) for name in {*rule.tags, "other"}}
