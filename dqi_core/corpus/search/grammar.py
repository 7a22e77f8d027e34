"""Reading a query, and saying what is wrong with one that cannot be read."""

import re
from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from functools import cache, lru_cache

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from dqi_core.base.errors import DqiError
from dqi_core.corpus.search.query import (
    Against,
    Evokes,
    Joined,
    Lemma,
    Not,
    Property,
    Query,
    Term,
    Within,
    Words,
    terms_of,
)
from dqi_core.frames.lexicon import ENTITY_TYPES, bundled_lexicon
from dqi_core.frames.parse import NULLS
from dqi_core.frames.tokens import fold
from dqi_core.matching.facts import PAIR_PROPERTIES, SUFFIXES, TARGET_PROPERTIES

MOST_CHARACTERS, MOST_TERMS = 500, 40

# Each example with what it finds. The page shows them beside the box.
EXAMPLES = {
    '"make money" not online': "A phrase, without a word",
    "lemma:buy vs lemma:sell": "Any form of buy in one question, and of sell in the other",
    "Commerce_buy.Goods~home": "A role with a word in its filler",
    "Getting+": "A frame or its descendants, such as Commerce_buy",
    "both(Education_teaching)": "A frame in both questions",
    "first(Commerce_buy) second(not Commerce_buy)": "A frame in question 1 and not in question 2",
    "Commerce_buy.Seller=INI": "A role that a person marked as not expressed, or null:any",
    "voice:passive": "A passive verb",
    "origin:guess": "A frame that the parser guessed, for a verb that no lexicon lists",
    "Education_teaching[pos:noun]": "A frame whose target is a noun",
    "roles:crossed": "A filler that has another role in the other question",
}

_GRAMMAR = r"""
?start: any
?any: all (_OR all)*
?all: against (_AND? against)*
?against: negated (_VS negated)?
?negated: _NOT negated -> negation
    | group
?group: leaf
    | leaf "[" any "]" -> target
    | "(" any ")"
    | _EITHER any ")" -> either
    | _BOTH any ")" -> both
    | _FIRST any ")" -> first
    | _SECOND any ")" -> second
?leaf: TERM ("~" (TERM | PHRASE))? -> term
    | PHRASE -> phrase

_AND.2: /and(?![^\s()"“])/i
_OR.2: /or(?![^\s()"“])/i
_NOT.2: /not(?![^\s()"“])/i
_VS.2: /vs(?![^\s()"“])/i
_EITHER.2: /either\s*\(/i
_BOTH.2: /both\s*\(/i
_FIRST.2: /(first|q1)\(/i
_SECOND.2: /(second|q2)\(/i
PHRASE: /["“][^"“”]*["”]/
TERM: /[^\s()\[\]"“”~]+/
%ignore /\s+/
"""
_OPERATORS = ("and", "or", "not", "vs")

_PROPERTIES = TARGET_PROPERTIES | PAIR_PROPERTIES
_FIELD = re.compile(r"([A-Za-z]+):(.*)")
_UNIT = re.compile(rf"(.+)\.({'|'.join(SUFFIXES.values())})")
_FRAME = re.compile(r"([\w-]+)(\+?)(?:\.([\w-]+))?")
_UNEXPRESSED = re.compile(r"(.+)=(\w+)")
_NULLS = (*NULLS, "any")
_AS_TEXT = "To search for it as text, put it in quotation marks."


@v_args(inline=True)
class _Builder(Transformer[Token, Query]):
    """Lark calls the method that is named after each rule."""

    def any(self, *parts: Query) -> Query:
        return Joined("or", parts)

    def all(self, *parts: Query) -> Query:
        return Joined("and", parts)

    def against(self, left: Query, right: Query) -> Query:
        return Against(left, right)

    def negation(self, part: Query) -> Query:
        return Not(part)

    def target(self, head: Query, condition: Query) -> Query:
        return Within("target", Joined("and", (head, condition)))

    def either(self, part: Query) -> Query:
        return Within("either", part)

    def both(self, part: Query) -> Query:
        return Within("both", part)

    def first(self, part: Query) -> Query:
        return Within("first", part)

    def second(self, part: Query) -> Query:
        return Within("second", part)

    def term(self, name: Token, filler: Token | None = None) -> Query:
        return _read_term(str(name), name.start_pos or 0, _unquoted(filler) if filler else "")

    def phrase(self, phrase: Token) -> Query:
        return Words(_unquoted(phrase))


