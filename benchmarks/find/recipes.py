"""The usual ways to group questions: all-MiniLM-L6-v2, and clusters at one cosine.

They need `pip install sentence-transformers`.
"""

from functools import cache
from typing import Any

import numpy as np
from sklearn.cluster import AgglomerativeClustering

from dqi_core.base.downloads import SENTENCE_ENCODER
from dqi_core.duplicates.questions import Numbers
from dqi_core.duplicates.vectors import Vectors


def encode(texts: list[str]) -> Vectors:
    """With sentence-transformers' own code, not ours."""
    return np.asarray(_encoder().encode(texts, normalize_embeddings=True))


def average_linkage(vectors: Vectors, cosine: float) -> Numbers:
    clusters = AgglomerativeClustering(
        None, metric="cosine", linkage="average", distance_threshold=1 - cosine
    )
    return np.asarray(clusters.fit_predict(vectors))


def community_detection(vectors: Vectors, cosine: float) -> Numbers:
    from sentence_transformers import util

    groups = np.arange(len(vectors))
    for members in util.community_detection(vectors, cosine, min_community_size=2):
        groups[members] = members[0]
    return groups


RECIPES = {"Average linkage": average_linkage, "`community_detection`": community_detection}


@cache
def _encoder() -> Any:
    from sentence_transformers import SentenceTransformer

    name, revision = SENTENCE_ENCODER
    return SentenceTransformer(name, revision=revision)
