"""The parser's network in torch, for training: an encoder, and the weights of the heads."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import BertModel

from dqi_core.nn.pretrained import stored_bert
from dqi_core.nn.runtime import Encoder
from dqi_core.nn.stored import read_arrays
from dqi_core.nn.tensors import save_weights
from dqi_core.parser.card import ParserCard
from dqi_core.parser.features import SHAPES_OF_SPAN, Featurizer, Sentences
from dqi_core.parser.heads import POINTER, SIZE, Heads, Tables
from dqi_core.parser.inventory import Inventory
from dqi_core.parser.labeller import Labeller
from dqi_core.parser.operations import NEVER, Operations


class FrameNetwork(nn.Module):
    """Holds all that the parser learns. `heads.py` says how the weights are used."""

    def __init__(self, encoder: BertModel, featurizer: Featurizer) -> None:
        super().__init__()
        inventory, hidden = featurizer.inventory, encoder.config.hidden_size
        frames, units, roles = inventory.frames, inventory.units, inventory.roles
        self.encoder = encoder
        self.dropout = nn.Dropout(0.0)
        self.tables = tables = Tables(inventory)
        self.unit_is_verb = torch.tensor([inventory.is_verb(n) for n in range(len(units))])

        self.tag = _table(len(inventory.tags), hidden)
        self.relation = _table(len(inventory.relations), hidden)

        self.sense = nn.Linear(hidden, SIZE)
        self.frame = _table(len(frames), SIZE)
        self.unit_prior = _table(len(units), 2, spread=0)  # anywhere, and in running text
        self.tag_fits_unit = _table(len(inventory.tags), tables.unit_pos.max() + 1, spread=0)

        self.target_input = nn.Linear(hidden + 2, POINTER)
        self.target_shape = _table(3 * 2, POINTER)
        self.target_frame = _table(len(frames), POINTER)
        self.target_prior = _table(len(units), 1, spread=0)
        self.target_output = nn.Linear(POINTER, 1)

        self.word_input, self.trigger_input = nn.Linear(hidden, SIZE), nn.Linear(hidden, SIZE)
        self.frame_input = _table(len(frames), SIZE)
        self.text_kind = _table(2, SIZE)
        self.links = nn.ModuleList(_table(size, SIZE, spread=0.2) for size in featurizer.link_sizes)
        self.forwards = nn.LSTM(SIZE, SIZE * 2 // 3, batch_first=True)
        self.backwards = nn.LSTM(SIZE, SIZE * 2 // 3, batch_first=True)
        self.edges = nn.Linear(SIZE + 2 * self.forwards.hidden_size, 2 * POINTER)
        self.pairing = nn.Linear(POINTER, POINTER, bias=False)
        self.any_role = nn.Parameter(torch.zeros(2 * POINTER))
        self.role = _table(len(roles), 2 * POINTER + 1, spread=0)
        self.role_by_name = _table(tables.role_name.max() + 1, 2 * POINTER + 1)
        self.role_by_ancestor = _table(tables.role_ancestor.max() + 1, 2 * POINTER + 1, spread=0)
        self.span_shape = _table(SHAPES_OF_SPAN, 1, spread=0)

    def head_weights(self) -> dict[str, nn.Parameter]:
        """The parameters that are not the encoder's, by name."""
        return {name: p for name, p in self.named_parameters() if not name.startswith("encoder.")}

    def heads(self) -> Heads:
        """The heads, on tensors that have gradients."""
        return Heads(self.head_weights(), self.tables, _TorchOperations(self))

    def encode(self, sentences: Sentences) -> Tensor:
        """→ (sentences, pieces, hidden)"""
        pieces = pad_sequence([torch.tensor(ids) for ids in sentences.pieces], batch_first=True)
        states: Tensor = self.encoder(pieces, attention_mask=pieces != 0).last_hidden_state
        return states

    def start_from(self, smaller: "FrameNetwork") -> None:
        """Take the weights of a network with fewer frames or units. The new rows start at zero."""
        own = self.state_dict()
        for name, weights in smaller.state_dict().items():
            own[name].zero_()[tuple(map(slice, weights.shape))] = weights

    def move_towards(self, smaller: "FrameNetwork", share: float) -> None:
        """Move the weights that both networks have by `share` of the way to the other's."""
        own = self.state_dict()
        for name, weights in smaller.state_dict().items():
            own[name][tuple(map(slice, weights.shape))].lerp_(weights, share)

    def set_dropout(self, rate: float) -> None:
        """Set the share of each encoder layer's output that is dropped. The heads get twice it."""
        self.dropout.p = 2 * rate
        for layer in self.encoder.encoder.layer:
            layer.attention.output.dropout.p = layer.output.dropout.p = rate


