"""Models of `transformers`, for training and conversion. Importing this takes seconds."""

import json
import re
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from transformers import (
    AutoModel,
    BertConfig,
    BertModel,
    DebertaV2Config,
    DebertaV2ForSequenceClassification,
    PreTrainedModel,
)
from transformers.utils import logging

from dqi_core.base.downloads import encoder_files
from dqi_core.base.errors import DqiError
from dqi_core.nn.stored import EncoderShape
from dqi_core.nn.tensors import read_weights

logging.disable_progress_bar()

_SPECIAL_PIECES = ("[CLS]", "[SEP]", "[UNK]")

# What the parts of a network that version 0.1 trained are called in its file, and in transformers.
_BERT_PARTS = {
    "pieces": "embeddings.word_embeddings",
    "positions": "embeddings.position_embeddings",
    "norm": "embeddings.LayerNorm",
}
_BERT_LAYER_PARTS = {
    "self_attn.out_proj": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "linear1": "intermediate.dense",
    "linear2": "output.dense",
    "norm2": "output.LayerNorm",
}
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


def pretrained_bert(name: str) -> tuple[EncoderShape, Tokenizer, BertModel]:
    """A BERT to train, from a folder or the Hugging Face Hub."""
    cure = "Check the folder's or the model's name, the network and any proxy."
    folder = Path(name) if Path(name).is_dir() else encoder_files(name, cure)
    try:
        shape = EncoderShape.model_validate_json((folder / "config.json").read_bytes())
        tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text(encoding="utf-8"))
        stored = load_file(folder / "model.safetensors")
    except Exception as error:  # tokenizers and safetensors each have their own
        raise DqiError(
            f"Could not read the encoder {name} ({str(error).splitlines()[0]}). It must be a "
            "BERT model, with config.json, tokenizer.json and model.safetensors."
        ) from error
    if missing := [piece for piece in _SPECIAL_PIECES if tokenizer.token_to_id(piece) is None]:
        raise DqiError(
            f"The encoder {name} has no {missing[0]} in its vocabulary, so it is not a "
            "BERT model that the workbench can train. Choose another encoder."
        )
    # Google's own checkpoints call a norm's weight gamma, and its bias beta.
    weights = {
        key.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): tensor
        for key, tensor in stored.items()
    }
    try:
        return shape, tokenizer, _bert(shape, weights)
    except KeyError:
        raise DqiError(
            f"The weights of the encoder {name} are not BERT's. Choose a BERT model."
        ) from None


def stored_bert(shape: EncoderShape, path: Path) -> BertModel:
    """The part named `encoder` of a network that the workbench trained, in any of its versions."""
    stored = read_weights(path)
    weights = {
        name.removeprefix("encoder."): tensor
        for name, tensor in stored.items()
        if name.startswith("encoder.")
    }
    if "pieces.weight" in weights:
        weights = _renamed_from_version_1(weights)
        # A cross-encoder's marks were a table of their own. A parser has no token types.
        no_types = torch.zeros(1, shape.hidden_size)
        weights["embeddings.token_type_embeddings.weight"] = stored.get("marks.weight", no_types)
    return _bert(shape, weights)


def _bert(shape: EncoderShape, weights: dict[str, Tensor]) -> BertModel:
    config = BertConfig(
        **shape.model_dump(),
        type_vocab_size=len(weights["embeddings.token_type_embeddings.weight"]),
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    model = BertModel(config, add_pooling_layer=False)
    model.load_state_dict({name: weights[name] for name in model.state_dict()})
    return model.eval()


def _renamed_from_version_1(stored: dict[str, Tensor]) -> dict[str, Tensor]:
    weights = {}
    for name, tensor in stored.items():
        part, _, kind = name.replace("in_proj_", "in_proj.").rpartition(".")
        if not (in_layer := re.fullmatch(r"layers\.(\d+)\.(.+)", part)):
            weights[f"{_BERT_PARTS[part]}.{kind}"] = tensor
            continue
        layer, part = f"encoder.layer.{in_layer[1]}", in_layer[2]
        if part == "self_attn.in_proj":
            for role, third in zip(("query", "key", "value"), tensor.chunk(3), strict=True):
                weights[f"{layer}.attention.self.{role}.{kind}"] = third
        else:
            weights[f"{layer}.{_BERT_LAYER_PARTS[part]}.{kind}"] = tensor
    return weights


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
