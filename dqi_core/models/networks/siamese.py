"""`blstm` and `cnn`: each question becomes one vector, equations 1 to 9."""

from collections.abc import Sequence

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn

from dqi_core.models.batches import EncodedPair, PairNetwork
from dqi_core.models.networks.encoders import BlstmEncoder, CnnEncoder, Encoder, Inputs
from dqi_core.models.networks.neural import NeuralModel, NeuralSettings


class ZhangSettings(NeuralSettings, frozen=True):
    """The settings of the networks of Zhang, Sun and Wang."""

    state_size: int = Field(300, ge=2, multiple_of=2)  # of H; a BLSTM has half for each direction
    hidden_size: PositiveInt = 200


def classifier(input_size: int, settings: ZhangSettings) -> nn.Module:
    """Build the last layers, which turn a pair's features into two logits."""
    return nn.Sequential(
        nn.Linear(input_size, settings.hidden_size),
        nn.ReLU(),
        nn.Dropout(settings.dropout),
        nn.Linear(settings.hidden_size, 2),
    )


def matching(h1: Tensor, h2: Tensor) -> Tensor:
    """Return the matching features of two question vectors, by equation 9."""
    return torch.cat([(h1 - h2).abs(), h1 * h2], dim=1)


class Siamese(PairNetwork):
    """Encodes each question alone, with the same weights, and classifies the two vectors."""

    def __init__(self, inputs: Inputs, encoder: type[Encoder], settings: ZhangSettings) -> None:
        super().__init__()
        self.inputs = inputs
        self.encoder = encoder(inputs.size, settings.state_size)
        self.classifier = classifier(2 * settings.state_size, settings)

    def forward(self, pairs: Sequence[EncodedPair]) -> Tensor:
        h1, h2 = self.encoder.summary(self.inputs(pairs)).chunk(2)
        logits: Tensor = self.classifier(matching(h1, h2))
        return logits


class Blstm(NeuralModel):
    """Reads each question with a bidirectional LSTM, and compares the two last states.

    Train one with `dqi train blstm --data quora --name mine --set frame_embeddings=true`.
    """

    Settings = ZhangSettings

    @staticmethod
    def build(inputs: Inputs, settings: ZhangSettings) -> PairNetwork:
        return Siamese(inputs, BlstmEncoder, settings)


class Cnn(NeuralModel):
    """Reads each question with a convolution and max-pooling, and compares the two vectors."""

    Settings = ZhangSettings

    @staticmethod
    def build(inputs: Inputs, settings: ZhangSettings) -> PairNetwork:
        return Siamese(inputs, CnnEncoder, settings)
