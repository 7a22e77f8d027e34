"""Two texts in one spelling, with what they write in two ways and what they write differently."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, TypeVar

from dqi_core.frames.parse import Span
from dqi_core.matching.reading import initials, quantities, spelling, symbols
from dqi_core.matching.reading.deciding import deciding_texts
from dqi_core.matching.reading.plain import Plain
from dqi_core.matching.reading.quantities import Quantity
from dqi_core.matching.reading.words import FUNCTION_WORDS, WORD, Respelling, Text
from dqi_core.matching.wordnet import related_words

ConflictKind = Literal["quantity", "symbol", "initialism"]
_Found = Quantity | symbols.Symbol | initials.Initialism
_Thing = TypeVar("_Thing", bound=_Found)
_MOST = 40  # things of one kind that are compared, each with each; a table of figures has more


class Conflict(NamedTuple):
    """Something that the two texts certainly write differently, in corresponding places."""

    kind: ConflictKind
    spans: tuple[Span, Span]  # in the stored texts
    texts: tuple[str, str]

    def swapped(self) -> "Conflict":
        """The same conflict, with the second text first."""
        return Conflict(self.kind, self.spans[::-1], self.texts[::-1])


@dataclass(frozen=True, slots=True)
class PairReading:
    """How a pair is read. Each field of two has the first text's, then the second's.

    All spans are in the stored texts.
    """

    spans: tuple[tuple[Span, ...], tuple[Span, ...]]  # what decides
    texts: tuple[Plain, Plain]  # that text, respelled
    respellings: tuple[tuple[Respelling, ...], tuple[Respelling, ...]]
    conflicts: tuple[Conflict, ...]

    def swapped(self) -> "PairReading":
        """The same reading, with the second text first."""
        turned = tuple(conflict.swapped() for conflict in self.conflicts)
        return PairReading(self.spans[::-1], self.texts[::-1], self.respellings[::-1], turned)


def as_read(first: str, second: str) -> tuple[str, str]:
    """The deciding text of each, with one spelling for whatever the two write in two ways."""
    a, b = read_pair(first, second).texts
    return a.text, b.text


def conflicts(first: str, second: str) -> tuple[Conflict, ...]:
    """The unequal quantities, symbols and initialisms that stand in each other's place."""
    return read_pair(first, second).conflicts


@lru_cache(maxsize=1_300)  # both models and the stored facts ask for one chunk of pairs
def read_pair(first: str, second: str) -> PairReading:
    """All that is known of a pair from its text alone."""
    if first > second:
        return read_pair(second, first).swapped()
    (a, a_spans), (b, b_spans) = deciding_texts(first, second)
    a, b = a._replace(text=_recased(a.text, b.text)), b._replace(text=_recased(b.text, a.text))
    pair = _Pair(Text(a.text), Text(b.text))
    if a.text != b.text:
        pair.compare()
    return PairReading(
        spans=(a_spans, b_spans),
        texts=(_respelled(a, pair.respellings[0]), _respelled(b, pair.respellings[1])),
        respellings=(_stored(pair.respellings[0], a, b), _stored(pair.respellings[1], b, a)),
        conflicts=tuple(
            Conflict(
                kind,
                (a.stored(x.start, x.end), b.stored(y.start, y.end)),
                (x.of(a.text), y.of(b.text)),
            )
            for kind, x, y in pair.conflicts
        ),
    )


