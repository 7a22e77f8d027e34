import threading

import pytest
import torch
from torch import nn

from dqi_core import DqiError
from dqi_core.nn import hardware
from dqi_core.nn.encoder import Encoder, EncoderShape
from dqi_core.nn.runner import Runner

INPUTS = [[3, 4, 5], [9], [7] * 40, [5, 4, 3], [1, 2]] + [[n % 9 + 1] * 30 for n in range(20)]


@pytest.fixture(scope="module")
def encoder():
    torch.manual_seed(0)
    sizes = {"vocab_size": 10, "hidden_size": 128, "intermediate_size": 128}
    network = Encoder(EncoderShape(num_hidden_layers=2, num_attention_heads=4, **sizes))
    nn.init.normal_(network.pieces.weight)
    return network


@torch.no_grad()
def errors(encoder):
    exact = (encoder(torch.tensor([pieces]))[0] for pieces in INPUTS)
    return [float((a - b).abs().max()) for a, b in zip(Runner(encoder)(INPUTS), exact, strict=True)]


def test_each_input_gets_its_own_result_in_order(encoder):
    assert max(errors(encoder)) < 1e-5
    assert Runner(encoder)([]) == []


def test_bfloat16_is_close_and_leaves_the_network_as_it_was(encoder, monkeypatch):
    monkeypatch.setenv("DQI_PRECISION", "bfloat16")
    names = list(encoder.state_dict())
    assert 1e-4 < max(errors(encoder)) < 0.02
    assert list(encoder.state_dict()) == names


def test_in_bfloat16_an_input_gets_the_same_alone_as_in_a_list(encoder, monkeypatch):
    monkeypatch.setenv("DQI_PRECISION", "bfloat16")
    run = Runner(encoder)
    for pieces, in_the_list in zip(INPUTS, run(INPUTS), strict=True):
        assert (run([pieces])[0] - in_the_list).abs().mean() < 1e-3


@pytest.mark.parametrize(
    ("instructions", "chosen", "expected"),
    [
        ("avx512_bf16", "", True),
        ("amx_bf16", "auto", True),
        ("avx512_vnni", "", False),
        ("avx512_bf16", "Float32", False),
        ("avx2", "bfloat16", True),
    ],
)
def test_the_precision_follows_the_cpu_unless_chosen(instructions, chosen, expected, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {instructions: True})
    monkeypatch.setenv("DQI_PRECISION", chosen)
    assert hardware.uses_bfloat16(torch.device("cpu")) == expected


@pytest.mark.parametrize("variable", ["DQI_DEVICE", "DQI_PRECISION"])
def test_an_unknown_choice_is_refused(variable, encoder, monkeypatch):
    monkeypatch.setenv(variable, "fastest")
    with pytest.raises(DqiError, match=f"{variable} is 'fastest'.*choose from: auto"):
        Runner(encoder)(INPUTS)


@pytest.fixture
def untried_gpu(monkeypatch):
    monkeypatch.setattr(hardware, "_gpu_failed", threading.Event())


@pytest.mark.usefixtures("untried_gpu")
def test_a_gpu_that_fails_during_the_work_hands_it_to_the_cpu(encoder, monkeypatch, caplog):
    monkeypatch.delenv("DQI_DEVICE")
    # torch's meta device goes through a whole network, and then has no numbers to give back.
    monkeypatch.setattr(hardware, "_working_gpu", lambda: torch.device("meta"))
    assert max(errors(encoder) + errors(encoder)) < 1e-5
    [note] = caplog.messages
    assert "cannot run on the GPU (Cannot copy out of meta tensor" in note


@pytest.mark.usefixtures("untried_gpu")
def test_a_gpu_that_does_not_work_gives_way_to_the_cpu_with_a_note(monkeypatch, caplog):
    def no_kernel(*size, device):
        raise RuntimeError("no kernel image is available\nand much more")

    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("cuda"))
    monkeypatch.setattr(torch, "ones", no_kernel)
    monkeypatch.setattr(hardware, "_working_gpu", hardware._working_gpu.__wrapped__)
    assert (hardware.scoring_device().type, caplog.text) == ("cpu", "")
    monkeypatch.delenv("DQI_DEVICE")
    assert hardware.scoring_device().type == "cpu"
    assert "cannot run on the GPU (no kernel image is available)" in caplog.text
