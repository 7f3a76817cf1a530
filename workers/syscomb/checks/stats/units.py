"""The units, currencies and scale words that may stand beside a number, as a table for each language."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from syscomb.jit import Array, inner_kernel
from syscomb.jit.bits import find_cell, table_size
from syscomb.text.languages import all_languages, cldr, language

# By CLDR's names, each kind's units with their sizes. Currencies and temperatures have none.
_KINDS: dict[str, dict[str, float]] = {
    "money": dict.fromkeys(["USD", "EUR", "GBP", "JPY", "CNY", "RUB", "INR", "CHF", "another currency"], 0),
    "temperature": {"celsius": 0, "fahrenheit": 0},
    "length": {"kilometer": 1e3, "meter": 1, "centimeter": 1e-2, "millimeter": 1e-3}
    | {"mile": 1609.344, "yard": 0.9144, "foot": 0.3048, "inch": 0.0254},
    "mass": {"kilogram": 1e3, "gram": 1, "milligram": 1e-3, "microgram": 1e-6}
    | {"pound": 453.592, "ounce": 28.3495, "stone": 6350.29},
    "volume": {"liter": 1, "milliliter": 1e-3, "gallon": 3.78541},
    "area": {"square-meter": 1, "hectare": 1e4, "square-kilometer": 1e6}
    | {"square-foot": 0.092903, "acre": 4046.86, "square-mile": 2589988},
    "speed": {"kilometer-per-hour": 1, "mile-per-hour": 1.609344},
    "power": {"milliwatt": 1e-3, "watt": 1, "kilowatt": 1e3, "megawatt": 1e6},
    "energy": {"kilowatt-hour": 860, "kilocalorie": 1},
    "digital": {"kilobyte": 1e3, "megabyte": 1e6, "gigabyte": 1e9, "terabyte": 1e12},
    "duration": {"second": 1 / 3600, "minute": 1 / 60, "hour": 1, "day": 24, "week": 168, "month": 730.5, "year": 8766},
}
SIZES = {f"{kind}-{name}": size for kind, units in _KINDS.items() for name, size in units.items()}
UNIT_BITS = {name: 1 << bit for bit, name in enumerate(SIZES)}
MONEY = sum(bit for name, bit in UNIT_BITS.items() if name.startswith("money"))
DURATION = sum(bit for name, bit in UNIT_BITS.items() if name.startswith("duration"))
MILLI, MEGA = UNIT_BITS["power-milliwatt"], UNIT_BITS["power-megawatt"]  # their symbols differ only in case
LONGEST_NAME = 24
NO_SCALE = -1

_SYMBOLS = {"$": "USD", "＄": "USD", "€": "EUR", "£": "GBP", "￡": "GBP", "₽": "RUB", "₹": "INR", "rmb": "CNY"}
_SYMBOLS |= {"¥": "JPY CNY", "￥": "JPY CNY"}


class Affixes(NamedTuple):
    """A hash table by a name's characters."""

    keys: Array  # [cells]
    units: Array  # [cells] a bit for each unit that it may mean
    scales: Array  # [cells] a power of ten, or NO_SCALE


@inner_kernel
def extend_key(key: int, code: int) -> int:
    """Hash one more character of a name. It stays within 63 bits, so Python and kernels agree."""
    return (key * 1_000_003 + code) & (1 << 42) - 1


@lru_cache(maxsize=1024)
def unit_names(bits: int) -> tuple[str, ...]:
    return tuple(name for name, bit in UNIT_BITS.items() if bit & bits)


@lru_cache(maxsize=256)
def affixes(tag: str | None) -> Affixes:
    """English names and symbols count in every language. With no tag, so do the scale words of all."""
    known = language(tag)
    scales: dict[str, int] = {}
    for each in (known,) if known else (*all_languages(), language("en")):
        assert each
        scales |= each.scales
    units = _units("en") if not tag else _units("en") | _units(tag)
    names = {*units, *scales} - ({*known.function_words, *known.common_words} - {*scales} if known else {"in"})
    size = table_size(2 * len(names))
    table = Affixes(np.zeros(size, np.int64), np.zeros(size, np.int64), np.full(size, NO_SCALE, np.int64))
    for name in names:
        key = 0
        for character in name:
            key = extend_key(key, ord(character))
        cell = find_cell(table.keys, key)
        table.keys[cell], table.units[cell], table.scales[cell] = key, units.get(name, 0), scales.get(name, NO_SCALE)
    return table


def _units(tag: str) -> dict[str, int]:
    known = language(tag)
    meanings = [(symbol, f"money-{code}") for symbol, codes in _SYMBOLS.items() for code in codes.split()]
    meanings += [("℃", "temperature-celsius"), ("℉", "temperature-fahrenheit"), ("lbs", "mass-pound")]
    for unit in SIZES:
        kind, _, code = unit.partition("-")
        if kind == "money" and " " in code:
            local = cldr.local_currency(tag)
            names = {local[1], *_currency_words(tag, local[0])} if local and local[0] not in _KINDS["money"] else set()
        elif kind == "money":
            names = _currency_words(tag, code)
        else:
            names = cldr.unit_names(tag, unit, "long")
            names |= {name.replace("meter", "metre").replace("liter", "litre") for name in names}
            names |= cldr.unit_names(tag, unit, "short") if kind != "duration" else set()
        names |= {*known.units.get(unit, ())} if known else set()
        meanings += [(name.rstrip("."), unit) for name in names if name]
    units: dict[str, int] = {}
    for name, unit in meanings:
        units[name] = units.get(name, 0) | UNIT_BITS[unit]
    return units


def _currency_words(tag: str, code: str) -> set[str]:
    """British pounds are also just pounds."""
    names = cldr.currency_names(tag, code)
    return {code.lower(), *names, *(word for name in names for word in name.replace("-", " ").split())}
