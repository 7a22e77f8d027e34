"""The words that a network knows, and their pretrained vectors."""

import json
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor

from dqi_core.base.downloads import spacy_model
from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.frames.tokens import folded_words

# Unknown words are hashed over many rows, so that two different names still differ.
_UNKNOWN_ROWS = 1000
_FILE = "vocabulary.json"


class Vocabulary:
    """The embedding row of each word that a network knows."""

    def __init__(self, words: Sequence[str]) -> None:
        self._rows = {word: row for row, word in enumerate(words, start=_UNKNOWN_ROWS)}

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        """The words that occur in at least two of the distinct texts."""
        counts = Counter(word for text in set(texts) for word in set(folded_words(text)))
        return cls(sorted(word for word, count in counts.items() if count > 1))

    def __len__(self) -> int:
        return _UNKNOWN_ROWS + len(self._rows)

    @property
    def known(self) -> dict[str, int]:
        """Each word that has a row of its own."""
        return self._rows

    def rows(self, words: Iterable[str]) -> list[int]:
        return [self._rows.get(w) or zlib.crc32(w.encode()) % _UNKNOWN_ROWS for w in words]

    def vectors(self, source: str, dimension: int) -> Tensor:
        """Rows from a spaCy model or a GloVe text file; random for the words that it lacks.
        Longer vectors are reduced to their principal components."""
        if source in ("en_core_web_lg", "en_core_web_md"):
            found = self._from_spacy(source)
        else:
            found = {} if source == "random" else self._from_glove(Path(source))
        matrix = torch.randn(len(self), dimension) * 0.3
        if not found:
            return matrix
        sizes = {len(vector) for vector in found.values()}
        if len(sizes) > 1 or min(sizes) < dimension:
            raise DqiError(
                f"The vectors in {source} have {' or '.join(map(str, sorted(sizes)))} dimensions, "
                f"and {dimension} are wanted. Check the file, or {option('set')} embedding_size."
            )
        known = torch.tensor(np.array(list(found.values()), np.float32))
        if min(sizes) > dimension:
            known -= known.mean(dim=0)
            known = known @ torch.linalg.eigh(known.T @ known).eigenvectors[:, -dimension:]
        matrix[list(found)] = known
        return matrix

    def _from_spacy(self, name: str) -> dict[int, list[float]]:
        from spacy.vocab import Vocab

        known = Vocab().from_disk(spacy_model(name) / "vocab")
        return {
            row: np.asarray(known.get_vector(spelling)).tolist()
            for word, row in self._rows.items()
            for spelling in (word.upper(), word.title(), word)  # the last that is known wins
            if known.has_vector(spelling)
        }

    def _from_glove(self, path: Path) -> dict[int, list[float]]:
        try:
            with path.open(encoding="utf-8") as lines:
                entries = (line.rstrip().partition(" ") for line in lines)
                return {
                    self._rows[word]: [float(number) for number in numbers.split(" ")]
                    for word, _, numbers in entries
                    if word in self._rows and numbers[:1] in "-0123456789"
                }
        except (OSError, ValueError) as error:
            raise DqiError(
                f"Could not read word vectors from {path} ({error}). Set vectors to a GloVe "
                "text file, en_core_web_lg, en_core_web_md or random."
            ) from error

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(list(self._rows)), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(json.loads((folder / _FILE).read_bytes()))
