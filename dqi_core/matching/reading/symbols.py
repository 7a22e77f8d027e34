"""Symbols and operators, and the words for them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from dqi_core.frames.parse import Span
from dqi_core.matching.reading.initials import Initialism
from dqi_core.matching.reading.words import Respelling, Text

_FLAG = "[\U0001f1e6-\U0001f1ff]{2}"
# Marks of punctuation are symbols only where prose would not have them.
_SYMBOL = re.compile(
    rf"{_FLAG}|"
    r"(?:!(?==)|-(?=[>=])|[^\w\s.,;:!?'\"()\[\]{}\-–—…`•·¿¡«»。、\u0300-\u036f])"
    r"(?:[=<>&|+*/%^~#]|(?<=<)-|[\ufe0f\U0001f3fb-\U0001f3ff])*"
    r"|(?<=\w)--(?!\w)|(?<![\w-])--(?=\w)|::|(?<=\s)\?[?.](?=\s)|(?<!\w)[α-ωΑ-Ω](?!\w)"
    r"|(?<=\b\w )-(?= \w\b)|(?<=\d )-(?= \d)|(?<=\d)!(?= [a-z=])|(?<=\s)!(?=\w)|\[\]|\{\}|\(\)"
    r"|(?<=\b[A-Z])(?:-(?=[\s?.,]))"
    r"|(?:(?<=does )|(?<=is )|(?<=the )|(?<=a )|(?<=use ))[;:!?.,](?=[\s?])"
)
_PLAIN_PROSE = re.compile(r"(?:[A-Za-z0-9' ]++|\b[,.?](?!\S))*+")  # a quick test for no symbols
_OPERAND_BEFORE, _OPERAND_AFTER = re.compile(r"(\w+)( ?)$"), re.compile(r"( ?)(\w+)")
_NOT_SAID = re.compile(
    r"\b(?:sign|symbol|greek|small|capital|letter|commercial|indian|heavy|black"
    r"|white|music|chess|suit|face$|slice of|universal)\b"
)
# What people say, where Unicode's name is something else.
_ALSO_SAID = {
    "&": "and",
    "#": "hash, sharp, hashtag",
    "*": "times, multiplied by, star",
    "×": "times, multiplied by, by",
    "/": "divided by, per, or, slash",
    "÷": "divided by",
    "-": "minus",
    "+": "and",
    "%": "per cent, percentage",
    "=": "equal to, equal",
    "<": "under, below",
    ">": "more than, over, above",
    "≥": "at least",
    "≤": "at most",
    "^": "to the power of, caret",
    "~": "about, approximately",
    "±": "plus or minus",
    "≠": "not equal",
    "≈": "approximately equal, approximately, about",
    "|": "pipe",
    ".": "dot, period",
    "\\": "backslash",
    "→": "to",
    "++": "plus plus",
}
_TYPED_FOR = {">=": "≥", "<=": "≤", "!=": "≠", "->": "→", "+/": "±", "×": "*", "÷": "/"}
_EITHER_WAY_ROUND = frozenset("+ * & = == === ≠ !== && || | /".split())


class Symbol(NamedTuple):
    """A symbol or an operator, with the words on each side of it."""

    span: Span
    sign: str  # the same for ">=" and "≥"
    left: str
    right: str
    whole: Span  # with the words that are joined to it, as in "C++"


def symbols(text: Text) -> list[Symbol]:
    """The symbols of a text, other than the punctuation of prose."""
    if _PLAIN_PROSE.fullmatch(text.text):
        return []
    found = []
    for symbol in _SYMBOL.finditer(text.text):
        start, end = symbol.span()
        before = _OPERAND_BEFORE.search(text.text[max(start - 20, 0) : start])
        after = _OPERAND_AFTER.match(text.text, end)
        left, left_gap = before.groups() if before else ("", " ")
        right_gap, right = after.groups() if after else (" ", "")
        whole = Span(start - (0 if left_gap else len(left)), end + (0 if right_gap else len(right)))
        if left_gap != right_gap:  # it has one operand, as in "i++"
            left, right = ("", right) if left_gap else (left, "")
        sign = symbol[0].rstrip("\ufe0f")
        found.append(
            Symbol(Span(start, end), _TYPED_FOR.get(sign, sign), left.lower(), right.lower(), whole)
        )
    return found


def lacking(own: Sequence[Symbol], others: Sequence[Symbol]) -> list[Symbol]:
    """The symbols that the other text does not have."""
    signs = {symbol.sign for symbol in others}
    return [symbol for symbol in own if symbol.sign not in signs]


def named(own: Sequence[Symbol], text: Text, other: Text) -> Iterator[Respelling]:
    """Each symbol of `text` that the other text writes in words, with those words."""
    places: dict[str, list[Span]] = {}
    for symbol in own:
        written = symbol.span.of(text.text)
        if written not in places:
            names = _names(written if written in _ALSO_SAID else symbol.sign)
            here = Counter(name[0].lower() for name in names.finditer(text.text))
            there = list(names.finditer(other.text))
            counts = Counter(name[0].lower() for name in there)
            places[written] = [Span(*n.span()) for n in there if (counts - here)[n[0].lower()]]
        for span in places[written]:
            words = span.of(other.text)
            # Little words such as "and" are everywhere, so they must be in the symbol's place.
            if (
                len(words) > 5
                or _is_currency(written)
                or text.shares_neighbour(symbol.span, other, span)
            ):
                yield Respelling(symbol.span, words, span)
                break


def named_currencies(codes: Sequence[Initialism], other: Text) -> Iterator[Respelling]:
    """Each code such as EUR for which the other text has the currency's name, with that name."""
    for code in codes:
        sign = code.in_capitals and len(code.letters) == 3 and currency_words().get(code.letters)
        if sign and (name := _names(sign).search(other.text)):
            yield Respelling(code.span, name[0], Span(*name.span()))


