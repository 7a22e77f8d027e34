"""The networks that set every word of one question against the other's: AP, DA and AI.

Each is a reconstruction: attentive pooling (dos Santos et al., 2016), decomposable attention
(Parikh et al., 2016) and attentive interaction (Zhang et al., 2017).
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from dqi_core.models.batches import EncodedPair, PairNetwork
from dqi_core.models.interfaces import Attention, Pairs
from dqi_core.models.networks.encoders import BlstmEncoder, CnnEncoder, Encoder, Inputs
from dqi_core.models.networks.neural import NeuralModel
from dqi_core.models.networks.siamese import ZhangSettings, classifier, matching

NEVER = -1e4  # a score that no maximum or softmax picks, and that half precision can hold

_INTERACTION_SIZE = 48


class PairwiseSettings(ZhangSettings, frozen=True):
    """The settings of a network that sets every word against every other."""

    max_words: PositiveInt | None = 200  # memory grows with the square of this


class Side(NamedTuple):
    """The encoded words of one question from each pair in a batch."""

    states: Tensor  # (pairs, longest, size)
    mask: Tensor  # (pairs, longest)

    def softmax(self, scores: Tensor) -> Tensor:
        """(pairs, longest) → weights over this side's words."""
        return scores.masked_fill(~self.mask, NEVER).softmax(dim=1)

    def pooled(self, weights: Tensor) -> Tensor:
        return (weights[:, None] @ self.states)[:, 0]


class Attended(NamedTuple):
    """What an attention layer gives: features to classify, and where it looked."""

    features: Tensor  # (pairs, features), for the classifier
    grid: Tensor  # (pairs, first's words, second's words)
    weights: tuple[Tensor, Tensor]  # each side's, (pairs, longest)


class AttentiveNetwork(PairNetwork):
    """An encoder, an attention layer that each subclass supplies, and a classifier."""

    def __init__(self, inputs: Inputs, encoder: type[Encoder], settings: ZhangSettings) -> None:
        super().__init__()
        self.inputs = inputs
        self.encoder = encoder(inputs.size, settings.state_size)
        self.classifier = classifier(self.add_layers(settings), settings)

    @abstractmethod
    def add_layers(self, settings: ZhangSettings) -> int:
        """Add the attention's layers, and return the number of features that `attend` gives."""

    @abstractmethod
    def attend(self, first: Side, second: Side) -> Attended: ...

    def attended(self, pairs: Sequence[EncodedPair]) -> Attended:
        questions = self.inputs(pairs)
        return self.attend(*map(Side, self.encoder(questions).chunk(2), questions.mask.chunk(2)))

    def forward(self, pairs: Sequence[EncodedPair]) -> Tensor:
        logits: Tensor = self.classifier(self.attended(pairs).features)
        return logits


def _both_are_words(first: Side, second: Side) -> Tensor:
    """(pairs, first's words, second's words)"""
    return first.mask[:, :, None] & second.mask[:, None, :]


class AttentiveModel(NeuralModel):
    """A kind names its network and its encoder."""

    Settings = PairwiseSettings
    network: ClassVar[type[AttentiveNetwork]]
    encoder: ClassVar[type[Encoder]]
    _network: AttentiveNetwork

    @classmethod
    def build(cls, inputs: Inputs, settings: PairwiseSettings) -> PairNetwork:
        return cls.network(inputs, cls.encoder, settings)

    @torch.inference_mode()
    def attention(self, pair: Pairs) -> Attention:
        [texts] = pair.texts
        found = self._network.eval().attended(self._encode(pair))
        first, second = (self._words(text) for text in sorted(texts))
        attention = Attention(
            (first, second),
            found.grid[0, : len(first), : len(second)].numpy(),
            (found.weights[0][0, : len(first)].numpy(), found.weights[1][0, : len(second)].numpy()),
        )
        return attention if texts[0] <= texts[1] else attention.swapped()