@lru_cache(maxsize=256)
def read_query(text: str) -> Query:
    """The query as a tree. A mistake raises `QueryError`, which says where it is."""
    if len(text) > MOST_CHARACTERS:
        raise QueryError(f"a query may have {MOST_CHARACTERS} characters. Shorten it.", len(text))
    if not text.strip():
        raise QueryError("it is empty. Give a word, or a frame such as Commerce_buy.", 0)
    if odd := [place for place, c in enumerate(text) if "\ud800" <= c <= "\udfff"]:
        raise QueryError("this is not valid Unicode. Give the query as UTF-8.", odd[0])
    if text.strip().lower() in _OPERATORS:  # alone, it can only be the word
        return Words(text.strip())
    try:
        query: Query = _parser().parse(text)  # type: ignore[assignment]
    except UnexpectedCharacters as error:
        raise QueryError("this quotation mark has no partner.", error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        raise _out_of_place(error, text) from None
    if len(list(terms_of(query))) > MOST_TERMS:
        raise QueryError(f"a query may have {MOST_TERMS} terms. Leave some out.", len(text))
    return query


@cache
def _parser() -> Lark:
    # The contextual lexer would take a misplaced "or" for a word, and say nothing.
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())


def _unquoted(token: Token) -> str:
    words = (token[1:-1] if token.type == "PHRASE" else token).split()
    if not words:
        raise QueryError("there is nothing between these quotation marks.", token.start_pos or 0)
    return " ".join(words)


class QueryError(DqiError):
    """A mistake in a query. `position` counts the characters before it."""

    def __init__(self, fault: str, position: int) -> None:
        super().__init__(f"At character {position + 1} of the query: {fault}")
        self.position = position


def _out_of_place(error: UnexpectedToken, text: str) -> QueryError:
    if error.token.type != "$END":
        fault = f"“{error.token}” cannot stand here. To search for it, put it in quotation marks."
        return QueryError(fault, error.token.start_pos or 0)
    accepts = error.accepts or error.expected
    lacking = "“)”" if "RPAR" in accepts else "“]”" if "RSQB" in accepts else "a term"
    return QueryError(f"it ends too soon, and needs {lacking} here.", len(text.rstrip()))


def _read_term(text: str, position: int, filler: str = "") -> Term:
    """`filler` is what followed a ~, and `position` is where the term begins in the query."""
    term = _term(text, position, has_filler=bool(filler))
    if not filler:
        return term
    if not (isinstance(term, Evokes) and term.role):
        fault = "only a role can have a filler after ~, as in Commerce_buy.Goods~car."
        raise QueryError(fault, position + len(text))
    return Evokes(term.frame, term.descendants, term.role, filler)


def frames_named_like(word: str) -> list[str]:
    """The frames that a capitalised word, which was read as a word, may have been meant as."""
    return _nearest(word, _frames(), cutoff=0.8) if word[:1].isupper() else []


def _term(text: str, position: int, *, has_filler: bool) -> Term:
    if (found := _UNEXPRESSED.fullmatch(text)) and not has_filler:
        term = _term(found[1], position, has_filler=False)
        if isinstance(term, Evokes) and term.role:
            null = _known("kind of null instantiation", found[2], _NULLS, position + found.start(2))
            return replace(term, null=null)
    if found := _FIELD.fullmatch(text):
        return _with_field(found[1].lower(), found[2], position)
    if found := _UNIT.fullmatch(text):
        return Lemma(fold(found[1]), found[2])
    if found := _FRAME.fullmatch(text):
        name = found[1]
        if has_filler and name == text and name.lower() in map(str.lower, roles_of("")):
            return Evokes("", role=_known("role", name, roles_of(""), position))
        compound = "_" in name.strip("_") and (name[0].isupper() or _nearest(name, _frames(), 0.8))
        if name in _frames() or compound or has_filler or (found[3] or "") in roles_of(""):
            return _frame(text, position)
    return Words(text)


