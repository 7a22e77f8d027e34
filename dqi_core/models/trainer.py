"""The one training loop of the pair networks."""

import copy
import random
from collections.abc import Sequence
from typing import NamedTuple

import torch
from pydantic import BaseModel, Field, PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from torch.optim.swa_utils import get_ema_multi_avg_fn

from dqi_core.base.tensors import Checkpoint
from dqi_core.models.interfaces import Probabilities, Training

EncodedPair = tuple[list[int], list[int]]

_AVERAGE_EVERY = 10  # steps; averaging the embeddings at each step would cost more than the step
_POOL = 20  # batches that are sorted by length together


class TrainerSettings(BaseModel, frozen=True, extra="forbid"):
    learning_rate: PositiveFloat = 0.001
    batch_size: PositiveInt = 100
    max_epochs: PositiveInt = 8
    patience: PositiveInt = 1
    averaged_epochs: float = Field(0.75, ge=0)  # how far back the running mean of weights reaches
    seed: int = 0


class Questions(NamedTuple):
    """A batch of pairs: all the first questions, then all the second."""

    words: Tensor  # (2 × pairs, longest), padded at the end
    lengths: Tensor  # (2 × pairs,)


def train(
    network: nn.Module,
    train_pairs: Sequence[EncodedPair],
    dev_pairs: Sequence[EncodedPair],
    settings: TrainerSettings,
    training: Training,
) -> list[dict[str, float]]:
    """Leave `network` with the weights that did best on dev, and return each epoch's scores."""
    averaged, best = copy.deepcopy(network), copy.deepcopy(network)
    optimizers = _optimizers(network, settings.learning_rate)
    networks = {"network": network, "averaged": averaged, "best": best}
    checkpoint = Checkpoint(training.checkpoints / "network.safetensors", networks, optimizers)
    curve: list[dict[str, float]] = checkpoint.restore().get("curve", [])
    labels, dev_labels = torch.tensor(training.train_labels), torch.tensor(training.dev_labels)

    while len(curve) < settings.max_epochs and _epochs_since_best(curve) < settings.patience:
        epoch = len(curve) + 1
        batches = _batches(train_pairs, settings.batch_size, random.Random(settings.seed + epoch))
        reach = max(1.0, settings.averaged_epochs * len(batches) / _AVERAGE_EVERY)
        average = get_ema_multi_avg_fn(1 - 1 / reach)
        network.train()
        for step, rows in enumerate(batches, start=1):
            logits = network(_collate([train_pairs[row] for row in rows]))
            network.zero_grad()
            functional.cross_entropy(logits, labels[rows]).backward()
            for optimizer in optimizers:
                optimizer.step()
            if step % _AVERAGE_EVERY == 0 or step == len(batches):
                average(list(averaged.parameters()), list(network.parameters()), None)
            training.progress(f"Epoch {epoch}", step, len(batches))

        right = (torch.tensor(predict(averaged, dev_pairs)) > 0.5) == dev_labels
        curve.append({"epoch": epoch, "accuracy": right.double().mean().item()})
        if _epochs_since_best(curve) == 0:
            best.load_state_dict(averaged.state_dict())
        checkpoint.save({"curve": curve})
        note = f"dev accuracy {curve[-1]['accuracy']:.2%}"
        training.progress(f"Epoch {epoch}", len(batches), len(batches), note)

    network.load_state_dict(best.state_dict())
    return curve


@torch.inference_mode()
def predict(network: nn.Module, pairs: Sequence[EncodedPair]) -> Probabilities:
    network.eval()
    probabilities = torch.zeros(len(pairs), dtype=torch.float64)
    by_length = sorted(range(len(pairs)), key=lambda row: _length(pairs[row]))
    for start in range(0, len(pairs), 200):
        rows = by_length[start : start + 200]
        logits = network(_collate([pairs[row] for row in rows]))
        probabilities[rows] = logits.double().softmax(dim=1)[:, 1]
    return probabilities.numpy()


def _optimizers(network: nn.Module, rate: float) -> list[torch.optim.Optimizer]:
    """Adam, in its lazy form for the embeddings: a step touches only the words in its batch."""
    sparse = [module.weight for module in network.modules() if isinstance(module, nn.Embedding)]
    dense = [weight for weight in network.parameters() if all(weight is not s for s in sparse)]
    return [torch.optim.SparseAdam(sparse, lr=rate), torch.optim.Adam(dense, lr=rate, fused=True)]


def _epochs_since_best(curve: Sequence[dict[str, float]]) -> int:
    accuracies = [epoch["accuracy"] for epoch in curve]
    return len(curve) - 1 - accuracies.index(max(accuracies)) if curve else 0


def _batches(pairs: Sequence[EncodedPair], size: int, rng: random.Random) -> list[list[int]]:
    """Shuffled batches of pairs of about the same length, so that little is padding."""
    order = rng.sample(range(len(pairs)), len(pairs))
    batches = []
    for start in range(0, len(order), size * _POOL):
        pool = sorted(order[start : start + size * _POOL], key=lambda row: _length(pairs[row]))
        batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    return rng.sample(batches, len(batches))


def _length(pair: EncodedPair) -> int:
    return max(map(len, pair))


def _collate(pairs: Sequence[EncodedPair]) -> Questions:
    questions = [torch.tensor(words) for side in zip(*pairs, strict=True) for words in side]
    lengths = torch.tensor([len(words) for words in questions])
    return Questions(pad_sequence(questions, batch_first=True), lengths)