def turned_round(
    own: Sequence[Symbol], others: Sequence[Symbol]
) -> Iterator[tuple[Symbol, Symbol]]:
    """Operators whose operands have changed sides: "i++" and "++i", or "a > b" and "b > a"."""
    ours = {(s.sign, s.left, s.right): s for s in own}
    theirs = {(s.sign, s.left, s.right): s for s in others}
    for (sign, left, right), symbol in ours.items():
        turned = theirs.get((sign, right, left))
        ordered = sign not in _EITHER_WAY_ROUND or (sign == "/" and len(left + right) == 2)
        alone = (sign, left, right) not in theirs and (sign, right, left) not in ours
        if turned and ordered and alone and not _is_currency(sign):
            yield symbol, turned


def bare_name(symbol: Symbol, other: Text) -> Span | None:
    """Where the other text has the name without the symbol that ends it: "C" for "C++"."""
    if symbol.sign not in ("+", "++", "#") or symbol.right or len(symbol.left) != 1:
        return None
    bare = re.search(
        rf"(?<!\S){re.escape(symbol.left)}(?=[\s?.,]|$)(?! plus| sharp)", other.text, re.I
    )
    return Span(*bare.span()) if bare and symbol.left.isalpha() else None


def _is_currency(sign: str) -> bool:
    return len(sign) == 1 and unicodedata.category(sign) == "Sc"


@lru_cache(maxsize=1_000)
def _names(sign: str) -> re.Pattern[str]:
    """Matches the words for a symbol: its name in Unicode, and a currency's code in CLDR."""
    names = _ALSO_SAID[sign].split(", ") if sign in _ALSO_SAID else []
    if len(sign) == 1:
        names.append(_spoken(sign))
    elif re.fullmatch(_FLAG, sign):
        names.append(_country(sign))
    if _is_currency(sign):
        names += [code for code, symbol in currency_symbols().items() if symbol == sign]
    patterns = [name.replace(" ", "[ -]?") for name in sorted(names, key=len, reverse=True) if name]
    return re.compile(rf"\b(?:{'|'.join(patterns) or '(?!)'})s?(?: sign| symbol| emoji)?\b", re.I)


def _country(flag: str) -> str:
    """A flag is written as the two letters of its country's code."""
    from babel import Locale

    code = "".join(unicodedata.name(letter)[-1] for letter in flag)
    return str(Locale("en").territories.get(code, "")).partition(" (")[0]


def _spoken(sign: str) -> str:
    return " ".join(_NOT_SAID.sub("", unicodedata.name(sign, "").lower()).replace("-", " ").split())


@cache
def currency_symbols() -> dict[str, str]:
    """The symbol for each currency that has one of its own in English: "$" for USD."""
    from babel import Locale

    return {code: sign for code, sign in Locale("en").currency_symbols.items() if len(sign) == 1}


@cache
def currency_words() -> dict[str, str]:
    """The symbol for each currency's code and name, in small letters: "€" for eur and euros."""
    words = {code.lower(): sign for code, sign in currency_symbols().items() if code != "PHP"}
    for sign in currency_symbols().values():
        words |= {_spoken(sign): sign, _spoken(sign) + "s": sign}
    return words | {"rs": "₹", "bucks": "$", "quid": "£"}
