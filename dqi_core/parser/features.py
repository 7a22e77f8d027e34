"""Readings as tensors: word pieces, and the syntax that links a target to each word."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from dqi_core.frames.parse import Reading
from dqi_core.parser.inventory import Inventory

WINDOW = 100  # words; at five pieces each they fit the encoder's 512 positions
_PIECES_A_WORD = 5
_FARTHEST = 12
_MOST_STEPS = 4
_QUOTES = {"``": '"', "''": '"', "`": "'", "“": '"', "”": '"'}
_BEFORE_NOT = {"ca": "can", "wo": "will"}

SHAPES_OF_SPAN = 16 * 8


class Sentences(NamedTuple):
    """A padded batch of sentences, as the network reads it."""

    pieces: Tensor  # (sentences, pieces)
    pooling: Tensor  # (sentences, words, pieces): the mean over each word's pieces
    syntax: Tensor  # (sentences, words, 2): tag and relation
    heads: Tensor  # (sentences, words)
    lengths: Tensor  # (sentences,)


class Featurizer:
    """Turns readings into the network's input tensors."""

    def __init__(self, inventory: Inventory, tokenizer: Tokenizer) -> None:
        self.inventory, self.tokenizer = inventory, tokenizer
        tokenizer.no_padding()
        vocabulary: dict[str, int] = tokenizer.get_vocab()
        self._start, self._unknown = vocabulary["[CLS]"], vocabulary["[UNK]"]
        self._pieces_of = lru_cache(maxsize=50_000)(self._split)
        relations = len(inventory.relations)
        self.link_sizes = [2 * _FARTHEST + 2, (_MOST_STEPS + 1) ** 2, *[relations * 4] * 2]

    def _split(self, word: str) -> list[int]:
        ids = self.tokenizer.encode(_QUOTES.get(word, word), add_special_tokens=False).ids
        return [piece or self._unknown for piece in ids[:_PIECES_A_WORD]] or [self._unknown]

    def pieces(self, reading: Reading) -> list[int]:
        """The encoder's input."""
        return [self._start, *(p for word in _spelt_out(reading) for p in self._pieces_of(word))]

    def size(self, reading: Reading) -> int:
        """How many word pieces the encoder gets for the reading."""
        return len(self.pieces(reading))

    def sentences(self, readings: Sequence[Reading]) -> Sentences:
        """The readings as one padded batch."""
        words, width = max(map(len, readings)), max(map(self.size, readings))
        pieces = np.zeros((len(readings), width), np.int64)
        pooling = np.zeros((len(readings), words, width), np.float32)
        syntax = np.zeros((len(readings), words, 2), np.int64)
        heads = np.tile(np.arange(words), (len(readings), 1))
        for row, reading in enumerate(readings):
            ids = [self._start]
            for number, word in enumerate(map(self._pieces_of, _spelt_out(reading))):
                pooling[row, number, len(ids) : len(ids) + len(word)] = 1 / len(word)
                ids += word
            pieces[row, : len(ids)] = ids
            syntax[row, : len(reading), 0] = [self.inventory.tags.get(t, 0) for t in reading.tags]
            syntax[row, : len(reading), 1] = self._relations(reading)
            heads[row, : len(reading)] = reading.heads
        lengths = np.array([len(reading) for reading in readings])
        return Sentences(*map(torch.from_numpy, (pieces, pooling, syntax, heads, lengths)))

    def links(self, reading: Reading, targets: Sequence[tuple[int, ...]], words: int) -> Tensor:
        """(targets, words, 4): each word's distance from the target, the shape of the dependency
        path between them, and the relations by which that path turns downwards and upwards."""
        relations = self._relations(reading)
        chains = [reading.ancestry(word) for word in range(len(reading))]
        first, last = dict[int, int](), dict[int, int]()  # the edges of each word's subtree
        for word, chain in enumerate(chains):
            for ancestor in chain:
                first.setdefault(ancestor, word)
                last[ancestor] = word

        links = np.zeros((len(targets), words, 4), np.int64)
        for row, target in enumerate(targets):
            climb = min((chains[word] for word in target), key=len)
            ups = {ancestor: steps for steps, ancestor in enumerate(climb)}
            features = []
            for word, chain in enumerate(chains):
                down = next((steps for steps, a in enumerate(chain) if a in ups), len(chain))
                up = ups[chain[down]] if down < len(chain) else _MOST_STEPS
                top = chain[down - 1] if down else word  # heads the phrase that holds the word
                edges = (first[top] == word) + 2 * (last[top] == word)
                distance = min(max(word - target[0], -_FARTHEST), _FARTHEST) + _FARTHEST + 1
                features.append(
                    (
                        0 if word in target else distance,
                        min(up, _MOST_STEPS) * (_MOST_STEPS + 1) + min(down, _MOST_STEPS),
                        (relations[top] if down else 0) * 4 + edges,
                        relations[climb[min(up, len(climb)) - 1]] * 4 + min(up, 3) if up else 0,
                    )
                )
            links[row, : len(reading)] = features
        return torch.from_numpy(links)

    def _relations(self, reading: Reading) -> list[int]:
        return [self.inventory.relations.get(relation, 0) for relation in reading.relations]


def _spelt_out(reading: Reading) -> list[str]:
    """The encoder never met "ca n't", so it gets "can not". "CA" and "Windows NT" stay."""
    words = list(reading.words)
    for position, word in enumerate(words):
        if word == "n't" or (word == "nt" and reading.tags[position] == "RB"):
            words[position] = "not"
            if position:
                words[position - 1] = _BEFORE_NOT.get(words[position - 1], words[position - 1])
    return words


def span_shapes(heads: Tensor) -> Tensor:
    """(sentences, first, last): a span's width, and how many dependencies leave and enter it.
    One leaving and none entering is a whole phrase."""
    positions = torch.arange(heads.shape[1])
    first, last = positions[:, None, None], positions[None, :, None]
    inside = (first <= positions) & (positions <= last)  # (first, last, word)
    head_inside = inside[:, :, heads].permute(2, 0, 1, 3)  # (sentences, first, last, word)
    is_root = (heads == positions)[:, None, None]
    leaving = (inside & (~head_inside | is_root)).sum(-1).clamp(max=3)
    entering = (~inside & head_inside).sum(-1).clamp(max=3)
    width = torch.bucketize(inside.sum(-1), torch.tensor([1, 2, 3, 5, 8, 13, 21]))
    return width * 16 + leaving * 4 + entering
