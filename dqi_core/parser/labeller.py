"""The trained network at work on readings: which words are targets, of what frames and elements."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax, softmax

from dqi_core.base.threads import one_blas_thread
from dqi_core.frames.parse import Element, Origin, Reading, RunnerUp
from dqi_core.nn.runtime import Encoder, States, fingerprint
from dqi_core.nn.stored import Weights, read_arrays
from dqi_core.parser.card import ParserCard
from dqi_core.parser.examples import NO_FRAME, Annotation
from dqi_core.parser.features import Featurizer, Sentences
from dqi_core.parser.heads import FrameScores, Heads, Tables, Targets
from dqi_core.parser.inventory import Candidate
from dqi_core.parser.operations import Operations, sigmoid
from dqi_core.parser.spans import SpanGuess

if TYPE_CHECKING:
    from transformers import BertModel

_BATCH_PIECES = 500
_USUAL_PIECES = 16  # in a question
_RUNNERS_UP = 3
_LEAST_RUNNER_UP = 0.005


@dataclass(frozen=True, slots=True)
class PredictedFrame(Annotation):
    """A frame that the network found, with how sure it is."""

    confidence: float  # in the frame, given that the words are a target
    runners_up: tuple[RunnerUp, ...]
    origin: Origin


@dataclass(frozen=True)
class Request:
    """A sentence to label, and the words in it that may be targets."""

    reading: Reading
    candidates: Sequence[Candidate]
    given: bool = False  # the candidates are known to be targets


class Labeller:
    """The parser's network, with the thresholds that turn its scores into frames."""

    def __init__(
        self, card: ParserCard, featurizer: Featurizer, weights: Weights, encoder: Encoder
    ) -> None:
        self.card, self.featurizer, self.inventory = card, featurizer, featurizer.inventory
        self._heads = Heads(weights, Tables(self.inventory), Operations(weights))
        self._encoder = encoder

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Load the parser in that folder."""
        card, path = ParserCard.read(folder), folder / "weights.safetensors"

        def build() -> "BertModel":
            from dqi_core.nn.pretrained import stored_bert

            return stored_bert(card.shape, path)

        heads = read_arrays(path, without=("encoder.",))
        return cls(card, Featurizer.read(folder), heads, Encoder(fingerprint(path), build))

    def requests(self, readings: Sequence[Reading]) -> list[Request]:
        """A request for each reading, with all the candidates that the inventory finds in it."""
        return [Request(reading, self.inventory.candidates(reading)) for reading in readings]

    @one_blas_thread
    def label(self, requests: Sequence[Request]) -> list[list[PredictedFrame]]:
        """The frames of each request's sentence, which must fit the encoder."""
        found: list[list[PredictedFrame]] = [[] for _ in requests]
        for batch in self._batches(requests):
            for row, annotation in self._label_batch([requests[number] for number in batch]):
                found[batch[row]].append(annotation)
        return found

    def target_probabilities(
        self, requests: Sequence[Request]
    ) -> list[dict[tuple[int, ...], float]]:
        """For each request, how likely the words of each lexical unit in it are to be a target."""
        found: list[dict[tuple[int, ...], float]] = [{} for _ in requests]
        for batch in self._batches(requests):
            _, _, candidates, scores = self._score([requests[number] for number in batch])
            for (row, candidate), logit in zip(candidates, scores.is_target, strict=True):
                if candidate.units:
                    found[batch[row]][candidate.words] = float(sigmoid(logit))
        return found

    def word_vectors(self, readings: Sequence[Reading]) -> list[States]:
        """Each word's vector as the heads get it. A reading must fit the encoder."""
        _, states = self._states(readings)
        return [own[: len(reading)] for own, reading in zip(states, readings, strict=True)]

    def frame_fits(self, target: States) -> States:
        """From the vectors of a target's words to each frame's log-probability, by its number."""
        fits: States = log_softmax(self._heads.frame_logits(target.mean(axis=0, keepdims=True))[0])
        return fits

    def _batches(self, requests: Sequence[Request]) -> list[list[int]]:
        sizes = {n: self.featurizer.size(r.reading) for n, r in enumerate(requests) if r.candidates}
        # Each target reads the whole sentence, so a long one takes memory by its length squared.
        sizes = {n: size * max(size, _USUAL_PIECES) // _USUAL_PIECES for n, size in sizes.items()}
        return batches_by_size(sizes, _BATCH_PIECES)

    def _score(
        self, requests: Sequence[Request]
    ) -> tuple[Sentences, States, list[tuple[int, Candidate]], FrameScores]:
        """The batch, its words' states, each candidate with its row, and the candidates' scores."""
        sentences, states = self._states([request.reading for request in requests])
        candidates = [(row, c) for row, request in enumerate(requests) for c in request.candidates]
        targets = Targets.of(candidates, [True] * len(requests))
        return sentences, states, candidates, self._heads.score_frames(states, sentences, targets)

    def _states(self, readings: Sequence[Reading]) -> tuple[Sentences, States]:
        sentences = self.featurizer.sentences(readings)
        encoded = self._encoder(sentences.pieces)
        padded = np.zeros((len(encoded), max(map(len, encoded)), encoded[0].shape[1]), np.float32)
        for row, pieces in enumerate(encoded):
            padded[row, : len(pieces)] = pieces
        return sentences, self._heads.word_states(sentences, padded)

    def _label_batch(self, requests: Sequence[Request]) -> Iterator[tuple[int, PredictedFrame]]:
        sentences, states, candidates, scores = self._score(requests)
        chosen = self._choose(requests, candidates, sigmoid(scores.is_target).tolist())
        temperature = self.card.thresholds.temperature
        of_units = softmax(scores.units[chosen] / temperature, axis=1).tolist()
        of_frames = softmax(scores.all_frames[chosen] / temperature, axis=1)
        targets, senses = [], []
        for number, units, frames in zip(chosen, of_units, of_frames, strict=True):
            row, candidate = candidates[number]
            if sense := self._sense(requests[row], candidate, units, frames):
                targets.append((row, candidate))
                senses.append(sense)
        if not targets:
            return
        readings = [request.reading for request in requests]
        inputs = self.featurizer.element_inputs(readings, targets, [s.frame for s in senses])
        spans = self._heads.score_elements(
            states, sentences, Targets.of(targets, [True] * len(requests)), *inputs
        )
        likely = spans.guesses(self.card.thresholds.element)
        for (row, _), sense, guesses in zip(targets, senses, likely, strict=True):
            yield row, replace(sense, elements=self._elements(sense.frame, guesses))

    def _choose(
        self,
        requests: Sequence[Request],
        candidates: Sequence[tuple[int, Candidate]],
        probabilities: Sequence[float],
    ) -> list[int]:
        """The likely targets, then the merely possible verbs among the words that are left.

        Where two share a word, the longer wins: "give up" over "give". A verb that is no lexical
        unit is only possible, and whether it gets a frame depends on how sure the guess is.
        """
        thresholds, chosen, taken = self.card.thresholds, [], set[tuple[int, int]]()

        def precedence(number: int) -> tuple[bool, int]:
            words, units = candidates[number][1].words, candidates[number][1].units
            return not units or probabilities[number] < thresholds.target, -len(words)

        for number in sorted(range(len(candidates)), key=precedence):
            row, candidate = candidates[number]
            words = {(row, word) for word in candidate.words}
            reading = requests[row].reading
            verb = reading.is_full_verb(candidate.words[0])
            enough = probabilities[number] >= (thresholds.verb if verb else thresholds.target)
            if not candidate.units:
                enough = thresholds.guess is not None
            if requests[row].given or (enough and not words & taken):
                chosen.append(number)
                taken |= words
        return sorted(chosen)

    def _sense(
        self,
        request: Request,
        candidate: Candidate,
        of_units: Sequence[float],
        of_frames: NDArray[np.float32],
    ) -> PredictedFrame | None:
        """The target's frame without its elements, or None if no frame is likely enough.

        `of_units` has the probabilities of the candidate's units, and `of_frames` those that the
        network gives to all frames when it is not told the units.
        """
        inventory, thresholds = self.inventory, self.card.thresholds
        by_frame: dict[str, float] = defaultdict(float)
        best_unit: dict[str, int] = {}
        for probability, unit in sorted(zip(of_units, candidate.units, strict=False)):
            frame = inventory.units[unit][0]
            by_frame[frame] += probability
            best_unit[frame] = unit
        if request.given:
            by_frame.pop(NO_FRAME, None)
        is_verb = not request.given and request.reading.is_full_verb(candidate.words[0])
        if is_verb and thresholds.guess is not None:
            by_frame = self._with_unlisted(by_frame, of_frames)

        best, *others = sorted(by_frame, key=lambda frame: -by_frame[frame]) or [NO_FRAME]
        if best == NO_FRAME:
            return None
        origin: Origin
        if best in best_unit:
            name = inventory.units[best_unit[best]][1]
            origin = "workbench" if inventory.is_own(best_unit[best]) else "framenet"
            least = thresholds.sense if is_verb else 0.0
        else:
            name = " ".join(request.reading.lemmas[word] for word in candidate.words) + ".v"
            origin, least = "guess", thresholds.guess or 0.0
        if by_frame[best] < least:
            return None
        runners_up = [
            RunnerUp(frame, round(by_frame[frame], 2))
            for frame in others
            if frame != NO_FRAME and by_frame[frame] > _LEAST_RUNNER_UP
        ]
        confidence = round(by_frame[best], 2)
        return PredictedFrame(
            candidate.words, best, name, (), confidence, tuple(runners_up[:_RUNNERS_UP]), origin
        )

    def _with_unlisted(
        self, listed: Mapping[str, float], of_frames: NDArray[np.float32]
    ) -> dict[str, float]:
        """Share a verb's probability with the likeliest frame that has no unit for it.

        The less the verb's context looks like any of its listed frames, the less they keep.
        """
        numbers = [self.inventory.frames[frame] for frame in listed]
        unlisted = of_frames * (self.card.thresholds.unlisted if listed else 1.0)
        unlisted[numbers] = 0
        kept = float(of_frames[numbers].sum())
        total, best = kept + float(unlisted.sum()), int(unlisted.argmax())
        shared = {frame: probability * kept / total for frame, probability in listed.items()}
        return {self.inventory.frame_names[best]: float(unlisted[best]) / total, **shared}

    def _elements(self, frame: str, guesses: Sequence[SpanGuess]) -> tuple[Element, ...]:
        names = self.inventory.lexicon.frames[frame].elements
        elements: list[Element] = []
        for guess in guesses:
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
