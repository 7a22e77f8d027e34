"""BERT, which MiniLM is a small case of. Ours spares every command the import of transformers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import torch
from pydantic import BaseModel
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from dqi_core.base.downloads import encoder_files
from dqi_core.base.errors import DqiError

Shape = TypeVar("Shape", bound=BaseModel)

_SPECIAL_PIECES = ("[CLS]", "[SEP]", "[UNK]")
_LAYER_PARTS = {
    "self_attn.out_proj": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "linear1": "intermediate.dense",
    "linear2": "output.dense",
    "norm2": "output.LayerNorm",
}


class EncoderShape(BaseModel, frozen=True):
    """The keys of a BERT model's config.json."""

    vocab_size: int
    hidden_size: int
    num_hidden_layers: int
    num_attention_heads: int
    intermediate_size: int
    max_position_embeddings: int = 512


class Encoder(nn.Module):
    """Called on word pieces, it gives a vector for each that depends on all the others."""

    def __init__(self, shape: EncoderShape) -> None:
        super().__init__()
        size = shape.hidden_size
        # Always loaded, and drawing so many random numbers first would take half a second.
        self.pieces = nn.Embedding.from_pretrained(torch.zeros(shape.vocab_size, size), False)
        self.positions = nn.Embedding(shape.max_position_embeddings, size)
        self.norm = nn.LayerNorm(size, eps=1e-12)
        self.layers = nn.ModuleList(_Layer(shape) for _ in range(shape.num_hidden_layers))
        self.register_load_state_dict_pre_hook(_rename_version_1_weights)  # type: ignore[no-untyped-call]

    def forward(
        self, pieces: Tensor, extra: Tensor | float = 0.0, *, first: bool = False
    ) -> Tensor:
        """(sentences, pieces), padded with 0 → (sentences, pieces, hidden)

        `extra` is added to the pieces' embeddings. With `first`, only the first piece's vector is
        returned, which saves most of the last layer's work.
        """
        states, present = self._embed(pieces, extra), (pieces != 0)[:, None, None]
        *layers, last = self.layers
        for layer in layers:
            states = layer(states, present)
        result: Tensor = last(states, present, 1 if first else None)
        return result

    def attention(self, pieces: Tensor, extra: Tensor | float = 0.0) -> Tensor:
        """(sentences, pieces), unpadded → (sentences, pieces, pieces): the mean of all heads"""
        states, layers = self._embed(pieces, extra), []
        for layer in self.layers:
            assert isinstance(layer, _Layer)
            layers.append(layer.self_attn.weights(states).mean(dim=1))
            states = layer(states, None)
        return torch.stack(layers).mean(dim=0)

    def set_dropout(self, rate: float) -> None:
        """Set the share of each layer's output that training drops."""
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = rate

    def load_bert(self, bert: Mapping[str, Tensor]) -> None:
        """Take the weights of a transformers checkpoint, as `pretrained` gives them."""
        # Google's own checkpoints call a norm's weight gamma, and its bias beta.
        bert = {k.replace(".gamma", ".weight").replace(".beta", ".bias"): bert[k] for k in bert}
        first_segment = bert["embeddings.token_type_embeddings.weight"][0]
        state = {
            "pieces.weight": bert["embeddings.word_embeddings.weight"],
            "positions.weight": bert["embeddings.position_embeddings.weight"] + first_segment,
        }
        for kind in ("weight", "bias"):
            state[f"norm.{kind}"] = bert[f"embeddings.LayerNorm.{kind}"]
            for number in range(len(self.layers)):
                ours, theirs = f"layers.{number}", f"encoder.layer.{number}"
                state[f"{ours}.self_attn.in_proj.{kind}"] = torch.cat(
                    [bert[f"{theirs}.attention.self.{p}.{kind}"] for p in ("query", "key", "value")]
                )
                for part, bert_part in _LAYER_PARTS.items():
                    state[f"{ours}.{part}.{kind}"] = bert[f"{theirs}.{bert_part}.{kind}"]
        self.load_state_dict(state)

    def _embed(self, pieces: Tensor, extra: Tensor | float) -> Tensor:
        positions = self.positions.weight[: pieces.shape[1]]
        states: Tensor = self.norm(self.pieces(pieces) + positions + extra)
        return states


