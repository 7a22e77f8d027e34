"""What the network learns from a batch of examples, and from which of their words."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from dqi_core.parser.examples import NO_FRAME, Annotation, Example
from dqi_core.parser.heads import Targets
from dqi_core.parser.inventory import Candidate, Inventory
from dqi_core.parser.network import Learner
from dqi_core.parser.operations import NEVER
from dqi_core.parser.spans import SpanScores

# Telling the frame from all others, not only from the lemma's, teaches more for each example. It
# is also what lets the parser guess.
_ALL_FRAMES_WEIGHT = 0.5


def batch_loss(learner: Learner, examples: Sequence[Example]) -> Tensor:
    """The summed loss of the target, frame and element heads."""
    network, featurizer = learner.network, learner.featurizer
    heads, inventory = network.heads(), featurizer.inventory
    readings = [example.reading for example in examples]
    running = [example.source != "exemplar" for example in examples]
    annotations = [annotation for example in examples for annotation in example.annotations]

    gold, counted, others, wanted, not_verbs = [], [], [], [], []
    for row, example in enumerate(examples):
        found = {candidate.words: candidate for candidate in inventory.candidates(example.reading)}
        unannotated = list(_unannotated(example, list(found.values()), inventory))
        for annotation in example.annotations:
            senses = {inventory.unit_numbers[annotation.frame, annotation.lexical_unit]}
            senses.update(found[annotation.target].units if annotation.target in found else ())
            gold.append((row, Candidate(annotation.target, tuple(sorted(senses)))))
            counted.append((running[row] or bool(unannotated)) and _shows_a_target(annotation))
        for candidate, probability in unannotated:
            others.append((row, candidate))
            wanted.append(probability)
            not_verbs.append(_is_no_verb(example, candidate, inventory))

    sentences = featurizer.sentences(readings)
    states = heads.word_states(sentences, network.encode(sentences))
    targets = Targets.of(gold + others, running)
    scores = heads.score_frames(states, sentences, targets)
    loss = functional.binary_cross_entropy_with_logits(
        scores.is_target,
        torch.tensor([1.0] * len(gold) + wanted),
        torch.tensor(counted + [True] * len(others)).float(),
        reduction="sum",
    )

    units = torch.tensor([inventory.unit_numbers[a.frame, a.lexical_unit] for a in annotations])
    frames = torch.tensor([inventory.frames[annotation.frame] for annotation in annotations])
    offered = torch.from_numpy(targets.units)
    loss -= scores.units[: len(gold)][offered[: len(gold)] == units[:, None]].sum()
    loss += _ALL_FRAMES_WEIGHT * functional.cross_entropy(
        scores.all_frames[: len(gold)], frames, reduction="sum"
    )
    rows = torch.tensor([False] * len(gold) + not_verbs)
    verb_units = network.unit_is_verb[offered[rows]]
    loss -= scores.units[rows].masked_fill(verb_units, NEVER).logsumexp(1).sum()

    framed = [(g, a) for g, a in zip(gold, annotations, strict=True) if a.frame != NO_FRAME]
    if not framed:
        return loss
    chosen = [target for target, _ in framed]
    inputs = featurizer.element_inputs(readings, chosen, [a.frame for _, a in framed])
    spans = heads.score_elements(states, sentences, Targets.of(chosen, running), *inputs)
    elements = [
        (number, e.start, e.end - 1, inventory.lexicon.frames[a.frame].elements.index(e.name))
        for number, (_, a) in enumerate(framed)
        for e in a.elements
    ]
    return loss + span_loss(spans, torch.tensor(elements).long().view(-1, 4))


def span_loss(scores: SpanScores, gold: Tensor) -> Tensor:
    """The negative log-likelihood of `gold`, whose rows are (target, first, last, role)."""
    target, first, last, role = gold.T
    ends = scores.starts[target, first, role] + scores.ends[target, last, role]
    _, paths = SpanScores(*(part.double() for part in scores)).paths(torch)
    loss: Tensor = paths[:, 0, -1].log().sum() - (ends + scores.spans[target, first, last]).sum()
    return loss.float()


def _shows_a_target(annotation: Annotation) -> bool:
    """A noun with no frame is annotated for its sense, not because such nouns are targets."""
    return annotation.is_verb or annotation.frame != NO_FRAME


def _unannotated(
    example: Example, candidates: Sequence[Candidate], inventory: Inventory
) -> Iterator[tuple[Candidate, float]]:
    """The other candidates of which something is known, each with its probability as a target.

    An exemplar says only that "give" is no target within "give up". The full text says that what
    it passes over is no target, but its annotators had none of our verbs, and passed over many
    with a particle. In an everyday question, words other than verbs stay as they were.
    """
    targets = {annotation.target for annotation in example.annotations}
    covered = {word for target in targets for word in target}
    earlier = dict(example.earlier)
    for candidate in candidates:
        words, units = candidate.words, candidate.units
        if words in targets or not units:
            continue
        is_verb = example.reading.is_full_verb(words[0])
        if covered.intersection(words):
            yield candidate, 0.0
        elif example.source == "full text":
            ours = any(inventory.is_own(unit) and inventory.is_verb(unit) for unit in units)
            if not (is_verb and (ours or words[-1] in example.reading.children(words[0], "prt"))):
                yield candidate, 0.0
        elif example.source == "everyday" and not is_verb:
            yield candidate, earlier.get(words, 0.0)


def _is_no_verb(example: Example, candidate: Candidate, inventory: Inventory) -> bool:
    """Whether an everyday question shows that an unannotated word, such as "order", is no verb.

    Without such cases, the verbs that spaCy takes for nouns would make every noun a verb.
    """
    annotated = any(candidate.words[0] in annotation.target for annotation in example.annotations)
    return (
        example.source == "everyday"
        and not annotated
        and not example.reading.tags[candidate.words[0]].startswith(("V", "MD"))
        and not all(map(inventory.is_verb, candidate.units))
    )
