"""Identity by content, so that no id depends on a row number."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

_LENGTH = 16


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:_LENGTH]


def digest_files(paths: Iterable[Path]) -> str:
    return digest(*(hashlib.sha256(path.read_bytes()).hexdigest() for path in sorted(paths)))


def question_id(text: str) -> str:
    return digest(text)


def pair_id(question1: str, question2: str) -> str:
    return digest(*sorted((question_id(question1), question_id(question2))))