class AttentivePooling(AttentiveNetwork):
    """G = tanh(H₁ᵀ U H₂). A word weighs as much as its best match in the other question."""

    def add_layers(self, settings: ZhangSettings) -> int:
        self.u = nn.Linear(settings.state_size, settings.state_size, bias=False)
        return 2 * settings.state_size

    def attend(self, first: Side, second: Side) -> Attended:
        g = torch.tanh(self.u(first.states) @ second.states.mT)
        g = g.masked_fill(~_both_are_words(first, second), NEVER)
        weights = first.softmax(g.amax(dim=2)), second.softmax(g.amax(dim=1))
        return Attended(matching(first.pooled(weights[0]), second.pooled(weights[1])), g, weights)


class ApCnn(AttentiveModel):
    """Weighs each window of words by its best match in the other question."""

    network, encoder = AttentivePooling, CnnEncoder


class ApBlstm(AttentiveModel):
    """Weighs each BLSTM state by its best match in the other question."""

    network, encoder = AttentivePooling, BlstmEncoder


class DecomposableAttention(AttentiveNetwork):
    """The network of `da-cnn` and `da-blstm`: attend, compare, aggregate."""

    def add_layers(self, settings: ZhangSettings) -> int:
        state, hidden = settings.state_size, settings.hidden_size
        self.f = nn.Sequential(nn.Linear(state, hidden), nn.ReLU())
        self.g = nn.Sequential(nn.Linear(2 * state, hidden), nn.ReLU())
        return 2 * hidden

    def attend(self, first: Side, second: Side) -> Attended:
        e = self.f(first.states) @ self.f(second.states).mT
        e = e.masked_fill(~_both_are_words(first, second), NEVER)
        to_second, to_first = e.softmax(dim=2), e.mT.softmax(dim=2)
        v1 = self._compare_and_aggregate(first, to_second @ second.states)
        v2 = self._compare_and_aggregate(second, to_first @ first.states)
        weights = _received(to_first, second), _received(to_second, first)
        return Attended(torch.cat([v1, v2], dim=1), (to_second + to_first.mT) / 2, weights)

    def _compare_and_aggregate(self, side: Side, aligned: Tensor) -> Tensor:
        compared: Tensor = self.g(torch.cat([side.states - aligned, side.states * aligned], dim=2))
        return (compared * side.mask[..., None]).sum(dim=1)


def _received(attention: Tensor, giver: Side) -> Tensor:
    return (attention * giver.mask[..., None]).sum(dim=1) / giver.mask.sum(dim=1, keepdim=True)


class DaCnn(AttentiveModel):
    """Aligns each window of words with the other question, compares the two, and sums."""

    network, encoder = DecomposableAttention, CnnEncoder


class DaBlstm(AttentiveModel):
    """Aligns each BLSTM state with the other question, compares the two, and sums."""

    network, encoder = DecomposableAttention, BlstmEncoder


class AttentiveInteraction(AttentiveNetwork):
    """The network of `ai-cnn` and `ai-blstm`."""

    def add_layers(self, settings: ZhangSettings) -> int:
        size = _INTERACTION_SIZE
        self.project = nn.Sequential(nn.Linear(settings.state_size, size), nn.LayerNorm(size))
        self.interact = nn.Sequential(nn.Linear(size, size), nn.ReLU())
        self.score = nn.Sequential(
            nn.Linear(settings.state_size + size, size), nn.Tanh(), nn.Linear(size, 1)
        )
        return 2 * settings.state_size

    def attend(self, first: Side, second: Side) -> Attended:
        products = self.project(first.states)[:, :, None] * self.project(second.states)[:, None]
        # (pairs, first's words, second's words, size), never below the padding's zero
        interactions = self.interact(products) * _both_are_words(first, second)[..., None]
        weights = (
            self._weights(first, interactions.max(dim=2).values),
            self._weights(second, interactions.max(dim=1).values),
        )
        features = matching(first.pooled(weights[0]), second.pooled(weights[1]))
        return Attended(features, interactions.detach().mean(dim=3), weights)

    def _weights(self, side: Side, interactions: Tensor) -> Tensor:
        return side.softmax(self.score(torch.cat([side.states, interactions], dim=2))[..., 0])


class AiCnn(AttentiveModel):
    """Weighs each window of words by itself and by how it interacts with the other question."""

    network, encoder = AttentiveInteraction, CnnEncoder


class AiBlstm(AttentiveModel):
    """Weighs each BLSTM state by itself and by how it interacts with the other question."""

    network, encoder = AttentiveInteraction, BlstmEncoder
