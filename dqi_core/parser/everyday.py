"""The everyday questions in assets/everyday, whose README.md describes their format."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from dqi_core.base.errors import DqiError
from dqi_core.base.paths import assets
from dqi_core.frames.lexical_units import as_listed
from dqi_core.frames.lexicon import Lexicon
from dqi_core.frames.parse import Element, Frame, Parse, Span
from dqi_core.parser.examples import NO_FRAME

_TARGET = re.compile(r"(?:(.+?)/)?([^/|]+)\.(v|n|a|adv|prep) (\S+)")
_NUMBERED = re.compile(r"(.+)#([1-9])")


def everyday_folder() -> Path:
    """The folder of the bundled questions."""
    return assets() / "everyday"


def read_everyday(folder: Path, lexicon: Lexicon) -> list[Parse]:
    """Every question in the folder's .txt files, with the targets that are annotated.

    A sense that FrameNet lacks has the frame NO_FRAME. A line that is at fault raises DqiError.
    """
    return [
        parse
        for path in sorted(folder.glob("*.txt"))
        for parse in _questions(path.read_text(encoding="utf-8").splitlines(), path.name, lexicon)
    ]


def _questions(lines: Iterable[str], file: str, lexicon: Lexicon) -> Iterator[Parse]:
    question = None
    for number, line in enumerate(lines, start=1):
        if not line.strip() or line.startswith("#"):
            continue
        if not line[0].isspace():
            if question:
                yield question
            question = Parse(line.rstrip(), ())
            continue
        try:
            if question is None:
                raise ValueError("no question stands above it")
            frame = _frame(line.strip(), question.text, lexicon)
        except ValueError as error:
            raise DqiError(f"Line {number} of {file} cannot be read: {error}.") from error
        question = replace(question, frames=(*question.frames, frame))
    if question:
        yield question


def _frame(line: str, text: str, lexicon: Lexicon) -> Frame:
    head, *roles = line.split(" | ")
    if not (found := _TARGET.fullmatch(head.strip())):
        raise ValueError("it does not start with a lexical unit and a frame")
    written, lemma, suffix, name = found.groups()
    if name != NO_FRAME and name not in lexicon.frames:
        raise ValueError(f"FrameNet has no frame {name}")
    entry = lexicon.frames.get(name)

    target: list[Span] = []
    for piece in (written or lemma).split(" … "):
        target.append(_find(piece, text, after=target[-1].end if target else 0))

    elements: list[Element] = []
    for role, _, filler in (role.strip().partition(": ") for role in roles):
        if entry is None or role not in entry.elements:
            raise ValueError(f"{name} has no role {role}")
        span = _find(filler, text)
        if any(map(span.overlaps, elements)):
            raise ValueError(f"{role} overlaps another role")
        elements.append(Element(span.start, span.end, role))

    unit = f"{lemma.lower()}.{suffix}"
    listed = as_listed(unit, name, lexicon)
    return Frame(
        name,
        tuple(target),
        tuple(sorted(elements)),
        lexical_unit=listed or unit,
        origin="framenet" if listed else "workbench",
    )


def _find(quoted: str, text: str, after: int = 0) -> Span:
    """Where the quoted words stand. "I#2" is the second "I"."""
    numbered = _NUMBERED.fullmatch(quoted)
    words, number = (numbered[1], int(numbered[2])) if numbered else (quoted, 1)
    whole_words = re.compile(rf"(?<!\w){re.escape(words)}(?:(?!\w)|(?=n['’]t))")
    spans = [Span(*match.span()) for match in whole_words.finditer(text, after)]
    if len(spans) < number:
        raise ValueError(f"the question does not have “{quoted}”")
    if len(spans) > 1 and not (numbered or after):
        raise ValueError(f"“{words}” occurs {len(spans)} times, so it needs #1 or #2")
    return spans[number - 1]
