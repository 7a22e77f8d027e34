"""Laying a parse of tokenised text ("do n't") over the question as it was written ("don’t")."""

from bisect import bisect_left
from collections.abc import Iterable

from dqi_core.frames.parse import Parse, Span
from dqi_core.frames.tokens import tokenize

_QUOTES = str.maketrans("“”‘’`", "\"\"'''")


def parses_for(texts: Iterable[str], parses: Iterable[Parse]) -> dict[str, Parse]:
    """The parse of each text that has one, whatever the spacing, letter case or style of quotes."""
    exact = {parse.text: parse for parse in parses}
    alike = {_skeleton(text): parse for text, parse in exact.items()}
    found = {text: exact.get(text) or alike.get(_skeleton(text)) for text in texts}
    return {text: _transfer(parse, text) for text, parse in found.items() if parse}


def _transfer(parse: Parse, text: str) -> Parse:
    if parse.text == text:
        return parse
    old, new = ([i for i, c in enumerate(t) if not c.isspace()] for t in (parse.text, text))

    def move(span: Span) -> Span:
        first = min(bisect_left(old, span.start), len(old) - 1)
        return Span(new[first], new[max(first, bisect_left(old, span.end) - 1)] + 1)

    frames = tuple(frame.moved(move, text) for frame in parse.frames if new)
    return Parse(text, frames, tokenize(text), parse.made_by)


def _skeleton(text: str) -> str:
    # One character for each, though a few (İ) lower to two.
    return "".join(c.lower()[0] for c in text.translate(_QUOTES) if not c.isspace())
