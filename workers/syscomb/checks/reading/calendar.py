"""What a language calls the months, the weekdays and the halves of the day, by Unicode's CLDR."""

from functools import lru_cache
from itertools import product

from syscomb.text.languages.cldr import _locale

MONTHS, WEEKDAYS = range(1, 13), range(13, 20)  # the numbers that stand for them

_CONTEXTS = ("format", "stand-alone")
# CLDR lacks the cases that follow "in" and "on". Each pair has a listed form's last letter, and theirs.
_CASE_ENDINGS = {"ru": "яе ае ау", "uk": "яі аі ау яю", "pl": "au aę", "cs": "au ei", "sk": "ai au", "hr": "au"}
_IS_AFTER_NOON = {"am": False, "morning": False, "pm": True, "afternoon": True, "evening": True}


@lru_cache(maxsize=256)
def date_names(tag: str) -> dict[str, int]:
    """The full names, in lower case."""
    names: dict[str, int] = {}
    if locale := _locale(tag):
        for context in _CONTEXTS:
            names |= {name.lower(): month for month, name in locale.months[context]["wide"].items()}
            names |= {name.lower(): WEEKDAYS[day] for day, name in locale.days[context]["wide"].items()}
        # Chinese has 七月 in full and 7月 in short, and both 星期一 and 周一.
        short = [*locale.months["format"]["abbreviated"].items()]
        short += [(WEEKDAYS[day], name) for day, name in locale.days["format"]["abbreviated"].items()]
        names |= {name: number for number, name in short if locale.language in ("zh", "yue")}
        for old, new in map(tuple, _CASE_ENDINGS.get(locale.language, "").split()):
            names = {name[:-1] + new: number for name, number in names.items() if name[-1] == old} | names
        # Persian's half-space is often typed as a space.
        names |= {name.replace("\u200c", " "): number for name, number in names.items()}
    return {name.removeprefix("de ").removeprefix("d’"): number for name, number in names.items()}


@lru_cache(maxsize=256)
def short_months(tag: str) -> dict[str, int]:
    """In lower case and without their stops. Many are other words too."""
    names = locale.months["format"]["abbreviated"].items() if (locale := _locale(tag)) else ()
    return {short: month for month, name in names if (short := name.lower().rstrip(".")).isalpha()}


@lru_cache(maxsize=256)
def day_periods(tag: str) -> dict[str, bool | None]:
    """Whether each is after noon. The night and noon itself may be either."""
    periods: dict[str, bool | None] = {}
    if locale := _locale(tag):
        for context, width in product(_CONTEXTS, ("wide", "abbreviated")):
            for period, name in locale.day_periods[context][width].items():
                half, name = _IS_AFTER_NOON.get(period.rstrip("12")), " ".join(name.lower().split())
                periods[name] = half if periods.get(name, half) == half else None
    return periods
