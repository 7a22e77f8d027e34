"""The network above the encoder: heads for targets, frames and elements.

It is written once for two kinds of array: numpy's when it parses, and torch's when it trains.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dqi_core.parser.features import Integers, Sentences, span_shapes
from dqi_core.parser.inventory import Candidate, Inventory
from dqi_core.parser.operations import Array, Operations
from dqi_core.parser.spans import SpanScores

SIZE = 192  # of a word's vector in the heads
POINTER = 96  # of the vectors that are matched with an element's first and last words


class Targets(NamedTuple):
    """Possible or chosen targets, from any of a batch's sentences."""

    sentence: Integers  # (targets,)
    words: Integers  # (targets, 2): the first and the last
    shape: Integers  # (targets,)
    units: Integers  # (targets, units), padded with -1
    running: Integers  # (targets,): 1 in running text, 0 in an exemplar

    @classmethod
    def of(cls, found: Sequence[tuple[int, Candidate]], running: Sequence[bool]) -> "Targets":
        """From each candidate with its sentence's row, and whether each row is running text."""
        sentence = np.array([row for row, _ in found])
        return cls(
            sentence,
            np.array([(c.words[0], c.words[-1]) for _, c in found]),
            np.array([c.shape for _, c in found]),
            _padded([c.units for _, c in found]),
            np.array(running, np.int64)[sentence],
        )


class FrameScores(NamedTuple):
    """For each candidate: whether it is a target, and which lexical unit it would be."""

    is_target: Array  # (targets,) logits
    units: Array  # (targets, units) log-probabilities
    all_frames: Array  # (targets, frames) logits, whatever units the words have


class Tables:
    """What the heads look up about the inventory's units, roles and frames, by their numbers."""

    def __init__(self, inventory: Inventory) -> None:
        units, roles = inventory.units, inventory.roles
        self.unit_frame = np.array([inventory.frames[frame] for frame, _ in units])
        self.unit_pos = _classes(unit.rpartition(".")[2] for _, unit in units)
        self.role_name = _classes(name for _, name in roles)
        self.role_ancestor = _classes(inventory.ancestor(*role) for role in roles)
        self.frame_roles = _padded(
            [
                [roles[frame, name] for name in entry.elements]
                for frame, entry in inventory.lexicon.frames.items()
            ]
        )