class _Layer(nn.Module):
    """Self-attention and then a feed-forward network, each added to its input and normalised."""

    def __init__(self, shape: EncoderShape) -> None:
        super().__init__()
        size = shape.hidden_size
        self.self_attn = _SelfAttention(size, shape.num_attention_heads)
        self.norm1 = nn.LayerNorm(size, eps=1e-12)
        self.linear1 = nn.Linear(size, shape.intermediate_size)
        self.linear2 = nn.Linear(shape.intermediate_size, size)
        self.norm2 = nn.LayerNorm(size, eps=1e-12)
        self.dropout = nn.Dropout(0.0)

    def forward(self, states: Tensor, present: Tensor | None, wanted: int | None = None) -> Tensor:
        """(sentences, pieces, hidden) → the new states of the first `wanted` pieces, or of all"""
        attended = self.self_attn(states, present, wanted)
        states = self.norm1(states[:, :wanted] + self.dropout(attended))
        # In place, because getting fresh memory for so wide a tensor takes longer than the GELU.
        change = self.linear2(torch.ops.aten.gelu_(self.linear1(states)))
        result: Tensor = self.norm2(states + self.dropout(change))
        return result


class _SelfAttention(nn.Module):
    """Attention with several heads, made of plain linear layers that a `Runner` can replace."""

    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self._heads = heads
        self.in_proj = nn.Linear(size, 3 * size)
        self.out_proj = nn.Linear(size, size)

    def forward(self, states: Tensor, present: Tensor | None, wanted: int | None) -> Tensor:
        query, key, value = self._project(states)
        mixed = functional.scaled_dot_product_attention(query[:, :, :wanted], key, value, present)
        result: Tensor = self.out_proj(mixed.transpose(1, 2).flatten(2))
        return result

    def weights(self, states: Tensor) -> Tensor:
        """→ (sentences, heads, pieces, pieces)"""
        query, key, _ = self._project(states)
        return torch.softmax(query @ key.mT / key.shape[-1] ** 0.5, dim=-1)

    def _project(self, states: Tensor) -> tuple[Tensor, ...]:
        """→ the queries, keys and values, each (sentences, heads, pieces, hidden / heads)"""
        projected: Tensor = self.in_proj(states).unflatten(-1, (3, self._heads, -1))
        return projected.permute(2, 0, 3, 1, 4).unbind()


def _rename_version_1_weights(_: nn.Module, state: dict[str, Tensor], *__: Any) -> None:
    """Stored models may name the attention's weights as `nn.MultiheadAttention` does."""
    for name in [name for name in state if ".in_proj_" in name]:
        state[name.replace(".in_proj_", ".in_proj.")] = state.pop(name)


def pretrained(name: str) -> tuple[EncoderShape, Tokenizer, dict[str, Tensor]]:
    """A BERT model from a folder or the Hugging Face Hub."""
    shape, tokenizer, weights = checkpoint(name, EncoderShape, "BERT")
    weights = {key.removeprefix("bert."): value for key, value in weights.items()}
    if "encoder.layer.0.attention.self.query.weight" not in weights:
        raise DqiError(f"The weights of the encoder {name} are not BERT's. Choose a BERT model.")
    return shape, tokenizer, weights


def checkpoint(
    name: str, shape_class: type[Shape], architecture: str
) -> tuple[Shape, Tokenizer, dict[str, Tensor]]:
    """The configuration, tokenizer and weights of a model in a folder or on the Hub."""
    cure = "Check the folder's or the model's name, the network and any proxy."
    folder = Path(name) if Path(name).is_dir() else encoder_files(name, cure)
    try:
        shape = shape_class.model_validate_json((folder / "config.json").read_bytes())
        tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text(encoding="utf-8"))
        weights = load_file(folder / "model.safetensors")
    except Exception as error:  # tokenizers and safetensors each have their own
        raise DqiError(
            f"Could not read the encoder {name} ({str(error).splitlines()[0]}). It must be a "
            f"{architecture} model, with config.json, tokenizer.json and model.safetensors."
        ) from error
    if missing := [piece for piece in _SPECIAL_PIECES if tokenizer.token_to_id(piece) is None]:
        raise DqiError(
            f"The encoder {name} has no {missing[0]} in its vocabulary, so it is not a "
            f"{architecture} model that the workbench can train. Choose another encoder."
        )
    return shape, tokenizer, weights
