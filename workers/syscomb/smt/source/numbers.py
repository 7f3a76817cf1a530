"""Rules that translate Chinese numbers, dates and times."""

import re
from decimal import Decimal

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_DIGITS = dict(zip("〇零一二两三四五六七八九", (0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_UNITS = {"十": 10, "百": 100, "千": 1000}
_AFTERNOON = {
    "凌晨": False,
    "早上": False,
    "早晨": False,
    "上午": False,
    "下午": True,
    "傍晚": True,
    "晚上": True,
    "晚": True,
}
_SCALES = (10**12, "trillion"), (10**9, "billion"), (10**6, "million")

SMALL = r"(?:[0-9]{1,2}|[一二三]?十[一二三四五六七八九]?|[一二三四五六七八九])"
_AMOUNT = r"(?:[0-9]{1,12}(?:,[0-9]{3})*(?:\.[0-9]+)?|[一二两三四五六七八九十][零一二两三四五六七八九十百千万亿]*)"
_DATE = re.compile(rf"(?:([0-9]{{4}}|[〇零一二三四五六七八九]{{4}})年)?(?:({SMALL})月份?)?(?:({SMALL})[日号])?")
_TIME = re.compile(rf"({'|'.join(_AFTERNOON)})?({SMALL})[时点](?:({SMALL})分|(半))?([许整]|左右)?")
_NUMBER = re.compile(rf"(第|百分之)?({_AMOUNT})([多余])?([百千万亿]*)([多余])?")
# In words with spaces between them: digits that a segmenter has cut at a mark, and digits with their units. A table
# must never see the second kind in parts, or it would make 50万 "50 million".
_DIGIT_RUN = r"(?<!\S)[0-9]+(?:(?: ?[.:] ?[0-9]+| ?, ?[0-9]{3})(?![0-9]))*"
SCATTERED_DIGITS = re.compile(rf"{_DIGIT_RUN}(?!\S)")
SCATTERED_AMOUNT = re.compile(rf"{_DIGIT_RUN}(?:(?: [多余])? (?:[百千] ?)?[万亿](?: ?亿)?(?: ?[多余])?)?(?!\S)")
FIRST_CHARACTERS = frozenset("0123456789十第百").union(_DIGITS, (word[0] for word in _AFTERNOON))


def value(text: str) -> Decimal:
    """The value of digits or numerals, with any units after them: 3.5万, 两千零八, 二〇二〇, 三万五."""
    total = group = Decimal(0)  # what is in units of 万 or more, and the rest
    digits, unit = "", 1
    for part in re.findall(r"[0-9.]+|[^,]", text):
        if part in _UNITS:
            group, digits, unit = group + Decimal(digits or 1) * _UNITS[part], "", _UNITS[part]
        elif part in "万亿":
            unit, below = 10**4 if part == "万" else 10**8, group + Decimal(digits or 0)
            total, group, digits = total + below * unit if total > unit else (total + below) * unit, Decimal(0), ""
        else:
            digits += str(_DIGITS.get(part, part))
    is_shortened = len(digits) == 1 and unit > 10  # in 三万五, the last digit counts thousands
    return total + group + Decimal(digits or 0) * (unit // 10 if is_shortened else 1)


def _ordinal(number: int) -> str:
    endings = {} if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def _amount(number: Decimal) -> str:
    scale, name = next((step for step in _SCALES if number >= step[0]), (1, ""))
    return f"{(number / scale).normalize():,f} {name}".strip()


def _dates(year_text: str | None, month_text: str | None, day_text: str | None) -> list[str]:
    year, month, day = (int(value(text)) if text else None for text in (year_text, month_text, day_text))
    if not 1 <= (1 if month is None else month) <= 12 or not 1 <= (1 if day is None else day) <= 31:
        return []
    if not month:
        if day:
            return [] if year else [f"{before}{_ordinal(day)}" for before in ("", "the ", "on the ")]
        return [f"{year}", f"in {year}"]
    date = f"{MONTHS[month - 1]} {day or ''}".strip()
    date += "" if not year else f", {year}" if day else f" {year}"
    return [date, f"{'on' if day else 'in'} {date}"]


def _times(part: str | None, hour_text: str, minutes: str | None, half: str | None, roughly: str | None) -> list[str]:
    hour, minute = int(value(hour_text)), int(value(minutes)) if minutes else 30 if half else 0
    if hour > 24 or minute > 59:
        return []
    time = f"{hour}:{minute:02}"
    if part and hour <= 12:
        time += " p.m." if _AFTERNOON[part] and (hour, part[0]) != (12, "晚") else " a.m."
    time = f"about {time}" if roughly in ("许", "左右") else time
    return [time, f"at {time}"]


def _numbers(prefix: str | None, amount: str, more: str | None, units: str, more_last: str | None) -> list[str]:
    number, is_more = value(amount + units), more or more_last
    if prefix == "第":
        return [_ordinal(int(number)), f"the {_ordinal(int(number))}"] if number == int(number) and not is_more else []
    if prefix:
        return [f"{'more than ' if is_more else ''}{_amount(number)}%"]
    if is_more:
        return [f"more than {_amount(number)}", f"over {_amount(number)}"]
    # Digits alone are copied. 一 and its like are seldom numbers, and 三四 is "three or four".
    return [_amount(number)] if not (amount + units).isascii() and (units or set(amount) - set(_DIGITS)) else []


def translate_number(text: str) -> list[str]:
    """The English for a text that is one whole number, date or time. Nothing for any other."""
    for pattern, rule in (_DATE, _dates), (_TIME, _times), (_NUMBER, _numbers):
        if text and (match := pattern.fullmatch(text)):
            return rule(*match.groups())
    return []