class Heads:
    """Scores a sentence's targets, their frames and their elements.

    `weights` has the parameters that `FrameNetwork` declares, by their names.
    """

    def __init__(self, weights: Mapping[str, Array], tables: Tables, ops: Operations) -> None:
        self._weights, self._tables, self._ops = weights, tables, ops

    def word_states(self, sentences: Sentences, pieces: Array) -> Array:
        """From the encoder's (sentences, pieces, hidden) to (sentences, words, hidden)."""
        ops = self._ops
        words = ops.normalised(ops.array(sentences.pooling) @ pieces)
        syntax = self._rows("tag", sentences.tags) + self._rows("relation", sentences.relations)
        return ops.dropout(words + syntax)

    def score_frames(self, states: Array, sentences: Sentences, targets: Targets) -> FrameScores:
        """Whether each candidate is a target, and of which unit."""
        ops, tables = self._ops, self._tables
        trigger, running = _trigger(states, targets), ops.array(targets.running)
        units, each = targets.units.clip(min=0), np.arange(len(trigger))[:, None]
        frames = tables.unit_frame[units]
        all_frames = self.frame_logits(trigger)
        tags = sentences.tags[targets.sentence, targets.words[:, 0]]
        fit = self._rows("tag_fits_unit", tags)[each, tables.unit_pos[units]]
        priors = self._rows("unit_prior", units)  # anywhere, and in running text
        logits = all_frames[each, frames] + fit + priors[..., 0] + priors[..., 1] * running[:, None]
        unit_scores = ops.log_softmax(ops.only_where(targets.units >= 0, logits))

        # Whether the words are a target depends on the sense that they seem to have.
        likely = ops.exp(ops.constant(unit_scores))  # (targets, units)
        plausibility = ops.log_softmax(ops.constant(all_frames))[each, frames] / 4
        evidence = [(likely * sign).sum(1)[:, None] for sign in (plausibility, ops.constant(fit))]
        hidden = (
            self._linear("target_input", ops.joined([trigger, *evidence]))
            + self._rows("target_shape", targets.shape * 2 + targets.running)
            + (likely[:, :, None] * self._rows("target_frame", frames)).sum(1)
        )
        prior = (likely * self._rows("target_prior", units)[..., 0]).sum(1) * running
        is_target = self._linear("target_output", ops.gelu(hidden))[:, 0] + prior
        return FrameScores(is_target, unit_scores, all_frames)

    def frame_logits(self, trigger: Array) -> Array:
        """From (targets, hidden) to (targets, frames), whatever units the targets' words have."""
        return self._linear("sense", trigger) @ self._weights["frame.weight"].T

    def score_elements(
        self,
        states: Array,
        sentences: Sentences,
        targets: Targets,
        frames: Integers,
        links: Integers,
    ) -> SpanScores:
        """The scores of every span in every role, for targets whose frames are chosen."""
        ops, tables = self._ops, self._tables
        about_target = (
            self._linear("trigger_input", _trigger(states, targets))
            + self._rows("frame_input", frames)
            + self._rows("text_kind", targets.running)
        )
        words = self._linear("word_input", states)[targets.sentence] + about_target[:, None]
        for kind in range(links.shape[-1]):
            words = words + self._rows(f"links.{kind}", links[..., kind])  # (targets, words, size)

        lengths, positions = sentences.lengths[targets.sentence, None], np.arange(words.shape[1])
        present = positions < lengths
        mirror = np.where(present, lengths - 1 - positions, positions)
        backwards = self._reordered(ops.lstm("backwards", self._reordered(words, mirror)), mirror)
        context = ops.joined([words, ops.lstm("forwards", words), backwards])
        edges = ops.dropout(ops.gelu(self._linear("edges", context)))
        starts, ends = edges[..., :POINTER], edges[..., POINTER:]

        roles = tables.frame_roles[frames]
        roles = roles[:, : (roles >= 0).sum(1).max()]  # (targets, roles), padded with -1
        queries = (
            self._rows("role", roles.clip(min=0))
            + self._rows("role_by_name", tables.role_name[roles])
            + self._rows("role_by_ancestor", tables.role_ancestor[roles])
        )
        pointers = (queries[..., 1:] + self._weights["any_role"]).mT
        role_prior = ops.only_where(roles >= 0, queries[..., 0] - 5)
        shapes = self._rows("span_shape", span_shapes(sentences.heads))[targets.sentence, :, :, 0]
        spans = self._linear("pairing", starts) @ ends.mT / POINTER**0.5 + shapes
        possible = (positions[:, None] <= positions) & present[:, None]
        return SpanScores(
            starts @ pointers[:, :POINTER] + role_prior[:, None],
            ends @ pointers[:, POINTER:],
            ops.only_where(possible, spans),
        )

    def _rows(self, table: str, numbers: Integers) -> Array:
        return self._ops.rows(self._weights[f"{table}.weight"], numbers)

    def _linear(self, layer: str, inputs: Array) -> Array:
        weight, bias = self._weights[f"{layer}.weight"], self._weights.get(f"{layer}.bias")
        return self._ops.linear(inputs, weight, bias)

    def _reordered(self, words: Array, order: Integers) -> Array:
        """Each target's words in its row's order."""
        rows = order + order.shape[1] * np.arange(len(order))[:, None]
        return self._ops.rows(words.reshape(-1, words.shape[-1]), rows)


def _trigger(states: Array, targets: Targets) -> Array:
    return states[targets.sentence[:, None], targets.words].mean(1)


def _padded(rows: Sequence[Sequence[int]]) -> Integers:
    width = max(1, *map(len, rows))
    return np.array([[*row, *[-1] * (width - len(row))] for row in rows])


def _classes(keys: Iterable[Hashable]) -> Integers:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
