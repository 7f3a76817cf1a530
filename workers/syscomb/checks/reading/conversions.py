"""Numbers that a translation has converted to another unit."""

import math
import re

from syscomb.checks.passage import Passage
from syscomb.checks.reading.digits import Number
from syscomb.checks.stats.units import SIZES, unit_names
from syscomb.text.languages import all_languages

_FEET_AND_INCHES = re.compile(r"\d['’]\d\d?")
_TOLERANCE = 0.06  # as a share, for rounding
_DEGREES = 2  # the same in degrees Fahrenheit

# Units that the text stats have no room for, each with how many of the usual other units one of it makes.
_FACTORS = {
    r"p|pence|penny|c|ct|¢|cent\w*|cént\w*|цент\w*|коп\w*|gr|grosz\w*|öre|øre|rappen|paise": (0.01,),
    r"pints?|pt": (0.473, 0.568, 473, 568),
    r"quarts?|qt": (0.946, 1.137, 946),
    r"cups?": (240, 0.24, 2.4),
    r"fl\.? ?oz|fluid ounces?": (29.57, 2.957),
    r"tablespoons?|tbsp": (15,),
    r"teaspoons?|tsp": (5,),
    r"knots?|kn|nautical miles?": (1.852,),
    r"hp|bhp|horsepower|ps": (0.7457,),
    r"psi": (0.06895, 6.895),
    r"(?:short )?tons?": (0.907, 907),
    r"mpg|miles per gallon": (0.425, 0.354),
}
_NAMED_FACTORS = [(re.compile(rf"[\s-]?(?:{names})(?!\w)", re.IGNORECASE), sizes) for names, sizes in _FACTORS.items()]
_FUEL_ECONOMY = re.compile(r"\s?(?:(?P<miles>mpg|miles per gallon)|km/l)", re.IGNORECASE)
_LITRES_AT_ONE_MPG, _LITRES_AT_ONE_KM = (235.2, 282.5), (100,)  # for 100 km; gallons are American or British


def converts(old: Number, new: Number) -> bool:
    """Whether `new` is `old` in another unit. If it has no known unit, any of the same kind will do."""
    pairs = [(a, b) for a in old.values for b in new.values if not isinstance(a, str) and not isinstance(b, str)]
    for unit in unit_names(old.units):
        kind = unit.partition("-")[0]
        others = unit_names(new.units) if new.units else SIZES if kind != "duration" else ()
        for other in (each for each in others if each != unit and each.startswith(kind)):
            if kind == "temperature":
                if any(_is_same_warmth(*(pair if "celsius" in unit else pair[::-1])) for pair in pairs):
                    return True
            elif SIZES[unit] and any(_is_near(a * SIZES[unit] / SIZES[other], b, bool(new.units)) for a, b in pairs):
                return True
    return False


def converts_by_name(old: Number, passage: Passage, new: Number) -> bool:
    """The same for the units that are known only by what follows `old` in its passage: 85p, 2 pints, 40 mpg."""
    values = [value for value in old.values if not isinstance(value, str) and value]
    sizes = [size for name, sizes in _NAMED_FACTORS if name.match(passage.string, old.span[1]) for size in sizes]
    exact = [value * size for value in values for size in sizes]
    if economy := _FUEL_ECONOMY.match(passage.string, old.span[1]):
        exact += [
            each / value for value in values for each in (_LITRES_AT_ONE_MPG if economy["miles"] else _LITRES_AT_ONE_KM)
        ]
    written = [value for value in new.values if not isinstance(value, str)]
    # Money is not rounded.
    return any(math.isclose(a, b) if sizes == [0.01] else _is_near(a, b, False) for a in exact for b in written)


def _is_same_warmth(celsius: float, fahrenheit: float) -> bool:
    """Either may be below zero, since signs are not read."""
    return any(abs(abs(each * 1.8 + 32) - fahrenheit) <= _DEGREES for each in (celsius, -celsius))


def _is_near(exact: float, written: float, has_unit: bool) -> bool:
    return abs(exact - written) <= max(_TOLERANCE * exact, 0.5 * (has_unit and exact > 1))


def has_local_unit(number: Number, passage: Passage) -> bool:
    """Whether its unit is one that is usually converted, and that has no size here: 8折, 3 mil."""
    if _FEET_AND_INCHES.fullmatch(number.text):
        return True
    after = passage.string[number.span[1] : number.span[1] + 8].lstrip().lower()
    languages = [passage.side.language] if passage.side.language else all_languages()
    units = [unit for each in languages for unit in each.local_units]
    return any(after.startswith(unit) and not (unit.isascii() and after[len(unit) :][:1].isalpha()) for unit in units)
