"""What is particular to single kinds. test_models.py has what holds for all."""

import random
from math import log

import numpy as np
import pytest
import torch
from torch.nn.utils.rnn import pack_sequence

from builders import journey, parse_of
from dqi_core.minimal_pairs.swaps import harmless_swaps, role_swaps, swapped
from dqi_core.models.augmentation import augmented, known_duplicates
from dqi_core.models.batches import Encoded
from dqi_core.models.interfaces import Pairs, Training
from dqi_core.models.lexical import Bm25Settings, WordStatistics, bm25, soft_cosine
from dqi_core.models.networks.encoders import Inputs, Windows
from dqi_core.models.networks.siamese_gru import GruStackSettings, _divided, _one_direction
from dqi_core.models.transformers.cross_encoder_training import hard_pairs
from dqi_core.models.trees.role_gbdt import RoleGbdt, RoleGbdtSettings

THERE, BACK = journey("Paris", "Rome"), journey("Rome", "Paris")


def inputs(frames=0):
    torch.manual_seed(0)
    return Inputs(words=5, word_size=3, frames=frames, frame_size=2, dropout=0)


def test_a_words_input_is_its_embedding_beside_the_mean_of_its_frames():
    layer = inputs(frames=3)
    questions = layer([(Encoded([4, 4], [(1, 2), (0,)]), Encoded([4], [(0,)]))])
    first, second = questions.vectors[questions.rows[0]]
    assert torch.equal(first, torch.cat([layer.words.weight[4], layer.frames.weight[1:].mean(0)]))
    assert torch.equal(second[3:], layer.frames.weight[0])


def test_dropout_leaves_a_word_like_itself_whatever_its_frames():
    torch.manual_seed(0)
    layer = Inputs(words=5, word_size=64, frames=3, frame_size=64, dropout=0.5)
    questions = layer([(Encoded([4, 2], [(1,), (1,)]), Encoded([4], [(2,)]))])
    (word, same_frame), (same_word, _) = questions.vectors[questions.rows]
    assert (word == 0).any()
    assert torch.equal(word[:64], same_word[:64])
    assert torch.equal(word[64:], same_frame[64:])


def test_our_gru_loop_is_torchs_gru():
    torch.manual_seed(0)
    gru = torch.nn.GRU(3, 4, bidirectional=True)
    packed = pack_sequence([torch.randn(length, 3) for length in (5, 3, 3, 1)])
    states, finals = gru(packed)
    for backwards, half in zip((False, True), states.data.chunk(2, dim=1), strict=True):
        ours = _one_direction(gru, packed.data, packed.batch_sizes.tolist(), backwards=backwards)
        torch.testing.assert_close(ours, (half, finals[int(backwards)]))


def test_our_windows_are_torchs_convolution():
    questions, windows = inputs()([(Encoded([1, 2, 3, 1]), Encoded([4, 2]))]), Windows(3, 2)
    torch.nn.init.zeros_(windows.filters.bias)
    kernel = windows.filters.weight.view(3, 2, 3).permute(1, 2, 0)
    short = questions.vectors[questions.rows[1, :2]].T
    expected = torch.nn.functional.conv1d(short, kernel, padding=1).T
    assert torch.allclose(windows(questions)[1, :2], expected, atol=1e-6)


def test_bm25_by_hand():
    statistics = WordStatistics.of(["red tea", "red wine", "tea tea pot pot pot"])
    expected = log(1 + 1.5 / 2.5) * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 5 / 3))
    assert bm25("Red tea?", "tea tea pot pot pot", statistics, Bm25Settings()) == pytest.approx(
        expected
    )


def test_soft_cosine_sees_related_words():
    car, auto = np.eye(2)
    assert soft_cosine(car, auto, np.eye(2)) == 0
    assert soft_cosine(car, auto, np.array([[1, 0.8], [0.8, 1]])) == pytest.approx(0.8)


def test_augmentation_flips_adds_self_pairs_and_balances_with_strangers():
    labelled = [(("a", "b"), 1), (("b", "c"), 1), (("d", "e"), 0)]
    pairs = augmented(labelled, seed=0)
    assert {(("b", "a"), 1), (("e", "d"), 0), (("c", "c"), 1)} <= set(pairs)
    assert 2 * sum(label for _, label in pairs) == len(pairs) == 18
    assert not any(set(pair) <= set("abc") for pair, label in pairs if not label)


def test_a_pairs_own_label_gives_it_no_common_duplicate():
    graph = known_duplicates([(("a", "b"), 1), (("a", "a"), 1), (("b", "c"), 1), (("a", "d"), 0)])
    assert (graph["a"] & graph["b"], graph["a"] & graph["c"]) == (set(), {"b"})


def test_the_stack_learns_from_pairs_that_the_gru_never_sees(tmp_path):
    texts = [(f"a{n}", f"b{n}") for n in range(100)]
    texts += [pair[::-1] for pair in texts]
    labels = np.arange(200) % 2
    training = Training(Pairs(texts), labels, Pairs([]), labels[:0], tmp_path, dict)
    for_gru, held_out, _ = _divided(training, GruStackSettings())
    assert len(held_out.texts) == 40
    assert set(held_out.questions).isdisjoint(for_gru.train.questions)


def test_only_the_roles_tell_there_from_back():
    def row(second, **parts):
        pairs = Pairs([("1", "2")], {"1": THERE, "2": second})
        return RoleGbdt.rows(pairs, RoleGbdtSettings(**parts))[0]

    assert row(BACK, roles=False, counts=False) == row(THERE, roles=False, counts=False)
    whole = row(BACK)
    assert whole["role:Travel.Goal"] == pytest.approx(1 + 1 / 3)
    assert (whole["count:role.partial"], whole["frame:N/A"], whole["word:how"]) == (2, 2, 2)
    assert not any(
        name.startswith(("role", "frame:T", "count:role")) for name in row(BACK, frames=False)
    )


def test_swaps_that_change_the_meaning_and_swaps_that_do_not():
    assert [swapped(THERE.text, swap) for swap in role_swaps(THERE)] == [BACK.text]
    roles = {"Source": "from Paris", "Goal": "to Rome"}
    assert not role_swaps(parse_of("How far is it from Paris to Rome?", ("Range", "far", roles)))
    drinks = parse_of(
        "Is tea or coffee cheaper?", ("Food", "tea", {}), ("Food", "coffee", {}), pos="n"
    )
    assert [swapped(drinks.text, s) for s in harmless_swaps(drinks)] == [
        "Is coffee or tea cheaper?"
    ]
    assert dict(hard_pairs([THERE, drinks], {}, 10, random.Random(0))) == {
        (THERE.text, BACK.text): 0,
        (drinks.text, "Is coffee or tea cheaper?"): 1,
    }
