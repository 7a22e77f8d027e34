"""`blstm`: the Siamese bidirectional LSTM of Zhang, Sun and Wang, equations 1 to 9."""

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from dqi_core.models.neural import NeuralModel, NeuralSettings
from dqi_core.models.trainer import Questions


class BlstmSettings(NeuralSettings, frozen=True):
    state_size: int = Field(300, ge=2, multiple_of=2)  # of H: half for each direction
    hidden_size: PositiveInt = 200
    dropout: float = Field(0.2, ge=0, lt=1)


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
        """Each question's last state. `steps[t]` holds word t of each question that has one,
        longest question first, as a row of `vectors`."""
        inputs = functional.embedding(torch.cat(steps), self.w(vectors))
        h = c = vectors.new_zeros(len(steps[0]), self.u.in_features)
        finished = []
        for wx in inputs.split([len(step) for step in steps]):
            if len(wx) < len(h):
                finished.append(h[len(wx) :])
                h, c = h[: len(wx)], c[: len(wx)]
            i, f, o, candidate = torch.addmm(wx, h, self.u.weight.T).chunk(4, dim=1)
            c = f.sigmoid() * c + i.sigmoid() * candidate.tanh()
            h = o.sigmoid() * c.tanh()
        return torch.cat([h, *reversed(finished)])


class SiameseBlstm(nn.Module):
    def __init__(self, embedding: nn.Embedding, settings: BlstmSettings) -> None:
        super().__init__()
        self.embedding = embedding
        self.dropout = nn.Dropout(settings.dropout)
        self.forwards = Lstm(embedding.embedding_dim, settings.state_size // 2)
        self.backwards = Lstm(embedding.embedding_dim, settings.state_size // 2)
        self.classifier = nn.Sequential(
            nn.Linear(2 * settings.state_size, settings.hidden_size),
            nn.ReLU(),
            nn.Dropout(settings.dropout),
            nn.Linear(settings.hidden_size, 2),
        )

    def encode(self, questions: Questions) -> Tensor:
        """Equation 8: the last forward state beside the last backward state."""
        lengths, order = questions.lengths.sort(descending=True)
        distinct, words = questions.words[order].unique(return_inverse=True)
        vectors = self.dropout(self.embedding(distinct))  # (distinct words, embedding)
        mirrored = words.gather(1, (lengths[:, None] - 1 - torch.arange(words.shape[1])).clamp(0))
        active = [int((lengths > t).sum()) for t in range(int(lengths[0]))]
        states = [
            lstm(vectors, [sequence[:count, t] for t, count in enumerate(active)])
            for lstm, sequence in ((self.forwards, words), (self.backwards, mirrored))
        ]
        return torch.cat(states, dim=1)[order.argsort()]  # (questions, state)

    def forward(self, questions: Questions) -> Tensor:
        h1, h2 = self.encode(questions).chunk(2)
        logits: Tensor = self.classifier(torch.cat([(h1 - h2).abs(), h1 * h2], dim=1))  # eq. 9
        return logits


class Blstm(NeuralModel):
    """Reads each question as one vector, and classifies their difference and product.

    Train one with `dqi train blstm --data quora --name mine --set dropout=0.3`.
    """

    Settings = BlstmSettings

    @staticmethod
    def build(embedding: nn.Embedding, settings: BlstmSettings) -> nn.Module:
        return SiameseBlstm(embedding, settings)
