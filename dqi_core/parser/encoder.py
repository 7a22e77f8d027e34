"""MiniLM in torch's own layers, which spares every command the import of transformers."""

from collections.abc import Mapping

import torch
from pydantic import BaseModel
from torch import Tensor, nn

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
    def __init__(self, shape: EncoderShape) -> None:
        super().__init__()
        size = shape.hidden_size
        self.pieces = nn.Embedding(shape.vocab_size, size)
        self.positions = nn.Embedding(shape.max_position_embeddings, size)
        self.norm = nn.LayerNorm(size, eps=1e-12)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                size,
                shape.num_attention_heads,
                shape.intermediate_size,
                dropout=0.0,
                activation="gelu",
                layer_norm_eps=1e-12,
                batch_first=True,
            )
            for _ in range(shape.num_hidden_layers)
        )

    def forward(self, pieces: Tensor) -> Tensor:
        """(sentences, pieces), padded with 0 → (sentences, pieces, hidden)"""
        states: Tensor = self.norm(self.pieces(pieces) + self.positions.weight[: pieces.shape[1]])
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=pieces == 0)
        return states

    def set_dropout(self, rate: float) -> None:
        for name, module in self.layers.named_modules():
            if isinstance(module, nn.Dropout) and name.endswith(("dropout1", "dropout2")):
                module.p = rate

    def load_bert(self, bert: Mapping[str, Tensor]) -> None:
        first_segment = bert["embeddings.token_type_embeddings.weight"][0]
        state = {
            "pieces.weight": bert["embeddings.word_embeddings.weight"],
            "positions.weight": bert["embeddings.position_embeddings.weight"] + first_segment,
        }
        for kind in ("weight", "bias"):
            state[f"norm.{kind}"] = bert[f"embeddings.LayerNorm.{kind}"]
            for number in range(len(self.layers)):
                ours, theirs = f"layers.{number}", f"encoder.layer.{number}"
                state[f"{ours}.self_attn.in_proj_{kind}"] = torch.cat(
                    [bert[f"{theirs}.attention.self.{p}.{kind}"] for p in ("query", "key", "value")]
                )
                for part, bert_part in _LAYER_PARTS.items():
                    state[f"{ours}.{part}.{kind}"] = bert[f"{theirs}.{bert_part}.{kind}"]
        self.load_state_dict(state)
