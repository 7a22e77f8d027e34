"""Training the parser: what it sees in what order, its loss, and the choice of its thresholds."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from dqi_core.base.progress import Progress
from dqi_core.frames.lexicon import Lexicon
from dqi_core.nn.encoder import pretrained
from dqi_core.nn.tensors import Checkpoint, anneal
from dqi_core.parser import scoring
from dqi_core.parser.card import ParserCard, ParserSettings
from dqi_core.parser.examples import Example
from dqi_core.parser.features import WINDOW, Featurizer
from dqi_core.parser.inventory import Candidate, Inventory, count_labels
from dqi_core.parser.labeller import Labeller, batches_by_size
from dqi_core.parser.network import FrameNetwork, Targets
from dqi_core.parser.preparation import TrainingExamples

_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5)
_VERB_THRESHOLDS = (0.02, 0.05, 0.1)
_VERB_ALLOWANCE = 0.0025  # of target F1
_PRIOR_SPEED = 8  # a prior is a single number, seldom used, so it takes larger steps

_EXEMPLAR_STAGES = 6
_REPLAYED_SHARE = 0.2  # of the exemplars go among the full text, so rare frames are not forgotten

# Telling the frame from all others, not only from the lemma's, teaches more for each example.
_ALL_FRAMES_WEIGHT = 0.3


def untrained(settings: ParserSettings, lexicon: Lexicon, examples: TrainingExamples) -> Labeller:
    """A new parser, with a pretrained encoder and random heads."""
    torch.manual_seed(settings.seed)
    shape, tokenizer, weights = pretrained(settings.encoder)
    inventory = Inventory(lexicon, count_labels(examples.full_text + examples.exemplars, lexicon))
    labeller = Labeller(
        ParserCard(settings=settings, shape=shape), Featurizer(inventory, tokenizer)
    )
    labeller.network.encoder.load_bert(weights)
    return labeller


@dataclass(frozen=True)
class Stage:
    """The work between two checkpoints."""

    name: str
    batches: list[list[Example]]
    dropout: float


def train(
    labeller: Labeller,
    stages: Sequence[Stage],
    dev: scoring.GoldSet,
    checkpoints: Path,
    progress: Progress,
) -> None:
    """Train in place, starting after the last stage that `checkpoints` holds."""
    network = labeller.network
    optimizer = _optimizer(network, labeller.card.settings)
    checkpoint = Checkpoint(checkpoints / "parser.safetensors", {"network": network}, [optimizer])
    curve: list[dict[str, float]] = checkpoint.restore().get("curve", [])
    steps = sum(len(stage.batches) for stage in stages)
    step = sum(len(stage.batches) for stage in stages[: len(curve)])

    for stage in stages[len(curve) :]:
        network.set_dropout(stage.dropout)
        network.train()
        for done, batch in enumerate(stage.batches, start=1):
            step += 1
            anneal(optimizer, step / steps)
            optimizer.zero_grad()
            _batch_loss(labeller, batch).backward()
            nn.utils.clip_grad_norm_(
                network.parameters(), 200.0, error_if_nonfinite=True, foreach=True
            )
            optimizer.step()
            progress(stage.name, done, len(stage.batches))
        scores = {
            "frame_accuracy": scoring.frame_accuracy(labeller, dev, given_lemma=True),
            "element_f1": scoring.element_f1(labeller, dev),
            **scoring.from_raw_text(labeller, dev),
        }
        curve.append({"step": step, **scores})
        checkpoint.save({"curve": curve})
        note = ", ".join(f"{name} {value:.1%}" for name, value in scores.items())
        progress(stage.name, len(stage.batches), len(stage.batches), f"dev {note}")

    labeller.card = labeller.card.model_copy(update={"dev_curve": curve})
    _choose_thresholds(labeller, dev)


def _choose_thresholds(labeller: Labeller, dev: scoring.GoldSet) -> None:
    def use(**changes: float) -> Labeller:
        thresholds = labeller.card.thresholds.model_copy(update=changes)
        labeller.card = labeller.card.model_copy(update={"thresholds": thresholds})
        return labeller

    def target_f1(target: float, verb: float) -> float:
        return scoring.from_raw_text(use(target=target, verb=verb), dev)["target_f1"]

    element = max(_THRESHOLDS, key=lambda value: scoring.element_f1(use(element=value), dev))
    best, target = max((target_f1(value, value), value) for value in _THRESHOLDS)
    # A missed verb takes all its roles with it, so verbs get the lowest bar that dev can afford.
    affordable = (v for v in _VERB_THRESHOLDS if target_f1(target, v) >= best - _VERB_ALLOWANCE)
    use(element=element, target=target, verb=next(affordable, target))


def _optimizer(network: FrameNetwork, settings: ParserSettings) -> torch.optim.Optimizer:
    encoder = network.encoder
    encoder.requires_grad_(False)
    tuned = encoder.layers[settings.frozen_layers :].requires_grad_(True)
    heads = [(name, p) for name, p in network.named_parameters() if not name.startswith("encoder")]
    priors = ("unit_prior", "target_prior", "tag_fits_unit", "span_shape")
    groups = [
        (list(tuned.parameters()), settings.encoder_rate),
        ([p for name, p in heads if not name.startswith(priors)], settings.head_rate),
        ([p for name, p in heads if name.startswith(priors)], settings.head_rate * _PRIOR_SPEED),
    ]
    return torch.optim.AdamW(
        [{"params": parameters, "peak": rate} for parameters, rate in groups], fused=True
    )


def stages(
    examples: TrainingExamples, settings: ParserSettings, featurizer: Featurizer
) -> list[Stage]:
    """The stages of a training run in order, each with its batches."""
    rng = random.Random(settings.seed)

    def stage(name: str, seen: Sequence[Example], dropout: float) -> Stage:
        fitting = [e if len(e.reading) <= WINDOW else e.part(0, WINDOW) for e in seen]
        usable = [example for example in rng.sample(fitting, len(fitting)) if example.annotations]
        sizes = {number: featurizer.size(e.reading) for number, e in enumerate(usable)}
        batches = [[usable[n] for n in b] for b in batches_by_size(sizes, settings.batch_pieces)]
        return Stage(name, rng.sample(batches, len(batches)), dropout)

    exemplars = _most_useful(examples.exemplars, settings.exemplar_share, rng)
    replayed = round(len(exemplars) * _REPLAYED_SHARE)
    first = exemplars[replayed:] + examples.full_text + examples.full_text_questions
    rng.shuffle(first)
    epochs = settings.full_text_epochs
    return [
        # Text that is seen once cannot be overfitted, and dropout is slow.
        stage(f"Exemplars {part + 1}/{_EXEMPLAR_STAGES}", first[part::_EXEMPLAR_STAGES], 0.0)
        for part in range(_EXEMPLAR_STAGES)
    ] + [
        stage(
            f"Full text {epoch + 1}/{epochs}",
            examples.full_text
            + examples.full_text_questions[epoch % 3 :: 3]
            + exemplars[epoch:replayed:epochs],
            0.1,
        )
        for epoch in range(epochs)
    ]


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


def _batch_loss(labeller: Labeller, examples: Sequence[Example]) -> Tensor:
    """The summed loss of the target, frame and element heads."""
    network, inventory = labeller.network, labeller.inventory
    readings, complete = [e.reading for e in examples], [e.complete for e in examples]
    annotations = [annotation for example in examples for annotation in example.annotations]
    gold, decoys, contested = [], [], []
    for row, example in enumerate(examples):
        own, others = _candidates(example, inventory)
        gold += [(row, candidate) for candidate in own]
        decoys += [(row, candidate) for candidate in others]
        contested += [example.complete or bool(others)] * len(own)

    sentences = labeller.featurizer.sentences(readings)
    states = network.encode(sentences)
    targets = Targets.of(gold + decoys, complete)
    scores = network.score_frames(states, sentences, targets)
    target_loss = functional.binary_cross_entropy_with_logits(
        scores.is_target,
        torch.tensor([1.0] * len(gold) + [0.0] * len(decoys)),
        torch.tensor(contested + [True] * len(decoys)).float(),
        reduction="sum",
    )

    frames, links = labeller.element_inputs(
        readings, sentences, gold, [a.frame for a in annotations]
    )
    units = torch.tensor([inventory.unit_numbers[a.frame, a.lexical_unit] for a in annotations])
    frame_loss = -scores.units[: len(gold)][targets.units[: len(gold)] == units[:, None]].sum()
    frame_loss += _ALL_FRAMES_WEIGHT * functional.cross_entropy(
        scores.all_frames[: len(gold)], frames, reduction="sum"
    )

    elements = [
        (number, e.start, e.end - 1, inventory.lexicon.frames[a.frame].elements.index(e.name))
        for number, a in enumerate(annotations)
        for e in a.elements
    ]
    spans = network.score_elements(states, sentences, Targets.of(gold, complete), frames, links)
    return target_loss + frame_loss + spans.loss(torch.tensor(elements).long().view(-1, 4))


def _candidates(example: Example, inventory: Inventory) -> tuple[list[Candidate], list[Candidate]]:
    """A candidate for each annotation, and those that are known not to be targets.

    An exemplar says nothing of other words, only that "give" is no target within "give up".
    """
    found = {candidate.words: candidate for candidate in inventory.candidates(example.reading)}
    own = []
    for annotation in example.annotations:
        units = {inventory.unit_numbers[annotation.frame, annotation.lexical_unit]}
        units.update(found[annotation.target].units if annotation.target in found else ())
        own.append(Candidate(annotation.target, tuple(sorted(units))))
    targets = {annotation.target for annotation in example.annotations}
    covered = {word for target in targets for word in target}
    others = [
        candidate
        for words, candidate in found.items()
        if words not in targets and (example.complete or covered.intersection(words))
    ]
    return own, others
