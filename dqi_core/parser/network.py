"""One pass of the encoder for each sentence, then heads for targets, frames and elements."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from dqi_core.nn.encoder import Encoder, EncoderShape
from dqi_core.parser.features import SHAPES_OF_SPAN, Featurizer, Sentences, span_shapes
from dqi_core.parser.inventory import Candidate
from dqi_core.parser.spans import SpanScores

_SIZE = 192
_POINTER = 96


class Targets(NamedTuple):
    """Possible or chosen targets, from any of a batch's sentences."""

    sentence: Tensor  # (targets,)
    words: Tensor  # (targets, 2): the first and the last
    shape: Tensor  # (targets,)
    units: Tensor  # (targets, units), padded with -1
    running: Tensor  # (targets,): 1 in running text, 0 in an exemplar

    @classmethod
    def of(cls, found: Sequence[tuple[int, Candidate]], running: Sequence[bool]) -> "Targets":
        """From each candidate with its sentence's row, and whether each row is running text."""
        sentence = torch.tensor([row for row, _ in found])
        most = max(1, *(len(c.units) for _, c in found))
        return cls(
            sentence,
            torch.tensor([(c.words[0], c.words[-1]) for _, c in found]),
            torch.tensor([c.shape for _, c in found]),
            torch.tensor([c.units + (-1,) * (most - len(c.units)) for _, c in found]),
            torch.tensor(running).long()[sentence],
        )


class FrameScores(NamedTuple):
    """For each candidate: whether it is a target, and which lexical unit it would be."""

    is_target: Tensor  # (targets,) logits
    units: Tensor  # (targets, units) log-probabilities
    all_frames: Tensor  # (targets, frames) logits, whatever units the words have


