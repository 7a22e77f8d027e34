"""Training the parser: what it sees in what order, and the choice of its thresholds."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import torch
from torch import nn

from dqi_core.base.progress import Progress
from dqi_core.frames.lexicon import Lexicon
from dqi_core.nn.pretrained import pretrained_bert
from dqi_core.nn.tensors import Checkpoint, anneal
from dqi_core.parser import scoring
from dqi_core.parser.card import ParserCard, ParserSettings
from dqi_core.parser.examples import Example
from dqi_core.parser.features import WINDOW, Featurizer
from dqi_core.parser.inventory import Inventory, count_labels, with_units_of
from dqi_core.parser.labeller import batches_by_size
from dqi_core.parser.loss import batch_loss
from dqi_core.parser.network import FrameNetwork, Learner
from dqi_core.parser.preparation import TrainingExamples

_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5)
_PRIOR_SPEED = 8  # a prior is a single number, seldom used, so it takes larger steps

_EXEMPLAR_STAGES = 6
_REPLAYED_SHARE = 0.2  # of the exemplars go among the full text, so rare frames are not forgotten

# For each everyday question in an epoch, this many of FrameNet's sentences are replayed.
_REPLAYED_FULL_TEXT, _REPLAYED_QUESTIONS, _REPLAYED_EXEMPLARS = 0.2, 0.08, 0.35
_EVERYDAY_RATE = 0.6  # of the settings' learning rates
# Averaging with the earlier weights wins back most of the accuracy that is lost on FrameNet's dev.
_KEPT_SHARE = 0.25
# FrameNet's dev text cannot choose these. They were chosen on half of recipes/everyday_dev.jsonl.
_EVERYDAY_THRESHOLDS = {
    "verb": 0.05,
    "sense": 0.4,
    "element": 0.4,
    "guess": 0.45,
    "unlisted": 0.02,
    "temperature": 1.5,
}


@dataclass(frozen=True)
class _Stage:
    """The work between two checkpoints."""

    name: str
    examples: list[Example]
    dropout: float


def untrained(settings: ParserSettings, lexicon: Lexicon, examples: TrainingExamples) -> Learner:
    """A new parser, with a pretrained encoder and random heads."""
    torch.manual_seed(settings.seed)
    shape, tokenizer, encoder = pretrained_bert(settings.encoder)
    inventory = Inventory(lexicon, count_labels(examples.full_text + examples.exemplars, lexicon))
    featurizer = Featurizer(inventory, tokenizer)
    card = ParserCard(settings=settings, shape=shape)
    return Learner(card, featurizer, FrameNetwork(encoder, featurizer))


def learn_framenet(
    learner: Learner,
    examples: TrainingExamples,
    dev: scoring.GoldSet,
    checkpoints: Path,
    progress: Progress,
) -> None:
    """Train in place: one pass over the exemplars, and then several over the full text.

    A run goes on after the last stage that the folder `checkpoints` holds.
    """
    settings = learner.card.settings
    rng = random.Random(settings.seed)
    exemplars = _most_useful(examples.exemplars, settings.exemplar_share, rng)
    replayed = round(len(exemplars) * _REPLAYED_SHARE)
    first = exemplars[replayed:] + examples.full_text + examples.full_text_questions
    rng.shuffle(first)
    # Text that is seen once cannot be overfitted, and dropout is slow.
    stages = [
        _Stage(f"Exemplars {part + 1}/{_EXEMPLAR_STAGES}", first[part::_EXEMPLAR_STAGES], 0.0)
        for part in range(_EXEMPLAR_STAGES)
    ]
    epochs = settings.full_text_epochs
    for epoch in range(epochs):
        seen = examples.full_text + examples.full_text_questions[epoch % 3 :: 3]
        seen += exemplars[epoch:replayed:epochs]
        stages.append(_Stage(f"Full text {epoch + 1}/{epochs}", seen, 0.1))
    _train(learner, stages, 1.0, dev, checkpoints / "framenet.safetensors", progress)
    _choose_thresholds(learner, dev)


def learn_everyday(
    trained: Learner,
    questions: Sequence[tuple[Example, Example]],
    framenet: TrainingExamples,
    dev: scoring.GoldSet,
    checkpoints: Path,
    progress: Progress,
) -> Learner:
    """A copy of a trained parser that has also learnt the questions and their lexical units.

    Each question comes in the two forms that `everyday_examples` gives. Some of FrameNet's text
    is mixed in, so that the parser does not forget it.
    """
    settings = trained.card.settings
    rng = random.Random(settings.seed)
    written, hurried = (_with_earlier(form, trained) for form in zip(*questions, strict=True))
    learner = trained.grown(with_units_of(written, trained.featurizer.inventory))

    # The other senses of the questions' words are the likeliest to be forgotten, so their
    # exemplars come round three times as often as the rest.
    taught = {a.lexical_unit for example in written for a in example.annotations}
    rivals = [e for e in framenet.exemplars if e.annotations[0].lexical_unit in taught]
    replays = [
        (_endless(framenet.full_text, rng), _REPLAYED_FULL_TEXT),
        (_endless(framenet.full_text_questions, rng), _REPLAYED_QUESTIONS),
        (_endless(framenet.exemplars + rivals * 2, rng), _REPLAYED_EXEMPLARS),
    ]
    stages, epochs = [], settings.everyday_epochs
    for epoch in range(epochs):
        seen = [written[n] if (n + epoch) % 3 else hurried[n] for n in range(len(written))]
        for replay, share in replays:
            seen += islice(replay, round(share * len(written)))
        stages.append(_Stage(f"Everyday questions {epoch + 1}/{epochs}", seen, 0.1))
    torch.manual_seed(settings.seed)
    _train(learner, stages, _EVERYDAY_RATE, dev, checkpoints / "everyday.safetensors", progress)
    learner.network.move_towards(trained.network, _KEPT_SHARE)
    _set_thresholds(learner, **_EVERYDAY_THRESHOLDS)
    return learner


def _train(
    learner: Learner,
    stages: Sequence[_Stage],
    rate: float,
    dev: scoring.GoldSet,
    checkpoint_file: Path,
    progress: Progress,
) -> None:
    """`rate` multiplies the settings' learning rates. The card gets dev's scores at each stage."""
    network, settings = learner.network, learner.card.settings
    rng = random.Random(settings.seed)
    batched = [_batches(stage.examples, learner, rng) for stage in stages]
    optimizer = _optimizer(network, settings, rate)
    checkpoint = Checkpoint(checkpoint_file, {"network": network}, [optimizer])
    curve: list[dict[str, float]] = checkpoint.restore().get("curve", [])
    step, steps = sum(map(len, batched[: len(curve)])), sum(map(len, batched))

    for stage, batches in list(zip(stages, batched, strict=True))[len(curve) :]:
        network.set_dropout(stage.dropout)
        network.train()
        for done, batch in enumerate(batches, start=1):
            step += 1
            anneal(optimizer, step / steps)
            optimizer.zero_grad()
            batch_loss(learner, batch).backward()
            nn.utils.clip_grad_norm_(
                network.parameters(), 200.0, error_if_nonfinite=True, foreach=True
            )
            optimizer.step()
            progress(stage.name, done, len(batches))
        labeller = learner.labeller()
        scores = {
            "frame_accuracy": scoring.frame_accuracy(labeller, dev, given_lemma=True),
            "element_f1": scoring.element_f1(labeller, dev),
            **scoring.from_raw_text(labeller, dev),
        }
        curve.append({"step": step, **scores})
        checkpoint.save({"curve": curve})
        note = ", ".join(f"{name} {value:.1%}" for name, value in scores.items())
        progress(stage.name, len(batches), len(batches), f"dev {note}")
    learner.card = learner.card.model_copy(update={"dev_curve": learner.card.dev_curve + curve})


def _batches(
    examples: Sequence[Example], learner: Learner, rng: random.Random
) -> list[list[Example]]:
    fitting = [e if len(e.reading) <= WINDOW else e.part(0, WINDOW) for e in examples]
    usable = [example for example in rng.sample(fitting, len(fitting)) if example.annotations]
    sizes = {number: learner.featurizer.size(e.reading) for number, e in enumerate(usable)}
    batches = batches_by_size(sizes, learner.card.settings.batch_pieces)
    return [[usable[number] for number in batch] for batch in rng.sample(batches, len(batches))]


def _optimizer(
    network: FrameNetwork, settings: ParserSettings, rate: float
) -> torch.optim.Optimizer:
    encoder = network.encoder
    encoder.requires_grad_(False)
    tuned = encoder.encoder.layer[settings.frozen_layers :].requires_grad_(True)
    heads = network.head_weights().items()
    priors = ("unit_prior", "target_prior", "tag_fits_unit", "span_shape")
    groups = [
        (list(tuned.parameters()), settings.encoder_rate),
        ([p for name, p in heads if not name.startswith(priors)], settings.head_rate),
        ([p for name, p in heads if name.startswith(priors)], settings.head_rate * _PRIOR_SPEED),
    ]
    return torch.optim.AdamW(
        [{"params": parameters, "peak": peak * rate} for parameters, peak in groups], fused=True
    )


def _choose_thresholds(learner: Learner, dev: scoring.GoldSet) -> None:
    def element_f1(value: float) -> float:
        _set_thresholds(learner, element=value)
        return scoring.element_f1(learner.labeller(), dev)

    def target_f1(value: float) -> float:
        _set_thresholds(learner, target=value, verb=value)
        return scoring.from_raw_text(learner.labeller(), dev)["target_f1"]

    element, target = max(_THRESHOLDS, key=element_f1), max(_THRESHOLDS, key=target_f1)
    _set_thresholds(learner, element=element, target=target, verb=target)


def _set_thresholds(learner: Learner, **changes: float) -> None:
    thresholds = learner.card.thresholds.model_copy(update=changes)
    learner.card = learner.card.model_copy(update={"thresholds": thresholds})


def _with_earlier(examples: Sequence[Example], learner: Learner) -> list[Example]:
    """The examples, each with the probabilities that the learner now gives to its candidates."""
    labeller = learner.labeller()
    requests = labeller.requests([example.reading for example in examples])
    return [
        replace(example, earlier=tuple(probabilities.items()))
        for example, probabilities in zip(
            examples, labeller.target_probabilities(requests), strict=True
        )
    ]


def _endless(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    while examples:
        yield from rng.sample(examples, len(examples))


def _most_useful(exemplars: Sequence[Example], share: float, rng: random.Random) -> list[Example]:
    """A shuffled share of the exemplars, with some of every unit and more of the common words."""
    frequency = Counter(lemma for example in exemplars for lemma in example.reading.lemmas)
    taken = Counter[tuple[str, str]]()

    def need(example: Example) -> float:
        annotation = example.annotations[0]
        taken[annotation.frame, annotation.lexical_unit] += 1
        lemma = example.reading.lemmas[annotation.target[0]]
        return float(frequency[lemma] ** 0.5 / taken[annotation.frame, annotation.lexical_unit])

    ranked = sorted(rng.sample(exemplars, len(exemplars)), key=need, reverse=True)
    chosen = [ranked[number % len(ranked)] for number in range(round(share * len(ranked)))]
    return rng.sample(chosen, len(chosen))
