from pathlib import Path

import numpy as np
import pytest
import torch

import dqi_core
from builders import tiny_deberta
from dqi_core.models.card import ModelCard
from dqi_core.models.interfaces import Pairs
from dqi_core.models.transformers import entailment
from dqi_core.models.transformers.entailment_network import EntailmentNetwork, head_weights
from dqi_core.models.transformers.nli_cosine import NliCosine

BUNDLED = Path(__file__).parents[2] / "assets" / "models" / "nli-cosine"
OPENING = (
    "Good morning to everyone on the help desk. My family has used your shop for many years, and "
    "we have never had a reason to complain. I read the guide twice and asked a friend, but I am "
    "still lost, so I would be glad of any advice that you can spare. "
)


def test_a_model_of_format_version_1_scores_as_it_did():
    folder = Path(__file__).parents[1] / "released" / "nli-cosine"
    pairs = [
        ("Where can I buy bread?", "Where can I buy paint?"),
        ("How do I buy tea?", "Where can I buy tea today?"),
    ]
    model = NliCosine.load(ModelCard.read(folder), folder)
    assert model.signals(pairs).entailment == pytest.approx([-0.20029, -0.34876], abs=1e-4)
    assert model.predict_proba(Pairs(pairs)) == pytest.approx([0.147, 0.517], abs=0.02)


def test_a_stored_adapter_scores_as_the_network_that_was_trained(tmp_path):
    pair, folder = ("buy tea", "sell bread today"), tmp_path / "model"
    stock = tiny_deberta(tmp_path, pair)
    network = EntailmentNetwork(tmp_path, rank=2, frozen_layers=1).eval()
    for name, weights in network.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(weights)
    [entry] = entailment.inputs(entailment.read_tokenizer(tmp_path), pair)
    [[no, yes]] = network([network.encoded(entry)]).tolist()
    folder.mkdir()
    entailment.store(folder, stock, network.adapter(), head_weights(network.model))
    (tmp_path / "model.safetensors").unlink()  # the model has its own copy
    found = entailment.Entailment.load(stock, folder).log_odds([pair, pair[::-1]])
    assert found == pytest.approx([yes - no] * 2, abs=0.01)


def test_the_inputs_hold_every_character_of_a_long_pair():
    tokenizer = entailment.read_tokenizer(BUNDLED)
    short, long = "Is </s> a tag?", " ".join(f"Straße{n} ≥ 東京" for n in range(150))
    inputs = entailment.inputs(tokenizer, (long, short))
    sides = [tokenizer.decode(entry.pieces) for entry in inputs]
    assert len(inputs) > 1 and max(len(entry.pieces) for entry in inputs) < 256
    assert "".join(side.removeprefix(short) for side in sides) == long


@pytest.mark.parametrize(
    ("first", "second", "duplicate"),
    [
        (OPENING + "Do you sell gift cards?", OPENING + "Can I collect on Sunday?", False),
        (OPENING + "Do you sell gift cards?", OPENING + "Can I buy a gift card from you?", True),
        (OPENING + "Do you sell gift cards?", "Do you sell gift cards?", True),
        (OPENING * 15 + "How do I mute a chat?", OPENING * 15 + "How do I unmute a chat?", False),
        ("Is the caf&eacute;&nbsp;open late?", "Is the café open late?", True),
        ("Is 2 km a long walk?", "Is 2,000 metres a long walk?", True),
        ("Is 2 km a long walk?", "Is 20 km a long walk?", False),
        ("How do I renew my passport?", "how do i rnew my pasport", True),
        ("What is a CPU for?", "What is a central processing unit for?", True),
        ("What does && mean in a shell?", "What does || mean in a shell?", False),
    ],
    ids=range(10),
)
def test_the_default_reads_all_of_a_pair_as_it_is_typed(first, second, duplicate):
    assert dqi_core.compare(first, second).duplicate is duplicate


def test_a_list_of_no_pairs_has_no_scores():
    model = NliCosine.load(ModelCard.read(BUNDLED), BUNDLED)
    assert np.shape(model.predict_proba(Pairs([]))) == (0,)