def _with_field(field: str, value: str, position: int) -> Term:
    if field not in (*_PROPERTIES, "lemma", "frame", "role", "null"):
        names = ["lemma:", "frame:", "role:", *_every_property()]
        nearest = _nearest(f"{field}:{value}", names) or _nearest(f"{field}:", names[:3])
        fields = ", ".join(f"{name}:" for name in ("lemma", "frame", "role", "null", *_PROPERTIES))
        advice = _suggesting(nearest) or f"The fields are {fields}."
        raise QueryError(f"there is no field “{field}:”. {advice} {_AS_TEXT}", position)
    position += len(field) + 1
    if not value:
        raise QueryError(f"“{field}:” needs one word after it, with no space between.", position)
    if field == "lemma":
        unit = _UNIT.fullmatch(value)
        return Lemma(fold(unit[1]), unit[2]) if unit else Lemma(fold(value))
    if field == "frame":
        return _frame(value, position)
    if field == "null" and value in roles_of(""):
        return Evokes("", role=value, null="any")
    if field == "null":
        return Evokes("", null=_known("kind of null instantiation", value, _NULLS, position))
    if field == "role":
        if value in _PROPERTIES["roles"]:
            raise QueryError(f"“{value}” is no role. Did you mean roles:{value}?", position)
        return Evokes("", role=_known("role", value, roles_of(""), position))
    if field == "pos":
        value = next((name for name, suffix in SUFFIXES.items() if suffix == value), value)
    if value.lower() not in _PROPERTIES[field]:
        values = ", ".join(_PROPERTIES[field])
        raise QueryError(f"{field} cannot be “{value}”. Choose from: {values}.", position)
    return Property(field, value.lower())


def _frame(text: str, position: int) -> Evokes:
    name, dot, role = text.partition(".")
    frame = _known("frame", name.removesuffix("+"), _frames(), position)
    if dot:
        role = _known(f"role of {frame}", role, roles_of(frame), position + len(name) + 1)
    return Evokes(frame, name.endswith("+"), role)


def _known(what: str, name: str, names: Iterable[str], position: int) -> str:
    """The name in FrameNet's own letter case."""
    names = list(names)
    if found := [n for n in names if n == name] or [n for n in names if n.lower() == name.lower()]:
        return found[0]
    few = f"Choose from: {', '.join(names)}." if 0 < len(names) <= 40 else _AS_TEXT
    advice = _suggesting(_nearest(name, names)) or few
    raise QueryError(f"there is no {what} named “{name}”. {advice}", position)


def _nearest(name: str, names: Iterable[str], cutoff: float = 0.6) -> list[str]:
    lowered = {known.lower(): known for known in names}
    return [lowered[near] for near in get_close_matches(name.lower(), lowered, 3, cutoff)]


def _suggesting(names: list[str]) -> str:
    return f"Did you mean {' or '.join(names)}?" if names else ""


def _every_property() -> list[str]:
    return [f"{field}:{value}" for field, values in _PROPERTIES.items() for value in values]


@cache
def _frames() -> tuple[str, ...]:
    return (*bundled_lexicon().frames, *ENTITY_TYPES)


@cache
def roles_of(frame: str) -> tuple[str, ...]:
    """The roles of one frame or, with no name, of them all."""
    entries = (e for name, e in bundled_lexicon().frames.items() if frame in ("", name))
    return tuple(dict.fromkeys(role for entry in entries for role in entry.elements))
