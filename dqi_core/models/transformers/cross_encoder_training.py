"""Training a `cross-encoder`, on real pairs and on made-up ones with swapped roles."""

import random
from collections.abc import Mapping, Sequence
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import BertModel

from dqi_core.frames.parse import Parse
from dqi_core.frames.tokens import fold
from dqi_core.minimal_pairs.swaps import harmless_swaps, role_swaps, swapped
from dqi_core.models import trainer
from dqi_core.models.batches import Encoded, EncodedPair, PairNetwork
from dqi_core.models.interfaces import Curve, LabelledPair, Training
from dqi_core.models.transformers.cross_encoder import MARKS, CrossEncoderSettings, PairReader
from dqi_core.nn.pretrained import pretrained_bert
from dqi_core.nn.stored import Weights

_QUESTIONS_FOR_A_SWAP = 12  # few questions have two things around "and" or "or"
_HARMLESS_SHARE = 0.3  # without these a model learns that every change of order matters


class JointNetwork(PairNetwork):
    """An encoder whose token types are the reader's marks, and a classifier of its first piece."""

    def __init__(self, encoder: BertModel, reader: PairReader) -> None:
        super().__init__()
        self.encoder, self.reader = encoder, reader
        self.classifier = nn.Linear(reader.shape.hidden_size, 2)

    def set_classifier(self, weights: Weights) -> None:
        """Take the classifier's weights, which have the names that they have in this network."""
        for name, parameter in self.classifier.named_parameters("classifier"):
            parameter.data.copy_(torch.from_numpy(weights[name]))

    @staticmethod
    def length(pair: EncodedPair) -> int:
        return sum(len(question.words) for question in pair) + 3

    def forward(self, pairs: Sequence[EncodedPair]) -> Tensor:
        rows = [torch.tensor(self.reader.joined(a.words, b.words)).T for a, b in pairs]
        pieces, marks = pad_sequence(rows, batch_first=True).to(self.device).unbind(2)
        output = self.encoder(pieces, token_type_ids=marks, attention_mask=pieces != 0)
        logits: Tensor = self.classifier(output.last_hidden_state[:, 0])
        return logits


def train(settings: CrossEncoderSettings, training: Training) -> tuple[JointNetwork, Curve]:
    """The trained network, and its scores on dev along the way."""
    torch.manual_seed(settings.seed)
    network = _untrained(settings.encoder)

    @cache
    def encode(text: str) -> Encoded:
        return Encoded(network.reader.pieces(text))

    epochs = _epochs(training, settings)
    examples = [[((encode(a), encode(b)), label) for (a, b), label in e] for e in epochs]
    dev = [(encode(a), encode(b)) for a, b in training.dev.texts]
    return network, trainer.train(network, examples.__getitem__, dev, settings, training)


def _untrained(name: str) -> JointNetwork:
    """Each of a question's marks starts as BERT's token type for that question."""
    shape, tokenizer, encoder = pretrained_bert(name)
    embeddings = encoder.embeddings
    marks = embeddings.token_type_embeddings.weight[[0] * MARKS + [-1] * MARKS].detach()
    embeddings.token_type_embeddings = nn.Embedding.from_pretrained(marks, False, sparse=True)
    embeddings.word_embeddings.sparse = True
    network = JointNetwork(encoder, PairReader(shape, tokenizer))
    network.classifier.weight.data *= 0.1
    return network


def _epochs(training: Training, settings: CrossEncoderSettings) -> list[list[LabelledPair]]:
    """The real pairs, the other way round in every second epoch, and fresh made-up ones."""
    rng = random.Random(settings.seed)
    real, questions = training.labelled, sorted(training.train.questions)
    duplicate_of = {a: b for pair, label in real if label for a, b in (pair, pair[::-1])}
    count = round(len(real) * settings.swaps)
    sample = rng.sample(questions, min(len(questions), count * _QUESTIONS_FOR_A_SWAP))
    parses = list(training.parse(sample).values())
    return [
        [
            ((a, b) if (row + epoch) % 2 else (b, a), label)
            for row, ((a, b), label) in enumerate(
                real + hard_pairs(parses, duplicate_of, count, rng)
            )
        ]
        for epoch in range(settings.max_epochs)
    ]


def hard_pairs(
    parses: Sequence[Parse], duplicate_of: Mapping[str, str], count: int, rng: random.Random
) -> list[LabelledPair]:
    """Up to `count` pairs: mostly non-duplicates, in which two roles have changed fillers."""
    positives: list[LabelledPair] = []
    negatives: list[LabelledPair] = []
    for parse in rng.sample(parses, len(parses)):
        text = parse.text
        if len(positives) < count * _HARMLESS_SHARE and (harmless := harmless_swaps(parse)):
            positives.append(((text, swapped(text, rng.choice(harmless))), 1))
        elif len(negatives) < count * (1 - _HARMLESS_SHARE) and (swaps := role_swaps(parse)):
            swap = rng.choice(swaps[:2])
            # Against a reworded duplicate, where there is one, the swap is harder to see.
            other = duplicate_of.get(text, text) if rng.random() < 0.5 else text
            has_both = all(fold(span.of(text)) in fold(other) for span in swap)
            negatives.append(((other if has_both else text, swapped(text, swap)), 0))
    return positives + negatives
