"""The trained network at work on readings: which words are targets, of what frames and elements."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from dqi_core.frames.lexicon import Lexicon
from dqi_core.frames.parse import Element, Reading, RunnerUp
from dqi_core.nn.runtime import Runner
from dqi_core.nn.tensors import load_weights, save_weights
from dqi_core.parser.card import ParserCard
from dqi_core.parser.examples import Annotation
from dqi_core.parser.features import Featurizer, Sentences
from dqi_core.parser.inventory import Candidate, Inventory, Labels
from dqi_core.parser.network import FrameNetwork, Targets
from dqi_core.parser.spans import Guess

_BATCH_PIECES = 1000
_USUAL_PIECES = 16  # in a question
_RUNNERS_UP = 3
_LEAST_RUNNER_UP = 0.005


@dataclass(frozen=True, slots=True)
class PredictedFrame(Annotation):
    """A frame that the network found, with how sure it is."""

    confidence: float  # in the frame, given that the words are a target
    runners_up: tuple[RunnerUp, ...]


@dataclass(frozen=True)
class Request:
    """A sentence to label, and the words in it that may be targets."""

    reading: Reading
    candidates: Sequence[Candidate]
    given: bool = False  # the candidates are known to be targets


class Labeller:
    """The parser's network, with the thresholds that turn its scores into frames."""

    def __init__(self, card: ParserCard, featurizer: Featurizer) -> None:
        self.card, self.featurizer, self.inventory = card, featurizer, featurizer.inventory
        self.network = FrameNetwork(card.shape, featurizer)
        self._runner: Runner | None = None  # only once the weights have stopped changing

    def save(self, folder: Path) -> None:
        """Store the card, lexicon, labels, tokenizer and weights in `folder`."""
        self.card.write(folder)
        self.inventory.lexicon.write(folder)
        (folder / "labels.json").write_text(self.inventory.labels.model_dump_json(), "utf-8")
        self.featurizer.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        save_weights(self.network, folder / "weights.safetensors")

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Load the labeller that `save` wrote to `folder`."""
        labels = Labels.model_validate_json((folder / "labels.json").read_bytes())
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        featurizer = Featurizer(Inventory(Lexicon.read(folder), labels), tokenizer)
        labeller = cls(ParserCard.read(folder), featurizer)
        load_weights(labeller.network, folder / "weights.safetensors")
        labeller._runner = Runner(labeller.network.encoder)
        return labeller

    @torch.inference_mode()
    def label(self, requests: Sequence[Request]) -> list[list[PredictedFrame]]:
        self.network.eval()
        found: list[list[PredictedFrame]] = [[] for _ in requests]
        sizes = {n: self.featurizer.size(r.reading) for n, r in enumerate(requests) if r.candidates}
        # Each target reads the whole sentence, so a long one takes memory by its length squared.
        sizes = {n: size * max(size, _USUAL_PIECES) // _USUAL_PIECES for n, size in sizes.items()}
        for batch in batches_by_size(sizes, _BATCH_PIECES):
            for row, annotation in self._label_batch([requests[number] for number in batch]):
                found[batch[row]].append(annotation)
        return found

    def _label_batch(self, requests: Sequence[Request]) -> Iterator[tuple[int, PredictedFrame]]:
        readings, running_text = [request.reading for request in requests], [True] * len(requests)
        sentences = self.featurizer.sentences(readings)
        states = self.network.encode(sentences, self._encoded(readings))
        candidates = [(row, c) for row, request in enumerate(requests) for c in request.candidates]
        scores = self.network.score_frames(states, sentences, Targets.of(candidates, running_text))

        chosen = self._choose(requests, candidates, scores.is_target.sigmoid().tolist())
        if not chosen:
            return
        unit_probabilities = scores.units.exp().tolist()
        senses = [self._sense(candidates[n][1], unit_probabilities[n]) for n in chosen]
        targets = [candidates[number] for number in chosen]
        inputs = self.element_inputs(readings, sentences, targets, [s.frame for s in senses])
        spans = self.network.score_elements(
            states, sentences, Targets.of(targets, running_text), *inputs
        )
        for (row, _), sense, guesses in zip(targets, senses, spans.guesses(), strict=True):
            yield row, replace(sense, elements=self._elements(sense.frame, guesses))

    def _encoded(self, readings: Sequence[Reading]) -> Tensor | None:
        if self._runner is None:
            return None
        pieces = [self.featurizer.pieces(reading) for reading in readings]
        return pad_sequence(self._runner(pieces), batch_first=True)

    def element_inputs(
        self,
        readings: Sequence[Reading],
        sentences: Sentences,
        targets: Sequence[tuple[int, Candidate]],
        frames: Sequence[str],
    ) -> tuple[Tensor, Tensor]:
        """The frames' numbers and the links, for targets in the order of their sentences."""
        by_sentence = defaultdict(list)
        for row, candidate in targets:
            by_sentence[row].append(candidate.words)
        width = sentences.heads.shape[1]
        links = [self.featurizer.links(readings[row], ws, width) for row, ws in by_sentence.items()]
        return torch.tensor([self.inventory.frames[frame] for frame in frames]), torch.cat(links)

    def _choose(
        self,
        requests: Sequence[Request],
        candidates: Sequence[tuple[int, Candidate]],
        probabilities: Sequence[float],
    ) -> list[int]:
        """The likely targets, then the merely possible verbs among the words that are left.
        Where two share a word, the longer wins: "give up" over "give"."""
        thresholds, chosen, taken = self.card.thresholds, [], set[tuple[int, int]]()

        def precedence(number: int) -> tuple[bool, int]:
            return probabilities[number] < thresholds.target, -len(candidates[number][1].words)

        for number in sorted(range(len(candidates)), key=precedence):
            row, candidate = candidates[number]
            words = {(row, word) for word in candidate.words}
            reading = requests[row].reading
            verb = reading.is_full_verb(candidate.words[0])
            enough = probabilities[number] >= (thresholds.verb if verb else thresholds.target)
            # The full text leaves many phrasal verbs unannotated, so the network doubts "give up".
            enough |= verb and candidate.words[-1] in reading.children(candidate.words[0], "prt")
            if requests[row].given or (enough and not words & taken):
                chosen.append(number)
                taken |= words
        return sorted(chosen)

    def _sense(self, candidate: Candidate, probabilities: Sequence[float]) -> PredictedFrame:
        by_frame: dict[str, float] = defaultdict(float)
        best_unit: dict[str, str] = {}
        for probability, number in sorted(zip(probabilities, candidate.units, strict=False)):
            frame, best_unit[frame] = self.inventory.units[number]
            by_frame[frame] += probability
        best, *others = sorted(by_frame, key=lambda frame: -by_frame[frame])
        runners_up = tuple(
            RunnerUp(frame, round(by_frame[frame], 2))
            for frame in others[:_RUNNERS_UP]
            if by_frame[frame] > _LEAST_RUNNER_UP
        )
        return PredictedFrame(
            candidate.words, best, best_unit[best], (), round(by_frame[best], 2), runners_up
        )

    def _elements(self, frame: str, guesses: Sequence[Guess]) -> tuple[Element, ...]:
        names = self.inventory.lexicon.frames[frame].elements
        elements: list[Element] = []
        for guess in guesses:
            if guess.probability < self.card.thresholds.element:
                break
            element = Element(guess.first, guess.last + 1, names[guess.role])
            if not any(map(element.overlaps, elements)):
                elements.append(element)
        return tuple(sorted(elements))


def batches_by_size(sizes: dict[int, int], budget: int) -> list[list[int]]:
    """The keys of `sizes`, in batches of like size that each hold about `budget` word pieces."""
    batches: list[list[int]] = []
    for number in sorted(sizes, key=sizes.__getitem__):
        if not batches or (len(batches[-1]) + 1) * sizes[number] > budget:
            batches.append([])
        batches[-1].append(number)
    return batches
