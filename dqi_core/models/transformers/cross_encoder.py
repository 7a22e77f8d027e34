"""`cross-encoder`: a small pretrained transformer that reads both questions at once."""

import copy
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, cast

import numpy as np
from pydantic import BaseModel, Field, PositiveFloat, PositiveInt
from scipy.special import softmax
from tokenizers import Tokenizer

from dqi_core.frames.tokens import straighten
from dqi_core.models.card import ModelCard
from dqi_core.models.interfaces import Attention, Pairs, Probabilities, Training, with_curve
from dqi_core.models.trainer_settings import TrainerSettings
from dqi_core.nn.runtime import Encoder, fingerprint
from dqi_core.nn.stored import EncoderShape, Weights, read_arrays

if TYPE_CHECKING:
    from transformers import BertModel

MARKS = 3  # the other question lacks this piece, has it, or has it after the same piece


class CrossEncoderSettings(TrainerSettings, frozen=True):
    """What `dqi train cross-encoder --set` can change."""

    encoder: str = "cross-encoder/ms-marco-MiniLM-L6-v2"  # a BERT that has not seen Quora
    swaps: float = Field(0.05, ge=0, le=1)  # made-up pairs in an epoch, for each real one
    learning_rate: PositiveFloat = 1.5e-4
    embedding_speed: PositiveFloat = 4.0
    anneal: bool = True
    batch_size: PositiveInt = 48
    max_epochs: PositiveInt = 2
    checks_per_epoch: PositiveInt = 4
    check_pairs: PositiveInt | None = 2_000
    averaged_epochs: float = Field(0.0, ge=0)


class PairReader:
    """Turns two questions into one input, in which each piece has a mark as its token type.

    The mark says which question the piece is in, and whether the other has it. A transformer would
    work that out for itself, but only after more training than a laptop can give.
    """

    def __init__(self, shape: EncoderShape, tokenizer: Tokenizer) -> None:
        self.shape, self.tokenizer = shape, tokenizer
        tokenizer.no_padding()
        tokenizer.enable_truncation((shape.max_position_embeddings - 3) // 2)
        self._start = cast(int, tokenizer.token_to_id("[CLS]"))
        self._separator = cast(int, tokenizer.token_to_id("[SEP]"))

    def pieces(self, text: str) -> list[int]:
        """The word pieces of as much of a question as the model reads."""
        return list(self.tokenizer.encode(straighten(text), add_special_tokens=False).ids)

    def joined(self, first: Sequence[int], second: Sequence[int]) -> tuple[list[int], list[int]]:
        """The input's pieces, and their marks."""
        sides = [[self._start, *first], [self._start, *second]]
        marks = [0]
        for side, (own, other) in enumerate((sides, sides[::-1])):
            pieces, bigrams = set(other), set(pairwise(other))
            marks += [
                side * MARKS + (piece in pieces) + ((before, piece) in bigrams)
                for before, piece in pairwise(own)
            ]
            marks.append(side * MARKS)
        return [self._start, *first, self._separator, *second, self._separator], marks


class _Network(NamedTuple):
    """The trained weights. Only conversion, a GPU and the view of attention need the encoder's."""

    identity: str | None
    build_encoder: Callable[[], "BertModel"]
    classifier: Weights


class CrossEncoder:
    """A pretrained transformer that reads both questions at once, and has seen swapped roles.

    Train one with `dqi train cross-encoder --data quora --name mine --set max_epochs=3`. The
    parser only makes its hard training pairs: it scores a pair from the texts alone.
    """

    Settings: ClassVar[type[BaseModel]] = CrossEncoderSettings

    def __init__(self, card: ModelCard, reader: PairReader, network: _Network) -> None:
        self.card, self._reader, self._network = card, reader, network
        self._encoder = Encoder(network.identity, network.build_encoder)
        self._with_attention = cache(self._build_with_attention)

    @staticmethod
    def reads_frames(settings: Any) -> bool:
        return False

    @classmethod
    def fit(cls, card: ModelCard, training: Training) -> Self:
        from dqi_core.models.transformers.cross_encoder_training import train

        network, curve = train(CrossEncoderSettings(**card.settings), training)
        classifier = {
            name: weights.detach().numpy()
            for name, weights in network.classifier.named_parameters("classifier")
        }
        trained = _Network(None, lambda: network.encoder, classifier)
        return cls(with_curve(card, curve), network.reader, trained)

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        if not pairs.texts:
            return np.zeros(0)
        pieces = {text: self._reader.pieces(text) for text in pairs.questions}
        ordered = [(pieces[min(pair)], pieces[max(pair)]) for pair in pairs.texts]
        both = ordered + [(b, a) for a, b in ordered]
        inputs, marks = zip(*(self._reader.joined(*pair) for pair in both), strict=True)
        states = np.array(self._encoder(inputs, marks, first=True), np.float64)
        weights = self._network.classifier
        logits = states @ weights["classifier.weight"].T + weights["classifier.bias"]
        return np.asarray(softmax(logits, axis=1)[:, 1].reshape(2, -1).mean(axis=0))

    def attention(self, pair: Pairs) -> Attention:
        """The mean of all heads in all layers."""
        import torch

        [texts] = pair.texts
        first, second = map(self._reader.pieces, texts)
        pieces, marks = torch.tensor(self._reader.joined(first, second))[:, None]
        with torch.inference_mode():
            output = self._with_attention()(pieces, token_type_ids=marks, output_attentions=True)
        mean = torch.cat(output.attentions).mean((0, 1)).numpy()
        of_first, of_second = slice(1, len(first) + 1), slice(len(first) + 2, -1)
        forth, back = mean[of_first, of_second], mean[of_second, of_first]
        words = [[str(self._reader.tokenizer.id_to_token(p)) for p in q] for q in (first, second)]
        received = [given.sum(axis=0) / (given.sum() or 1) for given in (back, forth)]
        return Attention((words[0], words[1]), (forth + back.T) / 2, (received[0], received[1]))

    def reads_all_of(self, text: str) -> bool:
        return not self._reader.tokenizer.encode(text, add_special_tokens=False).overflowing

    def save(self, folder: Path) -> None:
        from dqi_core.models.transformers.cross_encoder_training import JointNetwork
        from dqi_core.nn.tensors import save_weights

        (folder / "encoder.json").write_text(self._reader.shape.model_dump_json(), encoding="utf-8")
        self._reader.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        network = JointNetwork(self._network.build_encoder(), self._reader)
        network.set_classifier(self._network.classifier)
        save_weights(network, folder / "weights.safetensors")

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        shape = EncoderShape.model_validate_json((folder / "encoder.json").read_bytes())
        reader = PairReader(shape, Tokenizer.from_file(str(folder / "tokenizer.json")))
        path = folder / "weights.safetensors"

        def build() -> "BertModel":
            from dqi_core.nn.pretrained import stored_bert

            return stored_bert(shape, path)

        classifier = read_arrays(path, without=("encoder.",))
        return cls(card, reader, _Network(fingerprint(path), build, classifier))

    def _build_with_attention(self) -> "BertModel":
        model = copy.deepcopy(self._network.build_encoder())
        model.set_attn_implementation("eager")  # the quicker kernels keep no attention to show
        return model.eval()