@dataclass
class Learner:
    """A parser in training."""

    card: ParserCard
    featurizer: Featurizer
    network: FrameNetwork

    @classmethod
    def load(cls, folder: Path) -> Self:
        """A trained parser, to train further."""
        card, featurizer = ParserCard.read(folder), Featurizer.read(folder)
        path = folder / "weights.safetensors"
        network = FrameNetwork(stored_bert(card.shape, path), featurizer)
        stored = read_arrays(path, without=("encoder.",))
        for name, parameter in network.head_weights().items():
            parameter.data.copy_(torch.from_numpy(stored[name]))
        return cls(card, featurizer, network)

    def save(self, folder: Path) -> None:
        """Store the card, lexicon, labels, tokenizer and weights in `folder`."""
        self.card.write(folder)
        self.featurizer.write(folder)
        save_weights(self.network, folder / "weights.safetensors")

    def labeller(self) -> Labeller:
        """The parser as it is now, which holds until training goes on."""
        weights = {name: p.detach().numpy() for name, p in self.network.head_weights().items()}
        encoder = Encoder(None, lambda: self.network.encoder)
        return Labeller(self.card, self.featurizer, weights, encoder)

    def grown(self, inventory: Inventory) -> Self:
        """A copy to train further, whose inventory has more lexical units than this one's."""
        featurizer = Featurizer(inventory, self.featurizer.tokenizer)
        encoder = BertModel(self.network.encoder.config, add_pooling_layer=False)
        network = FrameNetwork(encoder, featurizer)
        network.start_from(self.network)
        return type(self)(self.card, featurizer, network)


class _TorchOperations(Operations):
    """The heads' operations, for training."""

    def __init__(self, network: FrameNetwork) -> None:
        self._network = network

    def array(self, numbers: NDArray[Any]) -> Tensor:
        return torch.from_numpy(numbers).float()

    def rows(self, table: Tensor, numbers: NDArray[np.int64]) -> Tensor:
        return functional.embedding(torch.from_numpy(numbers), table)

    def joined(self, arrays: Sequence[Tensor]) -> Tensor:
        return torch.cat(list(arrays), dim=-1)

    def only_where(self, possible: NDArray[np.bool_], scores: Tensor) -> Tensor:
        return torch.where(torch.from_numpy(possible), scores, NEVER)

    def linear(self, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        return functional.linear(inputs, weight, bias)

    def exp(self, values: Tensor) -> Tensor:
        return values.exp()

    def gelu(self, values: Tensor) -> Tensor:
        return functional.gelu(values)

    def log_softmax(self, logits: Tensor) -> Tensor:
        return logits.log_softmax(-1)

    def normalised(self, values: Tensor) -> Tensor:
        return functional.layer_norm(values, values.shape[-1:])

    def lstm(self, name: str, words: Tensor) -> Tensor:
        states: Tensor = self._network.get_submodule(name)(words)[0]
        return states

    def constant(self, values: Tensor) -> Tensor:
        return values.detach()

    def dropout(self, values: Tensor) -> Tensor:
        kept: Tensor = self._network.dropout(values)
        return kept


def _table(rows: int, size: int, *, spread: float = 0.05) -> nn.Embedding:
    table = nn.Embedding(rows, size)
    table.weight.data *= spread
    return table
