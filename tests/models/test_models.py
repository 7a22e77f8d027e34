from math import ceil

import numpy as np
import pytest
import torch

from builders import parse_of, shopping_pairs, small_settings, tiny_bert, tiny_deberta
from dqi_core.models.card import ModelCard, TrainingData
from dqi_core.models.interfaces import Attentive, Pairs, Training
from dqi_core.models.networks.encoders import Lstm
from dqi_core.models.networks.vocabulary import Vocabulary
from dqi_core.models.registry import KINDS, model_class

pytestmark = pytest.mark.slow


def split(table):
    texts = list(zip(table["question1"], table["question2"], strict=True))
    parses = {
        text: parse_of(text, ("Commerce_buy", "buy", {"Goods": text.split("buy ")[1].split()[0]}))
        for pair in texts
        for text in pair
    }
    return Pairs(texts, parses), table["label"].to_numpy()


def fit(kind, checkpoints, settings, **more):
    table, kind_of_model = shopping_pairs(700), model_class(kind)
    card = ModelCard(
        kind=kind,
        settings=kind_of_model.Settings(**settings).model_dump(),
        data=TrainingData(name="shopping", digest="", train_pairs=600, dev_pairs=100),
    )
    train, labels = split(table[:600])

    def parse(texts):
        return {text: train.parses[text] for text in texts}

    training = Training(train, labels, *split(table[600:]), checkpoints / "run", parse, **more)
    return kind_of_model.fit(card, training), training


OPTIONS = {
    **{kind: {} for kind in KINDS},
    "blstm with frames": {"frame_embeddings": True},
    "ai-cnn with frames": {"frame_embeddings": True},
    "gru-stack with an SVM": {"classifier": "svm", "layers": 3, "dense_layers": 2},
    "gru-stack with AdaBoost": {"classifier": "adaboost"},
}


@pytest.fixture(scope="module", params=list(OPTIONS))
def trained(request, tmp_path_factory):
    kind, folder = request.param.split()[0], tmp_path_factory.mktemp("training")
    settings = small_settings(kind) | OPTIONS[request.param]
    if kind == "cross-encoder":
        settings["encoder"] = tiny_bert(folder, shopping_pairs(700)["question1"])
    if kind == "nli-cosine":
        settings["encoder"] = tiny_deberta(folder, shopping_pairs(700)["question1"])
        settings["frozen_layers"] = 0
    return fit(kind, folder, settings)


def test_it_learns(trained):
    model, training = trained
    accuracy = np.mean((model.predict_proba(training.dev) > 0.5) == training.dev_labels)
    # One similarity score cannot learn that only the goods matter.
    assert accuracy > {"bm25": 0.65, "simbow": 0.8}.get(model.card.kind, 0.9)


def test_neither_order_nor_batch_nor_padding_matters(trained):
    model, training = trained
    long, short = "Where can I buy " + "very " * 21 + "good tea?", "Tea"
    texts = [*training.dev.texts[:12], (long, short), (short, "?")]
    parses = {**training.dev.parses, **{text: parse_of(text) for text in (long, short, "?")}}
    together = model.predict_proba(Pairs(texts, parses))
    assert list(model.predict_proba(Pairs([pair[::-1] for pair in texts], parses))) == list(
        together
    )
    alone = [model.predict_proba(Pairs([pair], parses))[0] for pair in texts]
    assert alone == pytest.approx(together, abs=1e-5)


def test_it_survives_saving(trained, tmp_path):
    model, training = trained
    model.save(tmp_path)
    loaded = type(model).load(model.card, tmp_path)
    expected = model.predict_proba(training.dev)
    # Matrices are stored as int8, and a tree can turn a small change into a step.
    assert np.abs(loaded.predict_proba(training.dev) - expected).mean() < 0.005
    assert list(loaded.predict_proba(training.dev) > 0.5) == list(expected > 0.5)


def test_attention_covers_the_words_and_follows_the_order_of_the_questions(trained):
    model, _ = trained
    assert isinstance(model, Attentive) == (model.card.kind[:3] in ("ap-", "da-", "ai-", "cro"))
    if isinstance(model, Attentive):
        texts = ("Where can I buy bread today?", "How do I buy paint?")
        parses = {text: parse_of(text) for text in texts}
        found = model.attention(Pairs([texts], parses))
        assert list(found.words[1]) == ["how", "do", "i", "buy", "paint", "?"]
        assert found.grid.shape == (7, 6)
        assert [weights.sum() for weights in found.weights] == pytest.approx([1, 1], abs=1e-4)
        assert model.attention(Pairs([texts[::-1]], parses)).grid.shape == (6, 7)


