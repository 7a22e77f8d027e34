"""The input vectors and the two encoders under all the networks of Zhang, Sun and Wang.

Each gives a state for every word, (questions, longest, size) with zeros at the padding, and can
reduce those to one vector H for each question.
"""

from collections.abc import Sequence
from itertools import accumulate, zip_longest
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from dqi_core.models.batches import EncodedPair
from dqi_core.nn.hardware import recurrent_precision

_WINDOW = 3


class Questions(NamedTuple):
    """All the first questions, then all the second. A word that recurs has one vector, so an
    encoder multiplies it by its weights once: that halves the work on a CPU."""

    vectors: Tensor  # (distinct words, size)
    rows: Tensor  # (questions, longest): rows of `vectors`, padded at the end
    lengths: Tensor  # (questions,)

    @property
    def positions(self) -> Tensor:
        return torch.arange(self.rows.shape[1], device=self.rows.device)

    @property
    def mask(self) -> Tensor:
        """(questions, longest): true at words, false at padding."""
        return self.positions < self.lengths[:, None]


class Inputs(nn.Module):
    """The embedding layer: a vector for each word, with its frames' if the model reads them."""

    def __init__(
        self, *, words: int, word_size: int, frames: int, frame_size: int, dropout: float
    ) -> None:
        super().__init__()
        self.words = nn.Embedding(words, word_size, sparse=True)
        self.frames = nn.EmbeddingBag(frames, frame_size, mode="mean") if frames else None
        if self.frames is not None:
            nn.init.uniform_(self.frames.weight, -1, 1)
        self.size = word_size + (frame_size if frames else 0)
        self.dropout = nn.Dropout(dropout)

    def forward(self, pairs: Sequence[EncodedPair]) -> Questions:
        distinct: dict[tuple[int, Sequence[int]], int] = {}
        rows = [
            [
                distinct.setdefault((word, frames or ()), len(distinct))
                for word, frames in zip_longest(question.words, question.frames)
            ]
            for side in zip(*pairs, strict=True)
            for question in side
        ]
        # A word gets one dropout mask, whatever its frames, or it would look unlike itself.
        words: dict[int, int] = {}
        places = self._tensor([words.setdefault(word, len(words)) for word, _ in distinct])
        vectors = self.dropout(self.words(self._tensor(list(words))))
        if self.frames is not None:
            bags = [frames for _, frames in distinct]
            starts = self._tensor([0, *accumulate(map(len, bags[:-1]))])
            frames, table = self._tensor([f for bag in bags for f in bag]), self.frames.weight
            means = functional.embedding_bag(frames, self.dropout(table), starts)  # equation 17
            vectors = torch.cat([functional.embedding(places, vectors), means], 1)  # equation 18
        lengths = [len(row) for row in rows]
        longest = max(lengths)
        padded = [row + [0] * (longest - len(row)) for row in rows]
        return Questions(vectors, self._tensor(padded), self._tensor(lengths))

    def _tensor(self, numbers: list[int] | list[list[int]]) -> Tensor:
        return torch.tensor(numbers, device=self.words.weight.device)


class Lstm(nn.Module):
    """Equations 1 to 7. Written out, it computes Wx once for each distinct word in a batch,
    which makes it about twice as fast on a CPU as `nn.LSTM`."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.w = nn.Linear(input_size, 4 * size)
        self.u = nn.Linear(size, 4 * size, bias=False)
        # An open forget gate lets the first words reach the last state from the start.
        self.w.bias.data[size : 2 * size] = 2.0

    def forward(self, vectors: Tensor, steps: list[Tensor]) -> Tensor:
        """The states, step after step. `steps[t]` holds word t of each question that has one,
        longest question first, as a row of `vectors`."""
        inputs = functional.embedding(torch.cat(steps), self.w(vectors))
        h = c = inputs.new_zeros(len(steps[0]), self.u.in_features)
        states = []
        for wx in inputs.split([len(step) for step in steps]):
            if len(wx) < len(h):
                h, c = h[: len(wx)], c[: len(wx)]
            i, f, o, candidate = torch.addmm(wx, h, self.u.weight.T).chunk(4, dim=1)
            c = f.sigmoid() * c + i.sigmoid() * candidate.tanh()
            h = o.sigmoid() * c.tanh()
            states.append(h)
        return torch.cat(states)


class BlstmEncoder(nn.Module):
    """Gives each word a state, from an LSTM in each direction."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.forwards = Lstm(input_size, size // 2)
        self.backwards = Lstm(input_size, size // 2)

    def forward(self, questions: Questions) -> Tensor:
        order = questions.lengths.argsort(descending=True)
        active = questions.mask.sum(dim=0)  # how many questions have a word at each position
        starts, rank = active.cumsum(0) - active, order.argsort()[:, None]
        onwards = questions.positions * questions.mask
        mirrored = (questions.lengths[:, None] - 1 - questions.positions).clamp(min=0)
        halves = []
        for lstm, positions in ((self.forwards, onwards), (self.backwards, mirrored)):
            words = questions.rows.gather(1, positions)[order]
            steps = [words[:count, t] for t, count in enumerate(active.tolist())]
            with recurrent_precision():
                states = lstm(questions.vectors, steps)
            halves.append(functional.embedding(starts[positions] + rank, states))
        return torch.cat(halves, dim=2) * questions.mask[..., None]

    def summary(self, questions: Questions) -> Tensor:
        """Equation 8: the last forward state beside the last backward state."""
        forwards, backwards = self(questions).chunk(2, dim=2)
        last = forwards[torch.arange(len(forwards)), questions.lengths - 1]
        return torch.cat([last, backwards[:, 0]], dim=1)


class Windows(nn.Module):
    """A 1-D convolution over three words, before its activation."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.filters = nn.Linear(input_size, _WINDOW * size)

    def forward(self, questions: Questions) -> Tensor:
        terms = functional.pad(self.filters(questions.vectors), (0, 0, 0, 1))  # a row of zeros
        nothing = len(terms) - 1
        rows = functional.pad(questions.rows.where(questions.mask, nothing), (1, 1), value=nothing)
        slots = torch.arange(_WINDOW, device=rows.device)
        windows = (rows.unfold(1, _WINDOW, 1) * _WINDOW + slots).flatten(0, 1)
        sums = functional.embedding_bag(windows, terms.view(len(terms) * _WINDOW, -1), mode="sum")
        return sums.view(*questions.rows.shape, -1)


class CnnEncoder(nn.Module):
    """Gives each word a state, from a convolution over the words around it."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.windows = Windows(input_size, size)

    def forward(self, questions: Questions) -> Tensor:
        return functional.relu(self.windows(questions)) * questions.mask[..., None]

    def summary(self, questions: Questions) -> Tensor:
        states: Tensor = self(questions)
        return states.max(dim=1).values


Encoder = BlstmEncoder | CnnEncoder
