"""The one training loop of the pair networks."""

import copy
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import ceil

import torch
from torch import nn
from torch.nn import functional
from torch.optim.swa_utils import get_ema_multi_avg_fn

from dqi_core.models.batches import EncodedPair, PairNetwork, predict, shuffled_batches
from dqi_core.models.interfaces import Curve, Training
from dqi_core.models.stopwatch import Stopwatch
from dqi_core.models.trainer_settings import TrainerSettings
from dqi_core.nn.hardware import training_device, training_precision
from dqi_core.nn.tensors import Checkpoint, anneal

Examples = Sequence[tuple[EncodedPair, int]]

_AVERAGE_EVERY = 10  # steps; averaging the embeddings at each step would cost more than the step


@contextmanager
def _without_denormals() -> Iterator[None]:
    """Dead units leave tiny numbers, which slow a CPU several-fold unless it rounds them to 0."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)  # it applies to all of the host program's arithmetic


@_without_denormals()
def train(
    network: PairNetwork,
    examples_of_epoch: Callable[[int], Examples],
    dev_pairs: Sequence[EncodedPair],
    settings: TrainerSettings,
    training: Training,
) -> Curve:
    """Leave `network` with the weights that did best on dev, and return each check's scores."""
    run = _Run(network.to(training_device()), settings, training)
    dev = list(zip(dev_pairs, training.dev_labels.tolist(), strict=True))
    dev = random.Random(0).sample(dev, min(len(dev), settings.check_pairs or len(dev)))
    while not run.finished():
        epoch = int(run.epochs)
        examples = examples_of_epoch(epoch)
        lengths = [network.length(pair) for pair, _ in examples]
        batches = shuffled_batches(lengths, settings.batch_size, seed=settings.seed + epoch + 1)
        first = done = round((run.epochs - epoch) * len(batches))
        last = _next_check(first, len(batches), epoch, settings)
        with run.stopwatch:
            while done < last and (done == first or not run.stopwatch.expired):
                batch = [examples[row] for row in batches[done]]
                done += 1
                run.step(batch, epoch * len(batches) + done, len(batches), averaging=done == last)
                training.progress(f"Epoch {epoch + 1}", done, len(batches))
        accuracy = run.check(dev, epoch + done / len(batches))
        training.progress(f"Epoch {epoch + 1}", done, len(batches), f"dev accuracy {accuracy:.2%}")
    network.load_state_dict(run.best.state_dict())
    network.cpu()
    return run.curve


def _next_check(done: int, batches: int, epoch: int, settings: TrainerSettings) -> int:
    """How many of this epoch's batches will be done when dev is next scored."""
    parts = range(1, settings.checks_per_epoch + 1)
    regular = min(end for p in parts if (end := ceil(batches * p / len(parts))) > done)
    final = ceil(batches * (settings.max_epochs - epoch))
    return min(regular, max(final, done + 1))


class _Run:
    """The state of a training run, which is what a checkpoint holds."""

    def __init__(self, network: PairNetwork, settings: TrainerSettings, training: Training) -> None:
        self._network, self._settings, self._training = network, settings, training
        self._averaged = copy.deepcopy(network) if settings.averaged_epochs else network
        self.best = copy.deepcopy(network)
        self._optimizers = _optimizers(network, settings)
        networks = {"network": network, "best": self.best}
        networks |= {"averaged": self._averaged} if settings.averaged_epochs else {}
        path = training.checkpoints / "network.safetensors"
        self._checkpoint = Checkpoint(path, networks, self._optimizers)
        self.curve: Curve = self._checkpoint.restore().get("curve", [])
        self.stopwatch = Stopwatch(self.curve, settings.max_minutes, torch.get_num_threads())

    @property
    def epochs(self) -> float:
        return self.curve[-1]["epoch"] if self.curve else 0.0

    def finished(self) -> bool:
        stalled = self._checks_since_best() >= self._settings.patience
        return self.epochs >= self._settings.max_epochs or stalled or self.stopwatch.expired

    def step(self, batch: Examples, number: int, per_epoch: int, *, averaging: bool) -> None:
        network, settings = self._network.train(), self._settings
        with training_precision(network.device):
            logits = network([pair for pair, _ in batch])
        labels = torch.tensor([label for _, label in batch], device=network.device)
        network.zero_grad()
        functional.cross_entropy(logits.float(), labels).backward()
        if settings.anneal:
            for optimizer in self._optimizers:
                anneal(optimizer, number / (per_epoch * settings.max_epochs))
            nn.utils.clip_grad_norm_(self._optimizers[-1].param_groups[0]["params"], 1.0)
        for optimizer in self._optimizers:
            optimizer.step()
        if settings.averaged_epochs and (averaging or number % _AVERAGE_EVERY == 0):
            # Early on the mean reaches less far back, or it would be mostly the random start.
            reach = min(settings.averaged_epochs * per_epoch, number / 5) / _AVERAGE_EVERY
            average = get_ema_multi_avg_fn(1 - 1 / max(1.0, reach))
            average(list(self._averaged.parameters()), list(network.parameters()), None)

    def check(self, dev: Examples, epochs: float) -> float:
        called = predict(self._averaged, [pair for pair, _ in dev]) > 0.5
        accuracy = float((called == [label for _, label in dev]).mean())
        point = {"epoch": round(epochs, 7), "accuracy": accuracy, "minutes": self.stopwatch.minutes}
        self.curve.append(point)
        if self._checks_since_best() == 0:
            self.best.load_state_dict(self._averaged.state_dict())
        self._checkpoint.save({"curve": self.curve})
        self._training.watch(self.curve)
        return accuracy

    def _checks_since_best(self) -> int:
        accuracies = [point["accuracy"] for point in self.curve]
        if self._settings.anneal or not accuracies:
            return 0
        return len(accuracies) - 1 - accuracies.index(max(accuracies))


def _optimizers(network: nn.Module, settings: TrainerSettings) -> list[torch.optim.Optimizer]:
    """Adam, in its lazy form for the embeddings: a step touches only the words in its batch."""
    sparse = [m.weight for m in network.modules() if isinstance(m, nn.Embedding) and m.sparse]
    dense = [weight for weight in network.parameters() if all(weight is not s for s in sparse)]
    rate, embedding_rate = settings.learning_rate, settings.learning_rate * settings.embedding_speed
    return [
        torch.optim.SparseAdam([{"params": sparse, "lr": embedding_rate, "peak": embedding_rate}]),
        torch.optim.Adam([{"params": dense, "lr": rate, "peak": rate}], fused=True),
    ]
