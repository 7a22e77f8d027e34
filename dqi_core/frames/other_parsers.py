"""Other parsers' formats: reading SEMAFOR's and open-sesame's output, and writing CoNLL."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from pydantic import BaseModel, Field

from dqi_core.base.errors import DqiError
from dqi_core.frames.formats import checked, from_json, read_json_lines, remainder, with_remainder
from dqi_core.frames.full_text import read_full_text
from dqi_core.frames.lexical_units import unit_of
from dqi_core.frames.parse import Element, Frame, Origin, Parse, Span

_TREEBANK = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_TREEBANK |= {"``": '"', "''": '"'}
_WORD, _SENTENCE, _FEATURES, _UNIT, _FRAME, _ROLE = 1, 6, 7, 12, 13, 14  # open-sesame's columns
_NEXT_VALUE = re.compile(r"[^\s,\[\]]")

_EMPTY = "_"
_ORIGINS: dict[str, Origin] = {"origin=workbench": "workbench", "origin=guess": "guess"}
_Word = tuple[Span, int]  # a word of the file, and the number of the parse's token that it is in


class _Labelled(BaseModel):
    """A target or a role in SEMAFOR's output, with its spans of tokens."""

    name: str
    spans: list[Span]


class _Answer(BaseModel):
    """One of SEMAFOR's ranked analyses of a frame's roles."""

    rank: int
    elements: list[_Labelled] = Field(alias="frameElements")


class _SemaforFrame(BaseModel):
    """One frame in SEMAFOR's output."""

    target: _Labelled
    answers: list[_Answer] = Field([], alias="annotationSets")


class _SemaforSentence(BaseModel):
    """One line of SEMAFOR's output."""

    tokens: list[str]
    frames: list[_SemaforFrame]


def read_semafor(lines: Iterable[str]) -> list[Parse]:
    """A sentence a line, as SEMAFOR writes them, or indented, or all in one list."""
    return read_json_lines(_one_a_line(list(lines)), _semafor_sentence, expected="SEMAFOR's JSON")


def _one_a_line(lines: list[str]) -> list[str]:
    """Each JSON object on the line where it starts. What is not valid is left to be reported."""
    text, found, line, end = "\n".join(lines), [""] * len(lines), 0, 0
    decoder, previous = json.JSONDecoder(), 0
    while start := _NEXT_VALUE.search(text, end):
        line += text.count("\n", previous, previous := start.start())
        try:
            _, end = decoder.raw_decode(text, previous)
        except (ValueError, RecursionError):
            return found[:line] + lines[line:]
        sentence = text[previous:end]
        if found[line]:
            found.append(sentence)
        else:
            found[line] = sentence
    return found


def _semafor_sentence(line: str) -> Parse:
    sentence = _SemaforSentence.model_validate_json(line)
    frames = [
        Frame(
            frame.target.name,
            tuple(frame.target.spans),
            tuple(
                Element(span.start, span.end, element.name)
                for answer in frame.answers
                if answer.rank == 0
                for element in answer.elements
                for span in element.spans
            ),
        )
        for frame in sentence.frames
    ]
    return _in_characters(_unescaped(sentence.tokens), frames, "SEMAFOR")


def read_open_sesame(lines: Iterable[str]) -> list[Parse]:
    """A sentence comes once for each of its frames."""
    sentences: dict[tuple[str, tuple[str, ...]], list[Frame]] = {}
    remainders = {}
    for rows in _blocks(lines):
        key = rows[0][_SENTENCE], tuple(row[_WORD] for row in rows)
        frames = sentences.setdefault(key, [])
        if rest := "".join(rows[0][_FEATURES].partition("{")[1:]):  # the file is one of ours
            remainders[key] = rest
        if target := [word for word, row in enumerate(rows) if row[_FRAME] != "_"]:
            head = rows[target[0]]
            spans = tuple(Span(word, word + 1) for word in target)
            unit = None if head[_UNIT] == "_" else head[_UNIT]
            origin = _ORIGINS.get(head[_FEATURES].partition("|")[0], "framenet")
            frames.append(
                Frame(head[_FRAME], spans, _roles(rows), lexical_unit=unit, origin=origin)
            )
    return [_sentence(*key, found, remainders.get(key)) for key, found in sentences.items()]


def _sentence(number: str, words: Sequence[str], frames: list[Frame], rest: str | None) -> Parse:
    if rest is None:
        return _in_characters(_unescaped(words), frames, "open-sesame")
    try:
        return with_remainder(_in_characters(words, frames, "open-sesame"), from_json(rest))
    except ValueError as error:
        raise DqiError(
            f"Column {_FEATURES + 1} of sentence {number} is damaged. Replace it with _, or "
            "export the parses again."
        ) from error


def _blocks(lines: Iterable[str]) -> Iterator[list[list[str]]]:
    rows: list[list[str]] = []
    for number, line in enumerate([*lines, ""], start=1):
        cells = line.strip().split("\t") if "\t" in line else line.split()
        if rows and (not line.strip() or cells[0] == "1"):
            yield rows
            rows = []
        if line.strip():
            if len(cells) != _ROLE + 1 or not cells[0].isdigit():
                raise DqiError(
                    f"Line {number} is not open-sesame's output, which has {_ROLE + 1} columns "
                    "and starts with the word's number.",
                    "Correct that line, or check what the file holds.",
                )
            rows.append(cells)


