import numpy as np
import pytest
import torch

from builders import parse_of, shopping_pairs
from dqi_core.models.blstm import Lstm
from dqi_core.models.card import ModelCard, TrainingData
from dqi_core.models.interfaces import Pairs, Training
from dqi_core.models.registry import KINDS, model_class
from dqi_core.models.vocabulary import Vocabulary

SMALL = {
    "frame-gbdt": {"num_leaves": 16, "feature_fraction": 1, "max_rounds": 60, "patience": 60},
    "blstm": {
        "vectors": "random",
        "embedding_size": 32,
        "state_size": 64,
        "hidden_size": 32,
        "batch_size": 20,
        "learning_rate": 0.01,
        "max_epochs": 4,
        "patience": 4,
    },
}


def split(table):
    texts = list(zip(table["question1"], table["question2"], strict=True))
    parses = {
        text: parse_of(text, ("Commerce_buy", "buy", {"Goods": text.split("buy ")[1].split()[0]}))
        for pair in texts
        for text in pair
    }
    return Pairs(texts, parses), table["label"].to_numpy()


def fit(kind, checkpoints, **more):
    table, kind_of_model = shopping_pairs(700), model_class(kind)
    card = ModelCard(
        kind=kind,
        settings=kind_of_model.Settings(**SMALL[kind]).model_dump(),
        data=TrainingData(name="shopping", digest="", train_pairs=600, dev_pairs=100),
    )
    training = Training(*split(table[:600]), *split(table[600:]), checkpoints, **more)
    return kind_of_model.fit(card, training), training


@pytest.fixture(scope="module", params=list(KINDS))
def trained(request, tmp_path_factory):
    return fit(request.param, tmp_path_factory.mktemp("checkpoints"))


def test_it_learns(trained):
    model, training = trained
    assert np.mean((model.predict_proba(training.dev) > 0.5) == training.dev_labels) > 0.9


def test_neither_order_nor_batch_matters(trained):
    model, training = trained
    texts, parses = training.dev.texts[:20], training.dev.parses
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
    assert loaded.predict_proba(training.dev) == pytest.approx(expected, abs=0.02)


def test_an_interrupted_run_resumes_from_its_checkpoint(trained, tmp_path):
    whole, training = trained

    def stop_at_checkpoint(task, done, total, note=""):
        if note:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(whole.card.kind, tmp_path, progress=stop_at_checkpoint)
    steps = []
    resumed, _ = fit(whole.card.kind, tmp_path, progress=lambda *step: steps.append(step[:2]))
    assert steps[0] in [("Epoch 2", 1), ("Boosting", 51)]
    expected = whole.predict_proba(training.dev)
    assert resumed.predict_proba(training.dev) == pytest.approx(expected, abs=1e-4)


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
    assert torch.allclose(states, expected, atol=1e-6)


def test_vectors_come_from_a_glove_file(tmp_path):
    (tmp_path / "glove.txt").write_text("tea 1 -2\n. . . 5 5\nrice 3 4\n")
    vocabulary = Vocabulary([".", "tea"])
    vectors = vocabulary.vectors(str(tmp_path / "glove.txt"), 2)
    assert vectors[vocabulary.encode("Tea")].tolist() == [[1, -2]]
