"""A vector for each question of a list, from the stock sentence encoder or a registered one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Self, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from dqi_core.base.downloads import SENTENCE_ENCODER
from dqi_core.base.errors import DqiError
from dqi_core.base.ids import digest, question_id
from dqi_core.base.progress import Progress, silent
from dqi_core.duplicates.passages import Boilerplate, boilerplate_of, passages
from dqi_core.nn.choices import chosen_device, chosen_precision
from dqi_core.pipeline.workers import chunks_of, parallel_map
from dqi_core.workspace import models
from dqi_core.workspace.caches import Cache

if TYPE_CHECKING:
    from dqi_core.models.external.bi_encoder import BiEncoder

Vectors = NDArray[np.float32]

STORED = np.float16  # halves a file, and moves a cosine by less than 0.001
_SCHEMA = pa.schema({"vector": pa.large_binary()})
_METHOD = "passages 1"  # raise it with any change to how a question's vector is made


@dataclass(frozen=True, eq=False)
class ListVectors:
    """The vectors of a list's distinct questions, and what is needed to make a query's alike."""

    texts: Sequence[str]
    matrix: Vectors  # a row of length 1 for each text
    encoder: str | None  # a registered bi-encoder's name, or None for the stock encoder
    boilerplate: Boilerplate

    @classmethod
    def of(cls, texts: Sequence[str], encoder: str | None, progress: Progress = silent) -> Self:
        """Encode a list. What is in the cache is not encoded again."""
        boilerplate = boilerplate_of(texts)
        return cls(texts, _vectors(texts, boilerplate, encoder, progress), encoder, boilerplate)

    def changed_to(self, texts: Sequence[str], progress: Progress = silent) -> Self:
        """The vectors after questions were added or removed. The others keep theirs.

        An exception is a long question whose opening has now become boilerplate, or stopped being.
        """
        boilerplate = boilerplate_of(texts)
        row_of = {text: row for row, text in enumerate(self.texts)}
        if boilerplate != self.boilerplate:
            for text in self.texts:
                if passages(text, boilerplate) != passages(text, self.boilerplate):
                    del row_of[text]
        rows = np.array([row_of.get(text, -1) for text in texts], np.intp)
        new = np.flatnonzero(rows < 0).tolist()
        matrix = _vectors([texts[number] for number in new], boilerplate, self.encoder, progress)
        if len(new) < len(texts):
            matrix, encoded = self.matrix[rows], matrix
            if new:
                matrix[new] = encoded
        return type(self)(texts, matrix, self.encoder, boilerplate)

    def of_query(self, text: str) -> Vectors:
        """The vector of a question that someone typed. It stores nothing."""
        parts = encode(passages(text, self.boilerplate), self.encoder)
        return _means(parts.astype(STORED), [len(parts)]).ravel()

    def of_queries(self, texts: Sequence[str], progress: Progress = silent) -> Vectors:
        """The vectors of another list, which may have boilerplate of its own."""
        return _vectors(texts, self.boilerplate | boilerplate_of(texts), self.encoder, progress)


def encoder_key(encoder: str | None) -> str:
    """Names all that a vector depends on. It refuses a model that gives no vectors."""
    if encoder is None:
        return digest(_METHOD, *SENTENCE_ENCODER, chosen_device(), chosen_precision())
    is_stored = encoder in models.names()
    if not is_stored or models.card(encoder).kind != "bi-encoder":
        fault = "scores pairs, and gives no vectors" if is_stored else "is not in the workspace"
        raise DqiError(
            f"{encoder} {fault}. The encoder must be a sentence-transformers model, by the name "
            "that you gave it with `dqi register SOURCE --name NAME`."
        )
    return digest(_METHOD, models.digest(encoder), chosen_device())


def encode(texts: Sequence[str], encoder: str | None = None) -> Vectors:
    """Run the encoder in this process, without the cache."""
    if encoder is not None:
        return cast("BiEncoder", models.load(encoder)).vectors(texts)
    from dqi_core.nn.sentences import load_sentence_encoder

    return load_sentence_encoder().vectors(texts)


def _vectors(
    texts: Sequence[str], boilerplate: Boilerplate, encoder: str | None, progress: Progress
) -> Vectors:
    if not texts:
        return np.zeros((0, 0), np.float32)
    parts = [passages(text, boilerplate) for text in texts]
    encoded = _through_cache([part for own in parts for part in own], encoder, progress)
    return _means(encoded, list(map(len, parts)))


def _means(parts: NDArray[np.float16], counts: list[int]) -> Vectors:
    """The mean direction of each text's passages, rounded as a saved index has it."""
    starts = np.cumsum([0, *counts[:-1]])
    sums: Vectors = parts[starts].astype(np.float32)
    several = np.flatnonzero(np.array(counts) > 1)
    sums[several] += parts[starts[several] + 1]
    lengths = np.linalg.norm(sums[several], axis=1, keepdims=True)
    sums[several] = (sums[several] / lengths).astype(STORED)
    return sums


def _through_cache(
    texts: Sequence[str], encoder: str | None, progress: Progress
) -> NDArray[np.float16]:
    cache = Cache("vectors", encoder_key(encoder), _SCHEMA)
    ids = pd.Series(map(question_id, texts))
    missing = np.flatnonzero(~cache.has(ids) & ~ids.duplicated().to_numpy()).tolist()
    missing.sort(key=lambda row: len(texts[row]))  # texts of one length make full batches
    ranges = chunks_of(len(missing), [len(texts[row]) for row in missing])
    parts = [missing[part.start : part.stop] for part in ranges]
    chunks, sizes = ([texts[row] for row in rows] for rows in parts), list(map(len, parts))
    work = partial(encode, encoder=encoder)
    encoded = parallel_map(work, chunks, sizes, "Encoding the questions", progress)
    for rows, found in zip(parts, encoded, strict=True):
        cache.add(ids.iloc[rows], [{"vector": row.tobytes()} for row in found.astype(STORED)])
    stored = cache.read(ids, "vector")
    width = len(stored[0].as_py()) // np.dtype(STORED).itemsize
    return np.frombuffer(stored.buffers()[2], STORED, len(ids) * width).reshape(-1, width)
