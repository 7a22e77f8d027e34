"""Readings as arrays: word pieces, and the syntax that links a target to each word."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from dqi_core.frames.lexicon import Lexicon
from dqi_core.frames.parse import Reading
from dqi_core.parser.inventory import Candidate, Inventory, Labels

WINDOW = 100  # words; at five pieces each they fit the encoder's 512 positions
_PIECES_A_WORD = 5
_FARTHEST = 12
_MOST_STEPS = 4
_QUOTES = {"``": '"', "''": '"', "`": "'", "“": '"', "”": '"'}
_BEFORE_NOT = {"ca": "can", "wo": "will"}

SHAPES_OF_SPAN = 16 * 8

Integers = NDArray[np.int64]


class Sentences(NamedTuple):
    """A padded batch of sentences, as the network reads it."""

    pieces: list[list[int]]  # the encoder's inputs, which are not padded
    pooling: NDArray[np.float32]  # (sentences, words, pieces): the mean over each word's pieces
    tags: Integers  # (sentences, words)
    relations: Integers  # (sentences, words)
    heads: Integers  # (sentences, words)
    lengths: Integers  # (sentences,)


class Featurizer:
    """Turns readings into the network's input arrays."""

    def __init__(self, inventory: Inventory, tokenizer: Tokenizer) -> None:
        self.inventory, self.tokenizer = inventory, tokenizer
        tokenizer.no_padding()
        self._start = cast(int, tokenizer.token_to_id("[CLS]"))
        self._unknown = cast(int, tokenizer.token_to_id("[UNK]"))
        self._pieces_of = lru_cache(maxsize=50_000)(self._split)
        relations = len(inventory.relations)
        self.link_sizes = [2 * _FARTHEST + 2, (_MOST_STEPS + 1) ** 2, *[relations * 4] * 2]

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Load the featurizer of the parser in that folder."""
        labels = Labels.model_validate_json((folder / "labels.json").read_bytes())
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        return cls(Inventory(Lexicon.read(folder), labels), tokenizer)

    def write(self, folder: Path) -> None:
        """Store the lexicon, the labels and the tokenizer in a parser's folder."""
        self.inventory.lexicon.write(folder)
        (folder / "labels.json").write_text(self.inventory.labels.model_dump_json(), "utf-8")
        self.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)

    def _split(self, word: str) -> list[int]:
        ids = self.tokenizer.encode(_QUOTES.get(word, word), add_special_tokens=False).ids
        return [piece or self._unknown for piece in ids[:_PIECES_A_WORD]] or [self._unknown]

    def size(self, reading: Reading) -> int:
        """How many word pieces the encoder gets for the reading."""
        return 1 + sum(len(self._pieces_of(word)) for word in _spelt_out(reading))

    def sentences(self, readings: Sequence[Reading]) -> Sentences:
        """The readings as one padded batch."""
        words, width = max(map(len, readings)), max(map(self.size, readings))
        pieces = []
        pooling = np.zeros((len(readings), words, width), np.float32)
        tags, relations = np.zeros((2, len(readings), words), np.int64)
        heads = np.tile(np.arange(words), (len(readings), 1))
        for row, reading in enumerate(readings):
            ids = [self._start]
            for number, word in enumerate(map(self._pieces_of, _spelt_out(reading))):
                pooling[row, number, len(ids) : len(ids) + len(word)] = 1 / len(word)
                ids += word
            pieces.append(ids)
            tags[row, : len(reading)] = [self.inventory.tags.get(tag, 0) for tag in reading.tags]
            relations[row, : len(reading)] = self._relations(reading)
            heads[row, : len(reading)] = reading.heads
        lengths = np.array([len(reading) for reading in readings])
        return Sentences(pieces, pooling, tags, relations, heads, lengths)

    def element_inputs(
        self,
        readings: Sequence[Reading],
        targets: Sequence[tuple[int, Candidate]],
        frames: Sequence[str],
    ) -> tuple[Integers, Integers]:
        """The frames' numbers and the links, for targets in the order of their sentences."""
        by_sentence = defaultdict(list)
        for row, candidate in targets:
            by_sentence[row].append(candidate.words)
        width = max(map(len, readings))
        links = [self._links(readings[row], words, width) for row, words in by_sentence.items()]
        return np.array([self.inventory.frames[frame] for frame in frames]), np.concatenate(links)

    def _links(self, reading: Reading, targets: Sequence[tuple[int, ...]], words: int) -> Integers:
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
        return links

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


def span_shapes(heads: Integers) -> Integers:
    """(sentences, first, last): a span's width, and how many dependencies leave and enter it.
    One leaving and none entering is a whole phrase."""
    positions = np.arange(heads.shape[1])
    first, last = positions[:, None], positions
    arcs = (heads[:, :, None] == positions) & (heads != positions)[:, :, None]
    # How many dependencies go from a word before i to a head before j, at [sentence, i, j].
    before = np.pad(arcs.cumsum(1).cumsum(2), ((0, 0), (1, 0), (1, 0)))
    to_the_last = before[:, last + 1, last + 1][:, None] - before[:, first, last + 1]
    to_the_first = before[:, last + 1, first] - before[:, first, first]
    within = to_the_last - to_the_first
    dependents = before[:, -1]
    entering = dependents[:, None, last + 1] - dependents[:, first] - within
    width = last + 1 - first
    leaving = width - within
    shapes = np.searchsorted([1, 2, 3, 5, 8, 13, 21], width) * 16
    return np.where(width > 0, shapes + leaving.clip(max=3) * 4 + entering.clip(max=3), 0)
