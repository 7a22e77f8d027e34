"""One tokenizer for the parser, the matching and the networks, and a search for whole words."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dqi_core.frames.parse import Span

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer


_SHARPS = [f"{letter}#" for letter in "ABCDEFGJabcdefgj"]  # languages and notes: C# is not C


@cache
def _tokenizer() -> "Tokenizer":
    import spacy

    tokenizer: Tokenizer = spacy.blank("en").tokenizer
    for name in _SHARPS:
        tokenizer.add_special_case(name, [{"ORTH": name}])
    return tokenizer


@lru_cache(maxsize=5_000)
def tokenize(text: str) -> tuple[Span, ...]:
    """The span of each token, with white space left out."""
    tokens = _tokenizer()(straighten(text))
    return tuple(Span(token.idx, token.idx + len(token)) for token in tokens if not token.is_space)


@lru_cache(maxsize=300_000)  # training reads every question several times
def folded_words(text: str) -> tuple[str, ...]:
    """The text's tokens, in the form in which words are compared."""
    return tuple(sys.intern(fold(token.of(text))) for token in tokenize(text))


def words_in(spans: Sequence[Span], tokens: Sequence[Span]) -> tuple[int, ...]:
    """The positions of the tokens that any of the spans touches."""
    return tuple(word for word, token in enumerate(tokens) if any(map(token.overlaps, spans)))


def straighten(text: str) -> str:
    """Read ’ as ', which moves no offset."""
    return text.replace("’", "'")


@lru_cache(maxsize=20_000)
def fold(word: str) -> str:
    """The form in which words are compared."""
    return unicodedata.normalize("NFC", straighten(word)).lower()


class WholeWords:
    """Matches any of some phrases, but not inside a longer word. C is not C++ or C#."""

    def __init__(self, phrases: Iterable[str]) -> None:
        words = (straighten(phrase).split() for phrase in phrases)
        body = "|".join(r"\s+".join(map(re.escape, each)) for each in words).replace("'", "['’]")
        self._python = re.compile(rf"(?<!\w)(?:{body})(?![\w+#])", re.IGNORECASE)
        # Arrow's engine cannot look around, and its \w and \s are ASCII only.
        body = body.replace(r"\s+", r"[\s\pZ]+")
        self._arrow = rf"(?i)(?:^|[^\pL\pN_])(?:{body})(?:$|[^\pL\pN_+#])"

    def in_each(self, texts: pa.Array | pa.ChunkedArray) -> NDArray[np.bool_]:
        """Whether each of many texts has a match."""
        return np.asarray(pc.match_substring_regex(texts, self._arrow), bool)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each match in one text."""
        return [match.span() for match in self._python.finditer(text)]
