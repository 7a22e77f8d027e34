"""What the word after a number measures. Pint knows the units, and CLDR the currencies."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from dqi_core.base.threads import one_at_a_time
from dqi_core.matching.reading.symbols import currency_words

if TYPE_CHECKING:
    from pint import UnitRegistry

# Pint also reads "at" as an atmosphere and "mb" as a millibarn, so only everyday units count.
_PREFIXES = {
    "gram": "kilo milli micro",
    "meter": "kilo centi milli",
    "liter": "milli centi deci",
    "second": "milli",
    "byte": "kilo mega giga tera",
    "baud": "kilo mega giga",
    "hertz": "kilo mega giga",
    "watt": "kilo",
    "watt_hour": "kilo",
    "ampere_hour": "milli",
    "calorie": "kilo",
}
_EVERYDAY = {(prefix, unit) for unit, all_ in _PREFIXES.items() for prefix in ["", *all_.split()]}
_EVERYDAY |= {
    ("", unit)
    for unit in """minute hour day week fortnight month year century inch foot yard mile ounce pound
    stone metric_ton pint quart gallon cup teaspoon tablespoon cubic_centimeter acre hectare volt
    ampere mile_per_hour kilometer_per_hour degree_Celsius degree_Fahrenheit percent bar
    pound_force_per_square_inch decade""".split()
}
_IN_PINT = {"c": "degC", "f": "degF", "centigrade": "degC", "per cent": "percent", "km/h": "kph"}
_IN_PINT |= {"kilo": "kg", "mo": "month", "wk": "week", "gig": "GB", "kmph": "kph", "kmh": "kph"}
_HUNDREDTHS_OF = {"cent": "$€", "cents": "$€", "pence": "£", "p": "£"}


class Measure(NamedTuple):
    """An amount in the base unit of its kind, and the size of the unit that it was written in."""

    kind: str  # a dimension, a currency's symbol, or "number"
    value: float
    unit: float = 1.0


def measures(number: float, word: str) -> list[Measure]:
    """All that a number with this unit may mean: five pounds are money or a weight."""
    lower = word.lower()
    found = []
    if sign := currency_words().get(lower) or (word in currency_words().values() and word):
        found.append(Measure(sign, number))
    found += [Measure(sign, number / 100, 0.01) for sign in _HUNDREDTHS_OF.get(lower, "")]
    if lower in ("degree", "degrees", "°"):
        found.append(Measure("degrees", number))
    if lower in ("times", "time", "x"):
        found.append(Measure("times", number))
    if unit := _unit(lower):
        kind, zero, size = unit
        found.append(Measure(kind, zero + number * size, size))
        if kind == "byte":  # a gigabyte is also 1,024 megabytes
            binary = 1024 ** ((len(str(round(size))) - 1) // 3)
            found.append(Measure("binary byte", number * binary, binary))
    return found


@lru_cache(maxsize=5_000)
def _unit(word: str) -> tuple[str, float, float] | None:
    """The unit's dimension, and its zero and its size in the base unit."""
    if speed := re.fullmatch(r"([mk])\w+ (?:per|an) hour", word):
        word = speed[1] + "ph"
    if "°" in word or word.startswith("deg"):
        word = word.replace("°", " ").split()[-1] if word.strip("° ") else ""
    for spelling in (word, word.removesuffix("s")) if len(word) > 2 else (word,):
        for prefix, name in _readings(_IN_PINT.get(spelling, spelling)):
            if (prefix, name) in _EVERYDAY:
                zero, one = (_registry().Quantity(n, prefix + name).to_base_units() for n in (0, 1))
                kind = name if name in ("byte", "baud", "percent") else str(one.dimensionality)
                return kind, zero.magnitude, one.magnitude - zero.magnitude
    return None


def _readings(spelling: str) -> list[tuple[str, str]]:
    """People do not keep to the capitals of "GB", "kWh" and "MHz"."""
    cases = spelling, spelling.capitalize(), spelling.upper()
    parsed = (_registry().parse_unit_name(case, case_sensitive=False) for case in cases)
    return [(prefix, name) for each in parsed for prefix, name, _ in sorted(each)]


@one_at_a_time
@cache
def _registry() -> "UnitRegistry[Any]":
    from pint import UnitRegistry

    return UnitRegistry()
