"""Text with its entities, odd spaces and curly quotes read as what they stand for."""

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence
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

    def only(self, spans: Iterable[Span]) -> "Plain":
        """These spans of the plain text, with a space between each two."""
        pieces: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        for span in spans:
            if pieces:
                starts.append(ends[-1])
                ends.append(ends[-1])
            pieces.append(span.of(self.text))
            starts += self.starts[span.start : span.end]
            ends += self.ends[span.start : span.end]
        return Plain(" ".join(pieces), starts, ends)


def plain(stored: str) -> Plain:
    """Read a stored text, keeping track of its offsets."""
    if not _ODD.search(stored):
        return Plain(stored, range(len(stored)), range(1, len(stored) + 1))
    starts: list[int] = []
    ends: list[int] = []
    done = 0
    for odd in _ODD.finditer(stored):
        length = len(_meaning(odd))
        starts += [*range(done, odd.start()), *[odd.start()] * length]
        ends += [*range(done + 1, odd.start() + 1), *[odd.end()] * length]
        done = odd.end()
    starts += range(done, len(stored))
    ends += range(done + 1, len(stored) + 1)
    return Plain(_ODD.sub(_meaning, stored), starts, ends)


def _meaning(odd: re.Match[str]) -> str:
    once_escaped = re.sub(r"^&(?:amp;)+(?=.)", "&", odd[0])
    character = html.unescape(once_escaped) or odd[0]
    return unicodedata.normalize("NFC", character).translate(_TRANSLATION)