class FrameNetwork(nn.Module):
    """Scores a sentence's targets, their frames and their elements."""

    def __init__(self, shape: EncoderShape, featurizer: Featurizer) -> None:
        super().__init__()
        inventory, hidden = featurizer.inventory, shape.hidden_size
        frames, units, roles = inventory.frames, inventory.units, inventory.roles
        self.encoder = Encoder(shape)
        self.dropout = nn.Dropout(0.0)

        self.unit_frame = torch.tensor([frames[frame] for frame, _ in units])
        self.unit_pos = _classes(unit.rpartition(".")[2] for _, unit in units)
        self.unit_is_verb = torch.tensor([inventory.is_verb(n) for n in range(len(units))])
        self.role_name = _classes(name for _, name in roles)
        self.role_ancestor = _classes(inventory.ancestor(*role) for role in roles)
        self.frame_roles = pad_sequence(
            [
                torch.tensor([roles[frame, name] for name in entry.elements], dtype=torch.long)
                for frame, entry in inventory.lexicon.frames.items()
            ],
            True,
            -1,
        )

        self.tag = _table(len(inventory.tags), hidden)
        self.relation = _table(len(inventory.relations), hidden)

        self.sense = nn.Linear(hidden, _SIZE)
        self.frame = _table(len(frames), _SIZE)
        self.unit_prior = _table(len(units), 2, spread=0)  # anywhere, and in running text
        self.tag_fits_unit = _table(len(inventory.tags), int(self.unit_pos.max()) + 1, spread=0)

        self.target_input = nn.Linear(hidden + 2, _POINTER)
        self.target_shape = _table(3 * 2, _POINTER)
        self.target_frame = _table(len(frames), _POINTER)
        self.target_prior = _table(len(units), 1, spread=0)
        self.target_output = nn.Linear(_POINTER, 1)

        self.word_input, self.trigger_input = nn.Linear(hidden, _SIZE), nn.Linear(hidden, _SIZE)
        self.frame_input = _table(len(frames), _SIZE)
        self.text_kind = _table(2, _SIZE)
        self.links = nn.ModuleList(
            _table(size, _SIZE, spread=0.2) for size in featurizer.link_sizes
        )
        self.forwards = nn.LSTM(_SIZE, _SIZE * 2 // 3, batch_first=True)
        self.backwards = nn.LSTM(_SIZE, _SIZE * 2 // 3, batch_first=True)
        self.edges = nn.Linear(_SIZE + 2 * self.forwards.hidden_size, 2 * _POINTER)
        self.pairing = nn.Linear(_POINTER, _POINTER, bias=False)
        self.any_role = nn.Parameter(torch.zeros(2 * _POINTER))
        self.role = _table(len(roles), 2 * _POINTER + 1, spread=0)
        self.role_by_name = _table(int(self.role_name.max()) + 1, 2 * _POINTER + 1)
        self.role_by_ancestor = _table(
            int(self.role_ancestor.max()) + 1, 2 * _POINTER + 1, spread=0
        )
        self.span_shape = _table(SHAPES_OF_SPAN, 1, spread=0)

    def start_from(self, smaller: "FrameNetwork") -> None:
        """Take the weights of a network with fewer frames or units. The new rows start at zero."""
        own = self.state_dict()
        for name, weights in smaller.state_dict().items():
            own[name].zero_()[tuple(map(slice, weights.shape))] = weights

    def move_towards(self, smaller: "FrameNetwork", share: float) -> None:
        """Move the weights that both networks have by `share` of the way to the other's."""
        own = self.state_dict()
        for name, weights in smaller.state_dict().items():
            own[name][tuple(map(slice, weights.shape))].lerp_(weights, share)

    def set_dropout(self, rate: float) -> None:
        """Set the encoder's dropout. The heads get twice as much."""
        self.dropout.p = 2 * rate
        self.encoder.set_dropout(rate)

    def encode(self, sentences: Sentences, pieces: Tensor | None = None) -> Tensor:
        """→ (sentences, words, hidden). `pieces` is the encoder's output, if it has been run."""
        words = sentences.pooling @ (self.encoder(sentences.pieces) if pieces is None else pieces)
        words = functional.layer_norm(words, words.shape[-1:])
        tags, relations = sentences.syntax.unbind(-1)
        states: Tensor = self.dropout(words + self.tag(tags) + self.relation(relations))
        return states

    def score_frames(self, states: Tensor, sentences: Sentences, targets: Targets) -> FrameScores:
        """Whether each candidate is a target, and of which unit. `states` is from `encode`."""
        trigger = _trigger(states, targets)
        units, frames = targets.units.clamp(min=0), self.unit_frame[targets.units]
        all_frames = self.sense(trigger) @ self.frame.weight.T
        tags = sentences.syntax[targets.sentence, targets.words[:, 0], 0]
        fit = self.tag_fits_unit(tags).gather(1, self.unit_pos[units])
        anywhere, in_running_text = self.unit_prior(units).unbind(-1)
        logits = all_frames.gather(1, frames) + fit + anywhere
        logits = logits + in_running_text * targets.running[:, None]
        unit_scores = logits.masked_fill(targets.units < 0, -1e4).log_softmax(1)

        # Whether the words are a target depends on the sense that they seem to have.
        likely = unit_scores.detach().exp()  # (targets, units)
        plausibility = (likely * all_frames.detach().log_softmax(1).gather(1, frames)).sum(1) / 4
        evidence = torch.stack([plausibility, (likely * fit.detach()).sum(1)], dim=1)
        hidden = (
            self.target_input(torch.cat([trigger, evidence], dim=1))
            + self.target_shape(targets.shape * 2 + targets.running)
            + (likely[:, :, None] * self.target_frame(frames)).sum(1)
        )
        prior = (likely * self.target_prior(units)[:, :, 0]).sum(1) * targets.running
        is_target = self.target_output(functional.gelu(hidden))[:, 0] + prior
        return FrameScores(is_target, unit_scores, all_frames)

    def score_elements(
        self, states: Tensor, sentences: Sentences, targets: Targets, frames: Tensor, links: Tensor
    ) -> SpanScores:
        """The scores of every span in every role, for targets whose frames are chosen."""
        about_target = (
            self.trigger_input(_trigger(states, targets))
            + self.frame_input(frames)
            + self.text_kind(targets.running)
        )
        words = self.word_input(states).index_select(0, targets.sentence) + about_target[:, None]
        for table, link in zip(self.links, links.unbind(-1), strict=True):
            words = words + table(link)  # (targets, words, size)

        lengths = sentences.lengths[targets.sentence, None]
        positions = torch.arange(words.shape[1])
        present = positions < lengths
        mirror = torch.where(present, lengths - 1 - positions, positions)
        backwards, _ = self.backwards(_reordered(words, mirror))
        context = [words, self.forwards(words)[0], _reordered(backwards, mirror)]
        starts, ends = self.dropout(functional.gelu(self.edges(torch.cat(context, -1)))).chunk(
            2, -1
        )

        roles = self.frame_roles[frames]
        roles = roles[:, : int((roles >= 0).sum(1).max())]  # (targets, roles), padded with -1
        queries = (
            self.role(roles.clamp(min=0))
            + self.role_by_name(self.role_name[roles])
            + self.role_by_ancestor(self.role_ancestor[roles])
        )
        to_start, to_end = (queries[:, :, 1:] + self.any_role).mT.chunk(2, dim=1)
        role_prior = (queries[:, :, 0] - 5).masked_fill(roles < 0, -1e4)
        shapes = self.span_shape(span_shapes(sentences.heads))[targets.sentence, :, :, 0]
        spans = self.pairing(starts) @ ends.mT / _POINTER**0.5 + shapes
        possible = (positions[:, None] <= positions) & present[:, None]
        return SpanScores(
            starts @ to_start + role_prior[:, None],
            ends @ to_end,
            spans.masked_fill(~possible, -1e4),
        )


def _trigger(states: Tensor, targets: Targets) -> Tensor:
    return states[targets.sentence[:, None], targets.words].mean(1)


def _reordered(words: Tensor, order: Tensor) -> Tensor:
    """`take_along_dim`, but it copies whole vectors, which is several times as fast."""
    rows = order + order.shape[1] * torch.arange(len(order))[:, None]
    return functional.embedding(rows, words.flatten(0, 1))


def _table(rows: int, size: int, *, spread: float = 0.05) -> nn.Embedding:
    table = nn.Embedding(rows, size)
    table.weight.data *= spread
    return table


def _classes(keys: Iterable[Hashable]) -> Tensor:
    numbers: dict[Hashable, int] = {}
    return torch.tensor([numbers.setdefault(key, len(numbers)) for key in keys])
