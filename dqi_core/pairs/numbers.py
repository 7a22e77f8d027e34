"""Numbers as people and programs write them in a cell, and the scales that models score on."""

import re
import unicodedata

import numpy as np
from numpy.typing import ArrayLike, NDArray

# What Python prints around a value: tensor(…, grad_fn=<…>), np.float32(…), array([…], dtype=…).
_CALL = re.compile(r"[A-Za-z][\w.]*\((.*?)(?:,\s*[a-z_]+=.*)?\)", re.DOTALL)
_INNER_CALL = re.compile(r"np\.\w+\(|[\[\]()'\"]")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\s*%?")
_LONGEST = 400  # characters: a longer cell is no score, and is not worth searching

CONFIDENCE = "confidence"
# Each scale's range, and what its scores are called.
SCALES = {
    "probability": (0.0, 1.0, "the probability of a duplicate"),
    "logit": (-np.inf, np.inf, "the logit of a duplicate"),
    "similarity": (-1.0, 1.0, "a similarity from −1 to 1"),
    CONFIDENCE: (0.0, 1.0, "the probability of the predicted class"),
    "0-5": (0.0, 5.0, "a similarity from 0 to 5"),
    "0-100": (0.0, 100.0, "a score from 0 to 100"),
}


def unwrapped(text: str) -> str:
    """What is inside any brackets, quotes and constructor that Python printed around `text`."""
    text = text.strip()
    if len(text) > _LONGEST or not text.endswith(("]", ")")):
        return text
    if call := _CALL.fullmatch(text):
        text = call[1]
    return _INNER_CALL.sub("", text).strip(", ")


def numbers_in(text: str) -> tuple[float, ...]:
    """The number or the list of numbers that `text` is, or nothing if it is anything else."""
    if len(text) > _LONGEST:
        return ()
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").strip()
    if _NUMBER.fullmatch(plain):  # so a comma is a decimal comma only outside brackets
        return (_number(plain),)
    parts = re.split(r"[,;\s]+", unwrapped(plain))
    return tuple(map(_number, parts)) if all(map(_NUMBER.fullmatch, parts)) else ()


def is_number(text: str) -> bool:
    """Whether the text is exactly one number."""
    return len(numbers_in(text)) == 1


def _number(text: str) -> float:
    return float(text.replace(",", ".").rstrip("% ")) / (100 if text.endswith("%") else 1)


def as_probabilities(values: ArrayLike, scale: str) -> NDArray[np.float64]:
    """A logit goes through the logistic function. Any other score is a share of its scale's top."""
    from scipy.special import expit

    numbers = np.asarray(values, float)
    return np.asarray(
        expit(numbers) if scale == "logit" else (numbers / SCALES[scale][1]).clip(0, 1)
    )
