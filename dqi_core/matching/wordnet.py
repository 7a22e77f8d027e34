"""Which words WordNet calls synonyms, antonyms or derived from one another."""

import gzip
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Literal

from dqi_core.base.paths import assets

# Interchangeable words are synonyms in the commonest sense of each. Derived words are such as
# "invade" and "invasion", or "tall" and "height".
WordRelation = Literal["synonyms", "interchangeable", "antonyms", "derived"]


def table_path() -> Path:
    """The bundled table, which recipes/wordnet.py writes."""
    return assets() / "wordnet" / "words.tsv.gz"


def related_words(lemma: str, relation: WordRelation, part_of_speech: str = "") -> set[str]:
    """The lemmas in that relation to a lemma or phrase. A part of speech is n, v, a or r."""
    rows = _rows(relation).get(lemma, ())
    return {word for row in rows if part_of_speech in row[0] for word in row[1:]} - {lemma}


def has_related_words(lemma: str, relation: WordRelation) -> bool:
    """Whether `related_words` would give any, at the cost of one look-up."""
    return lemma in _rows(relation)


@cache
def _rows(relation: WordRelation) -> dict[str, list[tuple[str, ...]]]:
    """For each word, the rows that have it: a part of speech, and then words."""
    rows = defaultdict(list)
    for line in gzip.decompress(table_path().read_bytes()).decode().splitlines():
        if line.startswith(relation):
            row = tuple(line.split("\t")[1:])
            for word in row[1:]:
                rows[word].append(row)
    return dict(rows)
