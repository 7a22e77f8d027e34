"""Models of `transformers`, for training and conversion. Importing this takes seconds."""

import json
from pathlib import Path

from transformers import (
    AutoModel,
    DebertaV2Config,
    DebertaV2ForSequenceClassification,
    PreTrainedModel,
)
from transformers.utils import logging

from dqi_core.nn.tensors import read_weights

logging.disable_progress_bar()

# What the parts of a stored DeBERTa are called in its file, and in transformers.
_DEBERTA_PARTS = {
    "pieces": "deberta.embeddings.word_embeddings",
    "distances": "deberta.encoder.rel_embeddings",
    "norm": "deberta.embeddings.LayerNorm",
    "distance_norm": "deberta.encoder.LayerNorm",
    "pooler": "pooler.dense",
    "classifier": "classifier",
}
_DEBERTA_LAYER_PARTS = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "attended": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "output_norm": "output.LayerNorm",
}


def load_model(folder: Path) -> PreTrainedModel:
    """The bare encoder of a checkpoint, without its head."""
    return AutoModel.from_pretrained(folder, use_safetensors=True, dtype="float32")


def stored_deberta(folder: Path) -> DebertaV2ForSequenceClassification:
    """The entailment model of an `nli-cosine` that version 0.1 trained."""
    config = DebertaV2Config(
        **(shape := json.loads((folder / "encoder.json").read_bytes())),
        pooler_hidden_size=shape["hidden_size"],
        relative_attention=True,
        position_biased_input=False,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
        norm_rel_ebd="layer_norm",
    )
    parts = _DEBERTA_PARTS | {
        f"layers.{layer}.{stored}": f"deberta.encoder.layer.{layer}.{theirs}"
        for layer in range(config.num_hidden_layers)
        for stored, theirs in _DEBERTA_LAYER_PARTS.items()
    }
    weights = {}
    for name, tensor in read_weights(folder / "weights.safetensors").items():
        part, _, kind = name.removeprefix("deberta.").rpartition(".")
        weights[f"{parts[part]}.{kind}"] = tensor
    model = DebertaV2ForSequenceClassification(config)
    model.load_state_dict(weights)
    return model.eval()