class _Pair:
    """Finds the respellings and conflicts of two plain texts. Each character has one at most."""

    def __init__(self, first: Text, second: Text) -> None:
        self.texts = first, second
        self.respellings: tuple[list[Respelling], list[Respelling]] = [], []
        self.conflicts: list[tuple[ConflictKind, Span, Span]] = []
        self._settled: tuple[set[int], set[int]] = set(), set()

    def compare(self) -> None:
        a, b = self.texts
        if quantities.may_differ(a, b):
            self._compare_quantities()
        shorts = initials.initialisms(a, b), initials.initialisms(b, a)
        self._respell(0, initials.expansions(shorts[0][:_MOST], a, b))
        self._respell(1, initials.expansions(shorts[1][:_MOST], b, a))
        self._compare_symbols()
        self._respell(0, symbols.named_currencies(shorts[0], b))
        self._respell(1, symbols.named_currencies(shorts[1], a))
        self._respell(0, spelling.respellings(a, b))
        self._respell(1, spelling.respellings(b, a))
        first, second = ([short for short in side if short.in_capitals] for side in shorts)
        self._respell(0, initials.other_names(self._open(0, first), a, b))
        self._respell(1, initials.other_names(self._open(1, second), b, a))
        self._oppose("initialism", first, second, self._are_other_initials)

    def _compare_quantities(self) -> None:
        found = [quantities.quantities(text) for text in self.texts]
        written = [
            [q.span.of(text.text).lower() for q in side]
            for side, text in zip(found, self.texts, strict=True)
        ]
        shared = set(written[0]) & set(written[1])
        first, second = (
            [q for q, text in zip(side, texts, strict=True) if text not in shared][:_MOST]
            for side, texts in zip(found, written, strict=True)
        )
        for x in first:
            for y in second:
                if quantities.are_equal(x, y):
                    self._spell_alike(x.span, y.span)
                elif x.number and y.number and _is_one_number(x, y):
                    self._spell_alike(x.number, y.number)
        distinct = [
            dict(zip(*side, strict=True)).values() for side in zip(written, found, strict=True)
        ]
        first, second = (
            [x for x in own if not _is_among(x, text, others)]
            for own, text, others in zip((first, second), self.texts, distinct[::-1], strict=True)
        )
        self._oppose("quantity", first, second, self._correspond)

    def _correspond(self, x: Quantity, y: Quantity) -> bool:
        if (x.vague or y.vague) and "time" not in (x.kind, y.kind):
            return x.kind == y.kind and self._in_one_place(x.span, y.span)
        kinds = [{m.kind for m in q.meanings} or {q.kind} for q in (x, y)]
        return bool(kinds[0] & kinds[1] - {"number"}) or self._in_one_place(x.span, y.span)

    def _compare_symbols(self) -> None:
        a, b = self.texts
        found = symbols.symbols(a), symbols.symbols(b)
        first, second = symbols.lacking(*found), symbols.lacking(*found[::-1])
        self._respell(0, symbols.named(first[:_MOST], a, b))
        self._respell(1, symbols.named(second[:_MOST], b, a))
        for x in found[0][:_MOST]:
            for y in found[1][:_MOST]:
                if x.sign == y.sign and x.span.of(a.text) != y.span.of(b.text):
                    self._spell_alike(x.span, y.span)
        turned = symbols.turned_round(self._open(0, found[0]), self._open(1, found[1]))
        self.conflicts += [("symbol", x.whole, y.whole) for x, y in turned]
        self._oppose("symbol", first, second, lambda x, y: self._in_one_place(x.span, y.span))
        for side, lone in enumerate((first, second)):
            for symbol in self._open(side, lone):
                if bare := symbols.bare_name(symbol, self.texts[1 - side]):
                    spans = (bare, symbol.whole) if side else (symbol.whole, bare)
                    self.conflicts.append(("symbol", *spans))

    def _are_other_initials(self, x: initials.Initialism, y: initials.Initialism) -> bool:
        """ "US" and "USA" may be one thing."""
        shorter, longer = sorted((x.letters, y.letters), key=len)
        is_short_form = shorter.isalpha() and longer.startswith(shorter)
        if is_short_form or not self._in_one_place(x.span, y.span):
            return False
        return y.letters not in related_words(x.letters, "synonyms")  # as ECG and EKG are

    def _in_one_place(self, x: Span, y: Span) -> bool:
        return self.texts[0].shares_neighbour(x, self.texts[1], y)

    def _spell_alike(self, x: Span, y: Span) -> None:
        """Write both in digits if either is, and else in the shorter way."""
        first, second = x.of(self.texts[0].text), y.of(self.texts[1].text)
        better = min(first, second, key=lambda text: (not re.search(r"\d", text), len(text), text))
        if first != second:
            side, span, twin = (1, y, x) if better == first else (0, x, y)
            self._respell(side, [Respelling(span, better, twin)])

    def _respell(self, side: int, respellings: Iterable[Respelling]) -> None:
        for respelling in respellings:
            if self._settled[side].isdisjoint(_characters(respelling.span)):
                self.respellings[side].append(respelling)
                self._settled[side].update(_characters(respelling.span))
                if respelling.twin:
                    self._settled[1 - side].update(_characters(respelling.twin))

    def _oppose(
        self,
        kind: ConflictKind,
        first: Sequence[_Thing],
        second: Sequence[_Thing],
        correspond: Callable[[_Thing, _Thing], bool],
    ) -> None:
        """Record a conflict between each thing and the first that corresponds to it."""
        others = self._open(1, second)
        for x in self._open(0, first):
            for y in others:
                if correspond(x, y):
                    others.remove(y)
                    self.conflicts.append((kind, *self._what_differs(x, y)))
                    self._settled[0].update(_characters(x.span))
                    self._settled[1].update(_characters(y.span))
                    break

    def _what_differs(self, x: _Found, y: _Found) -> tuple[Span, Span]:
        """A symbol with the name that it is part of, and a number without a unit that both have."""
        if isinstance(x, symbols.Symbol) and isinstance(y, symbols.Symbol):
            return x.whole, y.whole
        if isinstance(x, Quantity) and isinstance(y, Quantity) and x.number and y.number:
            a, b = (text.text for text in self.texts)
            units: tuple[str, str] = (
                x.span.of(a).replace(x.number.of(a), ""),
                y.span.of(b).replace(y.number.of(b), ""),
            )
            if units[0] == units[1]:
                return x.number, y.number
        return x.span, y.span

    def _open(self, side: int, things: Sequence[_Thing]) -> list[_Thing]:
        settled = self._settled[side]
        return [thing for thing in things if settled.isdisjoint(_characters(thing.span))][:_MOST]


