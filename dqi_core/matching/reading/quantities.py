"""Numbers, amounts, times and dates in a text, and whether two of them are equal."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from text_to_num import alpha2digit

from dqi_core.frames.parse import Span
from dqi_core.matching.reading.units import Measure, measures
from dqi_core.matching.reading.words import FUNCTION_WORDS, Text

# These only find a number in a text. text2num works out its value.
_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
ninety hundred thousand million billion""".split()
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth
hundredth""".split()
_MONTHS = "january february march april may june july august september october november december"
_TIMES = {"k": 1e3, "m": 1e6, "bn": 1e9, "dozen": 12, "hundred": 100, "thousand": 1e3, "lakh": 1e5}
_TIMES |= {"million": 1e6, "crore": 1e7, "billion": 1e9, "trillion": 1e12, "grand": 1e3}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "eighth": 8, "tenth": 10}
_HOW_OFTEN = {"once": 1, "twice": 2, "thrice": 3}
_ROUNDING = 0.015  # between units that do not divide each other, such as miles and kilometres

_CARDINAL = rf"(?:{'|'.join(_CARDINALS)})\b"
_BETWEEN = r"(?:[ -]|(?:(?<=hundred)|(?<=thousand))\ and\ |\ point\ )"
_IN_WORDS = rf"{_CARDINAL}(?:{_BETWEEN}{_CARDINAL}){{0,9}}"
_ORDINAL = rf"(?:\d{{1,9}}(?:st|nd|rd|th)|(?:(?:twenty|thirty)[ -])?(?:{'|'.join(_ORDINALS)}))\b"
_MONTH = "(?:" + "|".join(f"{m[:3]}(?:{m[3:]})?" for m in _MONTHS.split()) + r"|sept)\b"
_DAY = rf"(?:{_ORDINAL}|\d\d?\b)"
_HOUR = rf"(?:\d\d?|{_CARDINAL})"
_SIGN = "[$£€¥₹₩₪₫₱]"
_PART = rf"(?:{'|'.join(_PARTS)})s?\b"

_MAY_HAVE_ONE = re.compile(
    rf"[\d¼-¾⅐-⅞]|\b(?:{'|'.join([*_CARDINALS, *_ORDINALS, *_HOW_OFTEN])}|half|quarter|dozen|noon"
    r"|midday|midnight|an? (?:minute|hour|day|week|fortnight|month|year))\b"
)
_QUANTITY = re.compile(
    rf"""(?<![\w.])(?:
    (?P<date>\d{{4}}-\d\d-\d\d\b | \d\d?[/-]\d\d?[/-](?:\d\d){{1,2}}\b | \d\d?\.\d\d?\.\d{{4}}\b
        | (?:{_DAY}(?:\ of)?\ {_MONTH} | {_MONTH}\.?\ (?:the\ )?{_DAY})(?:,?\ \d{{4}}\b)?)
    | (?P<noon>(?:12\ )?(?:noon|midday|midnight)\b)
    | (?P<time>(?:(?:a\ )?(?P<part>half|quarter|(?:(?:twenty[ -])?five|ten|twenty)(?=\ past))
        \ (?P<way>past|to)\ )?
        (?P<hour>{_HOUR})(?!:\d\b)(?:[:.](?P<minute>[0-5]\d))?(?::00)?
        (?:\ ?(?P<half>[ap])(?:m\b|\.m\b\.?) | \ in\ the\ (?P<daytime>morning|afternoon|evening)
          | \ at\ (?P<night>night)
          | \ o'?clock | (?<=:\d\d)(?![\w:]) | (?(part)\b|(?!))))
    | (?P<code>v?\d+(?:\.\d+){{2,}} | 0\d+\b(?![.,]\d) | \d{{16,}} | \d+:\d+)
    | (?P<often>once|twice|thrice)\b
    | (?P<minus>(?<![^\s(])-|minus\ |negative\ )? (?P<sign>{_SIGN}|rs\.?|usd|eur|gbp|inr)?
      (?(sign)\ ?) (?:v(?=\d))?
      (?P<numeral> (?P<fraction>(?:\d{{1,9}}\ )?\d{{1,9}}/[1-9]\d{{0,8}}\b | \d{{0,9}}\ ?[¼-¾⅐-⅞])
        | (?P<parts>(?:(?:an?|{_CARDINAL})[ -]{_PART}|half\b|quarter(?=\ of))(?:\ of)?(?:\ an?\b)?)
        | (?P<ordinal>{_ORDINAL})
        | (?P<digits>\d{{1,3}}(?:,\d\d)*(?:,\d{{3}})+(?:\.\d+)?(?!\d) | \d+(?:\.\d+)? | \.\d+)
        | (?:a\ (?=hundred|thousand|million|billion))?(?P<words>{_IN_WORDS})
        | (?P<article>an?\b) )
      (?P<and_half>\ and\ a\ half)?
      (?:(?P<short>k|bn|(?(sign)m|(?-i:M)))\b | \ (?P<times>{"|".join(list(_TIMES)[3:])})s?\b)?
    )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_UNIT = re.compile(
    rf"[ -]?((?:° ?|deg(?:rees?)? )(?:c|f|celsius|centigrade|fahrenheit)\b|per cent|km/h|[%°]"
    rf"|{_SIGN}|(?:miles|km|kilomet[er]+s) (?:per|an) hour|[a-zµμ]{{1,12}}\b(?!'))( and a half)?",
    re.IGNORECASE,
)


class Quantity(NamedTuple):
    """A number, an amount, a time or a date as it was written."""

    span: Span
    number: Span | None  # the numeral without its unit, if there is one
    value: float | str  # of that part: a date or a version is a string
    meanings: tuple[Measure, ...]  # none for a bare number
    kind: str = "number"  # or ordinal, time, date or code
    vague: bool = False  # it may not be meant as a quantity, as "one" and "a day" often are not


def may_differ(first: Text, second: Text) -> bool:
    """Whether both have quantities, and not the same ones. It spares most pairs Pint's loading."""
    if not all(_MAY_HAVE_ONE.search(text.text.lower()) for text in (first, second)):
        return False
    return _with_next_words(first.text) != _with_next_words(second.text)


def _with_next_words(text: str) -> set[tuple[str, str]]:
    numbers = ((match[0], _UNIT.match(text, match.end())) for match in _QUANTITY.finditer(text))
    return {(number, unit[1] if unit else "") for number, unit in numbers}


def quantities(text: Text) -> list[Quantity]:
    """The quantities of a text, in order."""
    found: list[Quantity] = []
    for quantity in _each(text):
        if found and quantity.span.start < found[-1].span.end:
            continue
        total = found and _sum(found[-1], quantity, text)
        if total:
            found[-1] = total
        else:
            found.append(quantity)
    return found


def are_equal(a: Quantity, b: Quantity) -> bool:
    """Whether two quantities are certainly the same, as 1,000 mg and 1 g are."""
    if a.meanings or b.meanings:
        return any(_is_same_amount(x, y) for x in a.meanings for y in b.meanings)
    return a.kind == b.kind and a.value == b.value


def may_be_equal(a: Quantity, b: Quantity) -> bool:
    """Whether one only says less than the other: 5 and 5 mg, or 6 o'clock and 6 pm."""
    if isinstance(a.value, str) or isinstance(b.value, str):
        readings = [str(q.value).removesuffix(".0").split("|") for q in (a, b)]
        if a.kind == b.kind == "date" and min(map(len, readings)) == 1:
            return any(x.endswith(y) or y.endswith(x) for x in readings[0] for y in readings[1])
        return "date" not in (a.kind, b.kind) and readings[0] == readings[1]
    if "time" in (a.kind, b.kind):
        return (a.vague or b.vague or a.kind != b.kind) and a.value % 12 == b.value % 12
    says_less = any(not q.meanings or q.meanings[0].kind == "degrees" for q in (a, b))
    if says_less:
        amounts = [{q.value, *(m.value for m in q.meanings if m.kind == "percent")} for q in (a, b)]
        return bool(amounts[0] & amounts[1])
    # People round when they change the unit, as from eight weeks to two months.
    return any(
        x.kind == y.kind and not _divides(x, y) and math.isclose(x.value, y.value, rel_tol=0.1)
        for x in a.meanings
        for y in b.meanings
        if "temperature" not in x.kind
    )


def is_spelled_out(quantity: Quantity, text: Text, others: Iterable[Quantity]) -> bool:
    """Whether each part of one such as "7/10" is among the others, as in "seven out of ten"."""
    parts = re.split("[/:]", quantity.span.of(text.text))
    values = {other.value for other in others}
    return len(parts) > 1 and all(part.isdecimal() and float(part) in values for part in parts)


def _divides(a: Measure, b: Measure) -> bool:
    ratio = max(a.unit, b.unit) / min(a.unit, b.unit)
    return math.isclose(ratio, round(ratio))


def _is_same_amount(a: Measure, b: Measure) -> bool:
    tolerance = 1e-12 if _divides(a, b) else 0.0005 if "temperature" in a.kind else _ROUNDING
    return a.kind == b.kind and math.isclose(a.value, b.value, rel_tol=tolerance)


def _each(text: Text) -> Iterator[Quantity]:
    for match in _QUANTITY.finditer(text.text):
        span, lower = Span(*match.span()), match[0].lower()
        if match["date"]:
            yield Quantity(span, span, _date(lower), (), "date")
        elif match["noon"]:
            yield Quantity(span, span, 0.0 if "night" in lower else 12.0, (), "time")
        elif match["time"]:
            yield _time(match)
        elif match["code"]:
            yield Quantity(span, span, lower.removeprefix("v"), (), "code")
        elif match["often"]:
            times = _HOW_OFTEN[lower]
            yield Quantity(span, None, times, (Measure("times", times),), vague=times == 1)
        elif match["ordinal"]:
            place = float(re.sub(r"\D", "", alpha2digit(lower, "en", 0)) or 2)
            yield Quantity(span, span, place, (), "ordinal", vague=lower in ("first", "second"))
        elif amount := _amount(match, text):
            yield amount


def _date(written: str) -> str:
    """As year-month-day, or as -month-day. One like 3/4/2024 has both readings, with | between."""
    from dateutil import parser

    in_digits = alpha2digit(written, "en", 0)
    has_year = len(re.findall(r"\d+", in_digits)) > 1
    day_first = (False,) if re.match(r"\d{4}", in_digits) else (False, True)
    try:
        leap_year = parser.parse("2000-01-01")
        dates = [parser.parse(in_digits, default=leap_year, dayfirst=first) for first in day_first]
    except (ValueError, OverflowError):
        return written
    return "|".join(dict.fromkeys(f"{d:%Y-%m-%d}" if has_year else f"{d:-%m-%d}" for d in dates))


def _time(match: re.Match[str]) -> Quantity:
    """The value is in hours from midnight."""
    hour = float(alpha2digit(match["hour"].lower(), "en", 0))
    half = (match["half"] or match["daytime"] or match["night"] or "").lower()
    vague = not half and 1 <= hour <= 12 and not match["hour"].startswith("0")
    if half:
        is_early = half in ("a", "morning") or (half == "night" and hour % 12 < 6)
        hour = hour % 12 + (0 if is_early else 12)
    minutes = int(match["minute"] or 0)
    if part := (match["part"] or "").lower():
        step = 60 // _PARTS[part] if part in _PARTS else int(alpha2digit(part, "en", 0))
        minutes += step if match["way"].lower() == "past" else -step
    span = Span(*match.span())
    return Quantity(span, span, (hour * 60 + minutes) % (24 * 60) / 60, (), "time", vague)


def _amount(match: re.Match[str], text: Text) -> Quantity | None:
    """A number, with its currency or unit if it has one."""
    span = Span(*match.span())
    start = match.start("minus" if match["minus"] and not match["sign"] else "numeral")
    is_numeral = not (match["article"] and not match["times"]) and not match["parts"]
    number = Span(start, span.end) if is_numeral else None
    value = _number(match)
    if value is None:
        return None
    meanings = measures(value, match["sign"].rstrip(".")) if match["sign"] else []
    unit = None if meanings else _UNIT.match(text.text, span.end)
    if unit and unit[1].lower() not in FUNCTION_WORDS and _may_follow(match, unit[1].lower()):
        half = 0.5 if unit[2] else 0
        if meanings := measures(value + half, unit[1]):
            span, value = Span(span.start, unit.end()), value + half
    if not meanings:
        if match["article"] and not match["times"]:
            return None
        if text.text[span.end : span.end + 1].isalpha():  # as in "2FA"
            return None
        if _is_version(match, text):
            return Quantity(span, span, match["digits"], (), "code")
    vague = match[0].lower() in ("a", "an", "one", "half") and span.of(text.text)[-4:] != "half"
    return Quantity(span, number, value, tuple(meanings), vague=vague)


def _may_follow(match: re.Match[str], unit: str) -> bool:
    """ "A second card" and "a cup" are not amounts."""
    everyday = ("minute", "hour", "day", "week", "fortnight", "month", "year", "kilo", "mile")
    return not match["article"] or bool(match["times"]) or unit in everyday


def _number(match: re.Match[str]) -> float | None:
    if match["digits"]:
        value = float(match["digits"].replace(",", ""))
    elif match["fraction"]:
        value = sum(map(_fraction, re.findall(r"[\d/]+|\S", match["fraction"])))
    elif match["parts"]:
        count = alpha2digit(re.split("[ -]", match["parts"].lower())[0], "en", 0)
        part = next(_PARTS[name] for name in _PARTS if name in match["parts"].lower())
        value = (float(count) if count.isdigit() else 1) / part
    elif match["words"]:
        numbers = alpha2digit(match["words"].lower().replace("-", " "), "en", 0).split()
        if not all(re.fullmatch(r"\d+(\.\d+)?", number) for number in numbers):
            return None
        if len(numbers) > 1 and float(numbers[1]) < 1000:  # "nineteen eighty" or "two three"
            return None
        value = math.prod(map(float, numbers))
    else:
        value = 1.0
    value += 0.5 if match["and_half"] else 0
    value *= _TIMES.get((match["short"] or match["times"] or "").lower(), 1)
    return round(-value if match["minus"] else value, 12)


def _fraction(written: str) -> float:
    if not written.isascii():
        return unicodedata.numeric(written)
    above, _, below = written.partition("/")
    return int(above) / int(below or 1)


def _is_version(match: re.Match[str], text: Text) -> bool:
    """After a name, 3.10 is not 3.1."""
    if not re.fullmatch(r"v?[1-9]\d*\.\d+0", match[0], re.IGNORECASE):
        return False
    before, _ = text.neighbours(Span(*match.span()))
    return match[0][0] in "vV" or before in ("to", "from") or before not in FUNCTION_WORDS


def _sum(first: Quantity, second: Quantity, text: Text) -> Quantity | None:
    """One amount in two units, such as "1 hour and 30 minutes"."""
    if text.text[first.span.end : second.span.start] not in ("", " ", " and ") or second.vague:
        return None
    for a in first.meanings:
        for b in second.meanings:
            if a.kind == b.kind and b.value < a.unit and b.unit < a.unit:
                span, total = Span(first.span.start, second.span.end), a.value + b.value
                return Quantity(span, None, total / b.unit, (Measure(a.kind, total, b.unit),))
    return None
