"""Cutting a text into sentences and lines, and telling what each is there for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

from dqi_core.frames.parse import Span
from dqi_core.matching.reading import formulas
from dqi_core.matching.reading.words import FUNCTION_WORDS, WORD

_RUN_ON = 16  # words before a question that starts in the middle of a sentence
_SIGNATURE_LINE = 12  # words
_FIELD_VALUE = 6  # words in a name, a version or the like

_ABBREVIATIONS = "mr mrs ms dr prof st vs approx e.g i.e a.m p.m u.s u.k rs fig".split()
_NO_ABBREVIATION = "".join(rf"(?<!\b{re.escape(short)})" for short in _ABBREVIATIONS)
# A line that goes on in small letters after a word was only wrapped.
_END = re.compile(
    rf"""(?:(?<=\w)[?!]|[)"' ]\?|(?=\.)(?i:{_NO_ABBREVIATION})\.)[?!.]{{0,9}}[)"'*]{{0,3}}(?=\s)"""
    r"|(?<=[a-z]{2})[?!](?=[A-Z][a-z ])|(?<!\w)\n|\n(?![a-z])"
)
_LABEL = re.compile(r"[-*_ ]{0,4}(?:[^\W\d][\w'/()-]* ?){1,6}?[*_]{0,2}:[*_]{0,2}(?=\s|$)")
_HEADING = re.compile(r"#{1,6} .{1,70}|\*\*.{1,70}\*\*:?|<!--.*-->|[-*] \[[ xX]\] .*")
_CLAUSE_END = re.compile(r"[,;:](?=\s)|\s[-–—]+(?=\s)|\s(?=(?:but|because|however)\b)")
# Words, and the symbols and inner marks that change what they say, as in "-5", "3.1" and "i++".
TOKEN = re.compile(r"""\w+(?:['.:]\w+)*|-(?=\w)(?<!\w-)|!=|[^\w\s.,;:!?'"()–—-]""")


class Purpose(Enum):
    """What a sentence is there for."""

    ASKS = auto()
    TELLS = auto()
    PLEASANTRY = auto()  # or a standing instruction to an assistant
    FORMULA = auto()  # a greeting, a signature, a form's label, or a particular such as a name


@dataclass
class Sentence:
    """A sentence, a line, a form's label, or one clause of a sentence that has a pleasantry."""

    span: Span
    text: str
    tokens: tuple[str, ...]  # in small letters: two sentences with the same tokens are the same
    purpose: Purpose

    @property
    def matters(self) -> bool:
        return self.purpose in (Purpose.ASKS, Purpose.TELLS)

    @cached_property
    def topics(self) -> set[str]:
        """The stems of its content words."""
        return {_stem(word) for word in _content(self.text)}

    @property
    def has_substance(self) -> bool:
        """Whether it has a content word that pleasantries do not."""
        return not formulas.POLITE_WORDS.issuperset(_content(self.text))


def sentences(text: str) -> list[Sentence]:
    """The sentences of a plain text. Together they hold all of it but white space."""
    whole = _cut(text, Span(0, len(text)), [end.end() for end in _END.finditer(text)])
    labels = [_label(text, span) for span in whole]
    is_form = sum(label is not None for label in labels) >= 3
    found: list[Sentence] = []
    for span, label in zip(whole, labels, strict=True):
        if label and (is_form or formulas.SPEAKER.fullmatch(label.of(text))):
            found.append(_sentence(text, label, Purpose.FORMULA))
            span = Span(label.end, span.end)
        found += _clauses(text, span)
    _mark_particulars(found)
    _mark_signature(found)
    return found


def _cut(text: str, span: Span, cuts: list[int]) -> list[Span]:
    """The pieces of a span, without the white space around them."""
    pieces = []
    for start, end in pairwise([span.start, *sorted(cuts), span.end]):
        if stripped := text[start:end].strip():
            first = text.index(stripped, start)
            pieces.append(Span(first, first + len(stripped)))
    return pieces


def _label(text: str, span: Span) -> Span | None:
    """The heading that the span is, or the label with which it starts."""
    if _HEADING.fullmatch(text, span.start, span.end):
        return span
    if ":" not in text[span.start : span.start + 50]:
        return None
    label = _LABEL.match(text, span.start, min(span.end, span.start + 60))
    return Span(*label.span()) if label else None


