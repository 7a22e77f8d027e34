"""Running spaCy, which gives the parser a text's syntax and its entities."""

import threading
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from dqi_core.base.downloads import spacy_model
from dqi_core.frames.parse import Reading
from dqi_core.frames.tokens import fold, straighten, tokenize
from dqi_core.parser.location import SPACY_MODEL

if TYPE_CHECKING:  # importing spaCy takes seconds, and stored facts are read without it
    from spacy.language import Language
    from spacy.tokens import Doc

SPACY_LOCK = threading.Lock()  # visitors share one spaCy model, which is not thread-safe
_BATCH = 128


@cache
def english() -> "Language":
    """spaCy's English pipeline, loaded once in each process."""
    import spacy

    from dqi_core.parser.spacy_steps import use_numpys_blas

    # It is given tokens, and finds a word's vector by its hash, so it needs no list of words.
    language = spacy.load(spacy_model(SPACY_MODEL), exclude=["senter", "tokenizer", "strings"])
    use_numpys_blas(language)
    return language


def analysed(texts: Iterable[str], *, entities: bool = True) -> Iterator["Doc"]:
    """spaCy's analysis of each text, with a token for each span that `tokenize` gives.

    White space is no token, so a line break changes no parse.
    """
    from spacy.tokens import Doc
    from spacy.util import minibatch

    from dqi_core.parser.spacy_steps import annotate

    def bare(text: str) -> Doc:
        tokens = tokenize(text)
        words = [unicodedata.normalize("NFC", straighten(token.of(text))) for token in tokens]
        spaces = [text[token.end : token.end + 1].isspace() for token in tokens]
        return Doc(english().vocab, words=words, spaces=spaces)

    for docs in minibatch(map(bare, texts), _BATCH):
        annotate(english(), docs, entities=entities)
        yield from docs


def read_doc(doc: "Doc") -> Reading:
    """The syntax that spaCy found."""
    tokens = list(doc)
    return Reading(
        words=[fold(token.text) for token in tokens],
        lemmas=[fold(token.lemma_) for token in tokens],
        tags=[token.tag_ for token in tokens],
        relations=[token.dep_ for token in tokens],
        heads=[token.head.i for token in tokens],
    )


def read_text(text: str) -> Reading:
    """The syntax of one text, for a parse that came without any."""
    with SPACY_LOCK:
        return read_doc(next(analysed([text], entities=False)))
