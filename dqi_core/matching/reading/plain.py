"""Text with its entities, odd spaces and curly quotes read as what they stand for."""

import html
import re
import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from dqi_core.frames.parse import Span

_STANDS_FOR = {
    **dict.fromkeys("\u00a0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B))), " "),
    **dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", ""),
    **dict.fromkeys("‘’‚‛ʼ", "'"),
    **dict.fromkeys("“”„‟", '"'),
    **dict.fromkeys("‐‑−", "-"),
    **{chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width ASCII
}
_TRANSLATION = str.maketrans(_STANDS_FOR)
# An entity needs its semicolon, so that "&copy=1" in an address stays as it is.
_ENTITY = r"&(?:amp;)*(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});"
_ODD = re.compile(rf"{_ENTITY}|[A-Za-z][\u0300-\u036f]+|[{''.join(_STANDS_FOR)}]")


class Plain(NamedTuple):
    """A plain text, and where each of its characters starts and ends in the stored text."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    def stored(self, start: int, end: int) -> Span:
        """The span of the stored text from which these characters came."""
        return Span(self.starts[start], self.ends[end - 1])

    def only(self, spans: Sequence[Span]) -> "Plain":
        """These spans of the plain text, with a space between each two."""
        gaps = [(Span(a.end, b.start), " ") for a, b in pairwise(spans)]
        ends = (Span(0, spans[0].start), ""), (Span(spans[-1].end, len(self.text)), "")
        return self.replaced([ends[0], *gaps, ends[1]])

    def replaced(self, replacements: Iterable[tuple[Span, str]]) -> "Plain":
        """The text with each span replaced, in order. New characters come from the whole span."""
        pieces, starts, ends, done = [], array("I"), array("I"), 0
        for span, new in replacements:
            pieces += [self.text[done : span.start], new]
            starts.extend(self.starts[done : span.start])
            ends.extend(self.ends[done : span.start])
            if new:
                starts.extend([self.starts[span.start]] * len(new))
                ends.extend([self.ends[span.end - 1]] * len(new))
            done = span.end
        if not pieces:
            return self
        starts.extend(self.starts[done:])
        ends.extend(self.ends[done:])
        return Plain("".join(pieces) + self.text[done:], starts, ends)


def plain(stored: str) -> Plain:
    """Read a stored text, keeping track of its offsets."""
    whole = Plain(stored, range(len(stored)), range(1, len(stored) + 1))
    return whole.replaced((Span(*odd.span()), _meaning(odd[0])) for odd in _ODD.finditer(stored))


def _meaning(odd: str) -> str:
    character = html.unescape(re.sub(r"^&(?:amp;)+(?=.)", "&", odd)) or odd
    return unicodedata.normalize("NFC", character).translate(_TRANSLATION)
