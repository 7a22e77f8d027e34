"""What the parser is trained to minimise."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from dqi_core.parser.examples import Example
from dqi_core.parser.inventory import Candidate, Inventory
from dqi_core.parser.labeller import Labeller
from dqi_core.parser.network import Targets

# Telling the frame from all others, not only from the lemma's, teaches more for each example.
_ALL_FRAMES_WEIGHT = 0.3


def batch_loss(labeller: Labeller, examples: Sequence[Example]) -> Tensor:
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
