"""BCP 47 language tags."""

import re
from functools import lru_cache

from syscomb.core.errors import SyscombError

_TAG = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{1,8}){0,6}", re.ASCII)
_SCRIPT_MODIFIERS = {"cyrillic": "Cyrl", "devanagari": "Deva", "arabic": "Arab", "iqtelif": "Latn"}


def normal_tag(name: str, tag: object) -> str:
    """The tag in its usual spelling: pt_br becomes pt-BR. `name` says in an error where it was given."""
    lower = tag.strip().lower().replace("_", "-") if isinstance(tag, str) else ""
    if not _TAG.fullmatch(lower):
        raise SyscombError(f"{name} must be a language tag, such as de, pt-BR or zh-Hant, not {str(tag)[:40]!r}")
    language, *subtags = lower.split("-")
    return "-".join([language, *({2: str.upper, 4: str.title}.get(len(each), str)(each) for each in subtags)])


def bare(tag: str) -> str:
    """The language without its script or region."""
    return tag.partition("-")[0]


def fallbacks(tag: str) -> list[str]:
    """From the tag itself to its language alone: zh-Hant-TW, zh-Hant, zh."""
    subtags = tag.split("-")
    return ["-".join(subtags[:size]) for size in range(len(subtags), 0, -1)]


def from_posix(name: str) -> str:
    """A locale's name as a tag: sr_RS.UTF-8@latin becomes sr-Latn-RS. Any other text stays."""
    if not (
        found := re.fullmatch(r"([a-z]{2,3})(_[A-Z]{2})?(?:\.(?i:utf|iso|koi|euc)[\w-]+)?(?:@(\w+))?", name.strip())
    ):
        return name
    modifier = (found[3] or "").lower()
    script = "Latn" if modifier.endswith(("latin", "latn")) else _SCRIPT_MODIFIERS.get(modifier)
    return "-".join(filter(None, [found[1], script, (found[2] or "")[1:]]))


@lru_cache(maxsize=1024)
def english_name(tag: str) -> str:
    """As in Portuguese (Brazil), or the tag itself if the language is unknown."""
    from babel import Locale

    english, (language, *rest) = Locale("en"), tag.split("-")
    details = [english.scripts.get(each) or english.territories.get(each) or each for each in rest]
    name = english.languages.get(language)
    return tag if not name else f"{name} ({', '.join(details)})" if details else name