def _clauses(text: str, span: Span) -> Iterator[Sentence]:
    """A sentence, cut so that a greeting or a pleasantry stands apart from what else it says."""
    if greeting := formulas.GREETING.match(text, span.start, span.end):
        yield from (
            _sentence(text, part, Purpose.FORMULA)
            for part in _cut(text, Span(span.start, greeting.end()), [])
        )
        span = Span(greeting.end(), span.end)
    for part in _cut(text, span, _late_questions(text, span)):
        polite = bool(formulas.PLEASANTRY.search(part.of(text).lower()))
        ends = _CLAUSE_END.finditer(text, part.start, part.end) if polite else ()
        for clause in _cut(text, part, [end.end() for end in ends]):
            yield _sentence(text, clause, _purpose(clause.of(text), polite))


def _late_questions(text: str, span: Span) -> list[int]:
    """Where a question starts after a long run of words with no full stop."""
    cuts = [span.start]
    if text.count(" ", span.start, span.end) > _RUN_ON // 2:
        for question in formulas.QUESTION.finditer(text, span.start, span.end):
            before = text[cuts[-1] : question.start()].lower()
            least = _RUN_ON // 2 if formulas.PLEASANTRY.search(before[-200:]) else _RUN_ON
            if before.count(" ") >= least and not before.endswith((" and ", " or ")):
                cuts.append(question.start())
    return cuts[1:]


def _purpose(clause: str, in_polite_sentence: bool) -> Purpose:
    lower = clause.lower()
    asks = bool("?" in lower[-4:] or formulas.QUESTION.match(lower))
    if formulas.SIGN_OFF.fullmatch(lower):
        return Purpose.FORMULA
    if not asks and formulas.INSTRUCTION.match(lower):
        return Purpose.PLEASANTRY
    if in_polite_sentence:
        content = _content(lower)
        substance = sum(word not in formulas.POLITE_WORDS for word in content)
        if formulas.PLEASANTRY.search(lower):
            if substance <= (0 if asks else max(1, len(content) // 3)):
                return Purpose.PLEASANTRY
        elif not substance and not asks:
            return Purpose.PLEASANTRY
    return Purpose.ASKS if asks or formulas.REQUEST.search(lower) else Purpose.TELLS


def _mark_particulars(found: list[Sentence]) -> None:
    """A form's name, date or version says who wrote, and not what they ask."""
    for label, value in pairwise(found):
        short = value.purpose is Purpose.TELLS and len(value.text.split()) <= _FIELD_VALUE
        is_label = label.purpose is Purpose.FORMULA
        if short and is_label and formulas.PARTICULAR.fullmatch(" ".join(WORD.findall(label.text))):
            value.purpose = Purpose.FORMULA


def _mark_signature(found: list[Sentence]) -> None:
    """A name, an address or a footer follows a sign-off, though more may be said after thanks."""
    has_message, sign_off = False, ""
    for sentence in found:
        if has_message and formulas.SIGN_OFF.fullmatch(sentence.text.lower()):
            sign_off = sentence.text.lower()
        elif sign_off and sentence.purpose is Purpose.TELLS and _is_signature(sentence, sign_off):
            sentence.purpose = Purpose.FORMULA
        elif sentence.matters:
            has_message, sign_off = True, ""


def _is_signature(sentence: Sentence, sign_off: str) -> bool:
    if sentence.tokens[:1] in (("ps",), ("p.s",), ("edit",), ("update",)):
        return False
    if re.search("regards|wishes|sincerely|faithfully|sent from|^--$", sign_off):
        return True
    words = sentence.text.split()
    small = [word for word in words if word.isalpha() and word.islower()]
    return len(words) <= _SIGNATURE_LINE and (len(words) == 1 or 2 * len(small) < len(words))


def _sentence(text: str, span: Span, purpose: Purpose) -> Sentence:
    written = span.of(text)
    return Sentence(
        span, written, tuple(token.lower() for token in TOKEN.findall(written)), purpose
    )


def _content(text: str) -> list[str]:
    return [word for word in WORD.findall(text.lower()) if word not in FUNCTION_WORDS]


def _stem(word: str) -> str:
    """Crude, but enough to tell that two sentences are about the same thing."""
    return word.removesuffix("s").removesuffix("ing").removesuffix("ed").removesuffix("e")[:8]
