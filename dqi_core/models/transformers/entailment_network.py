"""The entailment model in torch: training a low-rank adapter (LoRA), and merging it in."""

from collections.abc import Sequence
from pathlib import Path

import peft
import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification, PreTrainedModel

from dqi_core.base.errors import DqiError
from dqi_core.models.batches import Encoded, EncodedPair, PairNetwork
from dqi_core.models.transformers.entailment import Input, Weights
from dqi_core.nn.tensors import padded_inputs

# The two layers that turn the first piece's state into the labels' logits, in each architecture.
_HEADS = {
    "roberta": ("classifier.dense", "classifier.out_proj"),
    "bert": ("bert.pooler.dense", "classifier"),
    "deberta-v2": ("pooler.dense", "classifier"),
}


class EntailmentNetwork(PairNetwork):
    """A stock NLI model of which only an adapter and the head are trained."""

    def __init__(self, stock: Path, *, rank: int, frozen_layers: int) -> None:
        super().__init__()
        self.model = _stock_model(stock)
        self._labels = _labels(self.model)
        layers = tuple(
            f"encoder.layer.{layer}."
            for layer in range(frozen_layers, self.model.config.num_hidden_layers)
        )
        if not layers:
            raise DqiError(f"With frozen_layers={frozen_layers}, no layer is left to train.")
        encoder = self.model.base_model
        linear = [name for name, part in encoder.named_modules() if isinstance(part, nn.Linear)]
        _add_adapter(encoder, rank, [name for name in linear if name.startswith(layers)])
        for name in _HEADS[self.model.config.model_type]:
            self.model.get_submodule(name).requires_grad_(True)

    @staticmethod
    def encoded(entry: Input) -> EncodedPair:
        """An input in the trainer's form: the pieces of token type 0, and then the others."""
        cut = entry.types.count(0)
        return Encoded(entry.pieces[:cut]), Encoded(entry.pieces[cut:])

    @staticmethod
    def length(pair: EncodedPair) -> int:
        return sum(len(part.words) for part in pair)

    def forward(self, pairs: Sequence[EncodedPair]) -> Tensor:
        pieces = [[*a.words, *b.words] for a, b in pairs]
        types = [[0] * len(a.words) + [1] * len(b.words) for a, b in pairs]
        logits = self.model(**padded_inputs(self.model, pieces, types)).logits[:, self._labels]
        return torch.stack([logits[:, 1:].logsumexp(1), logits[:, 0]], 1)

    def start_from(self, adapter: Weights, head: Weights) -> None:
        """Take the weights of an earlier training with the same stock model and settings."""
        stored = {name: torch.tensor(weights) for name, weights in (adapter | head).items()}
        if {n: w.shape for n, w in adapter.items()} != {
            n: w.shape for n, w in self.adapter().items()
        }:
            raise DqiError("The model to start from has another encoder, rank or frozen_layers.")
        self.model.base_model.load_state_dict(stored, strict=False)
        dense, labels = map(self.model.get_submodule, _HEADS[self.model.config.model_type])
        for kind in ("weight", "bias"):
            dense.state_dict()[kind].copy_(stored[f"dense.{kind}"])
            labels.state_dict()[kind][self._labels] = stored[f"labels.{kind}"]

    def adapter(self) -> Weights:
        """The two thin matrices of each adapted layer."""
        state = self.model.base_model.state_dict()
        return {name: weights.numpy() for name, weights in state.items() if ".lora_" in name}


def head_weights(model: PreTrainedModel) -> Weights:
    """The model's head, with the entailment label first."""
    dense, labels = map(model.get_submodule, _HEADS[model.config.model_type])
    head = {f"dense.{name}": weights for name, weights in dense.state_dict().items()}
    head |= {f"labels.{name}": w[_labels(model)] for name, w in labels.state_dict().items()}
    if model.config.model_type == "deberta-v2":
        head["gelu"] = torch.ones(1)  # the others have tanh between the two layers
    return {name: weights.numpy() for name, weights in head.items()}


def merged_encoder(stock: Path, adapter: Weights) -> PreTrainedModel:
    """The stock model's encoder, with the adapter added to its weights."""
    encoder = _stock_model(stock).base_model
    down = {name.partition(".lora_A")[0]: w for name, w in adapter.items() if ".lora_A" in name}
    adapted = _add_adapter(encoder, len(next(iter(down.values()))), list(down))
    encoder.load_state_dict({name: torch.tensor(w) for name, w in adapter.items()}, strict=False)
    return adapted.merge_and_unload().eval()


def _add_adapter(encoder: PreTrainedModel, rank: int, layers: list[str]) -> peft.LoraModel:
    """Freeze the encoder, and give each of those linear layers an adapter."""
    config = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=layers)
    return peft.LoraModel(encoder, config, "default")


def _stock_model(folder: Path) -> PreTrainedModel:
    try:
        model = AutoModelForSequenceClassification.from_pretrained(
            folder, use_safetensors=True, dtype="float32"
        )
    except (OSError, ValueError) as error:
        raise DqiError(
            f"Could not read the NLI model in {folder} ({str(error).splitlines()[0]}). It needs "
            "config.json, tokenizer.json and model.safetensors."
        ) from error
    if model.config.model_type not in _HEADS:
        raise DqiError(
            f"The encoder's architecture is {model.config.model_type}. Choose a RoBERTa, a BERT or "
            "a DeBERTa-v3."
        )
    return model


def _labels(model: PreTrainedModel) -> list[int]:
    """The numbers of the model's labels, with entailment first."""
    numbers = {name.lower(): int(number) for number, name in model.config.id2label.items()}
    if "entailment" not in numbers:
        raise DqiError("The encoder has no label named entailment. Choose an NLI model.")
    return [numbers.pop("entailment"), *numbers.values()]