def _roles(rows: Sequence[Sequence[str]]) -> tuple[Element, ...]:
    elements: list[Element] = []
    for word, row in enumerate(rows):
        position, _, name = row[_ROLE].partition("-")
        continues = elements and (elements[-1].end, elements[-1].name) == (word, name)
        if name:
            start = elements.pop().start if position == "I" and continues else word
            elements.append(Element(start, word + 1, name))
    return tuple(elements)


def _unescaped(tokens: Sequence[str]) -> list[str]:
    return [_TREEBANK.get(token.upper(), token) for token in tokens]


def _in_characters(words: Sequence[str], frames: Iterable[Frame], made_by: str) -> Parse:
    starts = list(accumulate((len(word) + 1 for word in words), initial=0))

    def characters(span: Span) -> Span:
        if not 0 <= span.start < span.end <= len(words):
            raise ValueError(f"it points at tokens {span.start}–{span.end} of {len(words)}")
        return Span(starts[span.start], starts[span.end] - 1)

    text = " ".join(words)
    return checked(Parse(text, tuple(f.moved(characters, text) for f in frames), made_by=made_by))


READERS: dict[str, Callable[[Iterable[str]], list[Parse]]] = {
    "semafor": read_semafor,
    "open-sesame": read_open_sesame,
    "framenet": read_full_text,
}


def write_conll(parses: Iterable[Parse]) -> Iterator[str]:
    """A sentence comes once for each of its frames, or once if it has none.

    The column of features, which open-sesame does not read, has the `remainder` at the first
    word, and the origin at a target that is not FrameNet's.
    """
    for number, parse in enumerate(parses):
        yield from _frame_blocks(parse, number)


def _frame_blocks(parse: Parse, sentence: int) -> Iterator[str]:
    words, rest = _words(parse), [remainder(parse, _overlapping)]
    frames: list[Frame | None] = [frame for frame in parse.frames if frame.kind == "framenet"]
    for frame in (frames or [None]) if words else ():
        lines = []
        for number, (span, _) in enumerate(words):
            lemma, tag, head, relation = _syntax(parse, words, number)
            features = "|".join([*_origin(frame, span), *rest]) or _EMPTY
            cells = [number + 1, span.of(parse.text), _EMPTY, lemma, _EMPTY, tag, sentence]
            cells += [features, _EMPTY, head, _EMPTY, relation, *_semantics(parse, frame, span)]
            lines.append("\t".join(map(str, cells)) + "\n")
            rest = []
        yield "".join(lines) + "\n"


def _origin(frame: Frame | None, word: Span) -> list[str]:
    if frame and frame.origin != "framenet" and any(map(word.overlaps, frame.target)):
        return [f"origin={frame.origin}"]
    return []


def _words(parse: Parse) -> list[_Word]:
    """The tokens, cut again wherever another parser's span begins or ends inside one."""
    spans = (span for frame in parse.frames for span in (*frame.target, *frame.elements))
    edges = {edge for span in spans for edge in (span.start, span.end)}
    return [
        (Span(start, end), number)
        for number, token in enumerate(parse.tokens)
        for start, end in pairwise(
            sorted({token.start, token.end, *(e for e in edges if token.start < e < token.end)})
        )
    ]


def _syntax(parse: Parse, words: Sequence[_Word], number: int) -> tuple[str, str, object, str]:
    """The word's lemma, its tag, the number of its head (0 for the root) and its relation."""
    reading, token = parse.reading, words[number][1]
    if reading is None:
        return _EMPTY, _EMPTY, _EMPTY, _EMPTY
    head = next(n for n, (_, inside) in enumerate(words, 1) if inside == reading.heads[token])
    head = 0 if reading.heads[token] == token else head
    return reading.lemmas[token], reading.tags[token], head, reading.relations[token]


def _semantics(parse: Parse, frame: Frame | None, word: Span) -> tuple[str, str, str]:
    """The word's lexical unit, its frame, and its role in the BIOS scheme."""
    if frame is None:
        return _EMPTY, _EMPTY, "O"
    role = "O"
    if element := next((e for e in frame.elements if _is_written(e, frame, word)), None):
        first, last = element.start >= word.start, element.end <= word.end
        role = f"{'S' if first and last else 'B' if first else 'I'}-{element.name}"
    if any(map(word.overlaps, frame.target)):
        return unit_of(frame, parse), frame.frame, role
    return _EMPTY, _EMPTY, role


def _is_written(element: Element, frame: Frame, word: Span) -> bool:
    return element.overlaps(word) and _is_clear(frame, frame.elements.index(element))


def _overlapping(frame: Frame) -> list[Element]:
    """A word has one role in the columns, so an element that overlaps an earlier one has none."""
    return [e for number, e in enumerate(frame.elements) if not _is_clear(frame, number)]


def _is_clear(frame: Frame, number: int) -> bool:
    return not any(map(frame.elements[number].overlaps, frame.elements[:number]))
