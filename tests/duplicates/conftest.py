import zlib

import numpy as np
import pytest

from dqi_core.duplicates import vectors
from dqi_core.pipeline.scorers import StoredModel


@pytest.fixture
def encoded(monkeypatch):
    """Puts a bag of words in the encoder's place, and lists the texts that it is given."""
    seen = []

    def bag_of_words(texts, encoder=None):
        seen.extend(texts)
        found = np.zeros((len(texts), 384), np.float32)
        for row, text in enumerate(texts):
            for word in text.lower().rstrip("?").split() or [""]:
                found[row, zlib.crc32(word.encode()) % 384] += 1
        return found / np.linalg.norm(found, axis=1, keepdims=True)

    monkeypatch.setattr(vectors, "encode", bag_of_words)
    return seen


@pytest.fixture
def scored(encoded, monkeypatch):
    """The pairs that the model has been shown. It accepts those that end in the same word."""
    seen = []

    def predict(model, pairs):
        seen.extend(pairs.texts)
        return np.array([0.1 + 0.8 * (a.split()[-1] == b.split()[-1]) for a, b in pairs.texts])

    monkeypatch.setattr(StoredModel, "predict", predict)
    return seen