def _is_one_number(x: Quantity, y: Quantity) -> bool:
    """As in "twelve" and "12 months", where only one has a unit."""
    return (x.kind, x.value) == (y.kind, y.value) and not (x.meanings and y.meanings)


def _is_among(x: Quantity, text: Text, others: Collection[Quantity]) -> bool:
    """Whether the other text may well have this quantity, in some form."""
    agrees = any(quantities.are_equal(x, y) or quantities.may_be_equal(x, y) for y in others)
    return agrees or quantities.is_spelled_out(x, text, others)


def _characters(span: Span) -> range:
    return range(span.start, span.end)


def _recased(text: str, other: str) -> str:
    """A text all in capitals or all in small letters takes its capitals from the other text."""
    if _is_shouted(text):
        text = "".join(c.lower() if len(c.lower()) == 1 else c for c in text)
    if not text.islower() or _is_shouted(other):
        return text
    words = WORD.findall(other)
    cased = {word.lower(): word for word in words[1:] if word.lower() not in FUNCTION_WORDS}
    cased |= {word.lower(): word for word in words if word.partition("'")[0] == "I"}
    opening = {word.lower(): word for word in words[:1]}

    def recase(word: re.Match[str]) -> str:
        written = (cased if word.start() else opening).get(word[0], word[0])
        return written if len(written) == len(word[0]) else word[0]

    return WORD.sub(recase, text)


def _is_shouted(text: str) -> bool:
    """ "AWS VPC DNS" is in capitals, but not shouted."""
    return text.isupper() and any(
        len(word) > 4 or word in FUNCTION_WORDS for word in WORD.findall(text.lower())
    )


def _respelled(text: Plain, respellings: Iterable[Respelling]) -> Plain:
    replacements = []
    for span, better, _ in sorted(respellings, key=lambda respelling: respelling.span):
        # A word that replaces a symbol needs spaces: "R&D" is not "RandD".
        before = text.text[span.start - 1 : span.start].isalnum() and better[0].isalnum()
        after = text.text[span.end : span.end + 1].isalnum() and better[-1].isalnum()
        replacements.append((span, f"{' ' if before else ''}{better}{' ' if after else ''}"))
    return text.replaced(replacements)


def _stored(respellings: Iterable[Respelling], own: Plain, other: Plain) -> tuple[Respelling, ...]:
    return tuple(
        Respelling(
            own.stored(span.start, span.end), text, twin and other.stored(twin.start, twin.end)
        )
        for span, text, twin in respellings
    )