@pytest.mark.parametrize("kind", ["frame-gbdt", "cnn"])
def test_a_run_that_is_cut_short_says_so_and_goes_on_when_given_longer(kind, tmp_path):
    short, _ = fit(kind, tmp_path, small_settings(kind) | {"max_minutes": 1e-9})
    assert short.card.cut_short
    assert short.card.training_summary.endswith("cut at 1e-09 min")
    longer, _ = fit(kind, tmp_path, small_settings(kind))
    assert not longer.card.cut_short
    assert longer.card.dev_curve[1].get("epoch", 1) == 1  # the rest of the epoch that was cut
    assert longer.card.run_id == short.card.run_id
    assert longer.card.dev_curve[-1]["accuracy"] > 0.9


def test_training_can_stop_within_an_epoch(tmp_path):
    steps = []
    settings = small_settings("cnn") | {"max_epochs": 1.25, "patience": 2}
    model, _ = fit("cnn", tmp_path, settings, progress=lambda *step: steps.append(step[:3]))
    task, done, batches = steps[-1]
    assert (task, done) == ("Epoch 2", ceil(batches / 4))
    assert [point["epoch"] for point in model.card.dev_curve] == pytest.approx(
        [1, 1 + done / batches]
    )
    assert not model.card.cut_short


def test_a_whole_number_of_epochs_is_written_as_in_older_cards_so_that_their_checkpoints_resume():
    for given, written in [({}, "8"), ({"max_epochs": "6"}, "6"), ({"max_epochs": "0.5"}, "0.5")]:
        assert repr(model_class("blstm").Settings(**given).model_dump()["max_epochs"]) == written


@pytest.mark.parametrize(
    ("kind", "precision"), [("frame-gbdt", "float32"), ("blstm", "float32"), ("blstm", "bfloat16")]
)
def test_an_interrupted_run_resumes_from_its_checkpoint(kind, precision, tmp_path, monkeypatch):
    monkeypatch.setenv("DQI_PRECISION", precision)
    settings = small_settings(kind) | ({"max_epochs": 2} if kind == "blstm" else {})
    whole, training = fit(kind, tmp_path / "whole", settings)

    def stop_at_checkpoint(task, done, total, note=""):
        if note:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(kind, tmp_path, settings, progress=stop_at_checkpoint)
    steps = []
    resumed, _ = fit(kind, tmp_path, settings, progress=lambda *step: steps.append(step[:2]))
    assert steps[0] in [("Epoch 2", 1), ("Boosting", 51)]
    expected = whole.predict_proba(training.dev)
    assert resumed.predict_proba(training.dev) == pytest.approx(expected, rel=0, abs=1e-12)


def test_our_lstm_is_torchs():
    torch.manual_seed(0)
    ours, theirs = Lstm(3, 2), torch.nn.LSTM(3, 2)

    def in_torchs_order(weights):
        i, f, o, candidate = weights.chunk(4)
        return torch.cat([i, f, candidate, o])

    theirs.load_state_dict(
        {
            "weight_ih_l0": in_torchs_order(ours.w.weight),
            "weight_hh_l0": in_torchs_order(ours.u.weight),
            "bias_ih_l0": in_torchs_order(ours.w.bias),
            "bias_hh_l0": torch.zeros(8),
        }
    )
    vectors = torch.randn(4, 3)
    states = ours(vectors, [torch.tensor([0, 3]), torch.tensor([1]), torch.tensor([2])])
    expected = torch.stack([theirs(vectors[words])[0][-1] for words in ([0, 1, 2], [3])])
    assert torch.allclose(states[[3, 1]], expected, atol=1e-6)


def test_vectors_come_from_a_glove_file(tmp_path):
    (tmp_path / "glove.txt").write_text("tea 1 -2\n. . . 5 5\nrice 3 4\n")
    vocabulary = Vocabulary([".", "tea"])
    vectors = vocabulary.vectors(str(tmp_path / "glove.txt"), 2)
    assert vectors[vocabulary.rows(["tea"])].tolist() == [[1, -2]]
